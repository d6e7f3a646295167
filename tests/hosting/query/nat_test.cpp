#include "hosting/access/filter_file.hpp"
#include "hosting/query/nat_server.hpp"
#include "hosting/query/support.hpp"
#include "net/udp/nat_client.hpp"

namespace tb::test {
namespace {

using nat::Relayed;
using nat::RouteId;
using nat::Signal;
using Kind = Signal::Kind;
using Datagrams = std::vector<Datagram>;

constexpr std::uint64_t token = 77, nonce = 5;
const std::vector<std::uint8_t> game_packet{7, 1, 2, 3};

Datagrams drained(Endpoint& endpoint) {
  const std::span<const Datagram> sent = endpoint.drain();
  return {sent.begin(), sent.end()};
}

/// A master, and a server that it lists, which echoes what its clients send.
class Nat : public testing::Test {
 protected:
  Nat() {
    responder.update(now);
    to_master(server, drained(front).at(0));
    to_master(server, to_server(master_address, drained(master).at(0)).at(0));
  }

  void to_master(const Address& from, const Datagram& datagram) {
    master.receive(now, from, datagram.bytes());
  }
  Datagrams through_master(const Address& from, const Datagram& datagram) {
    to_master(from, datagram);
    return drained(master);
  }
  Datagrams to_server(const Address& from, const Datagram& datagram) {
    front.receive(now, from, datagram.bytes());
    return drained(front);
  }

  Datagrams request(const Address& from, RouteId route) {
    return through_master(from, Signal{Kind::request, nonce, route, server}.to({}));
  }
  RouteId challenge_for(const Address& from) {
    return Signal::read(request(from, {}).at(0).bytes()).value().route;
  }
  RouteId introduce(const Address& from) {
    const RouteId route = challenge_for(from);
    to_server(master_address, request(from, route).at(0));
    return route;
  }
  Datagrams relay(const Address& from, RouteId route, Bytes bytes = game_packet) {
    return through_master(from, Relayed{route, bytes}.to({}));
  }
  void wait(Duration span) {
    master.update(now += span, WallTime{});
    front.update(now);
  }

  Time now{};
  Address master_address = at("192.0.2.1:27950"), server = at("198.51.100.1:27960"),
          client = at("203.0.113.1:4000"), stranger = at("203.0.113.99:53");
  Filters filters;
  Master master = Master::create(filters, {.entropy = fixed_entropy, .max_relayed = 10}).value();
  Echo echo;
  query::Responder responder = query::Responder::create(echo, {.facts = [] { return ServerFacts{"At home"}; },
                                                               .masters = {master_address},
                                                               .introduction_token = token})
                                   .value();
  query::NatServer front{responder, token, [this](const Address& from) { return from == master_address; }};
};

TEST_F(Nat, AClientThatHasProvedItsAddressIsIntroducedAndTheServerPunchesTowardsIt) {
  const Datagrams challenged = request(client, {});
  ASSERT_EQ(challenged.size(), 1U);
  EXPECT_EQ(challenged[0].peer, client);

  const RouteId route = challenge_for(client);
  const Datagrams introduced = request(client, route);
  ASSERT_EQ(introduced.size(), 2U);
  EXPECT_EQ(introduced[0].peer, server);
  const Datagrams punches = to_server(master_address, introduced[0]);
  ASSERT_EQ(punches.size(), 1U);
  EXPECT_EQ(punches[0].peer, client);
  EXPECT_EQ(Signal::read(punches[0].bytes()).value().route, route);
}

TEST_F(Nat, ARelayedPacketReachesTheServerAsTheClientsOwnAndTheReplyGoesBackThatWay) {
  const RouteId route = introduce(client);
  const Datagrams replies = to_server(master_address, relay(client, route).at(0));
  ASSERT_EQ(replies.size(), 1U);
  EXPECT_EQ(replies[0].peer, master_address);
  const Datagrams back = through_master(server, replies[0]);
  ASSERT_EQ(back.size(), 1U);
  EXPECT_EQ(back[0].peer, client);
  EXPECT_TRUE(std::ranges::equal(Relayed::read(back[0].bytes()).value().packet, game_packet));

  front.receive(now, client, game_packet);
  EXPECT_EQ(drained(front).at(0).peer, client) << "a direct packet is answered directly";
}

TEST_F(Nat, NothingCanBeSentToAStranger) {
  const RouteId route = introduce(client);
  // A forged request draws one challenge of its own size, and nothing after it.
  const Datagrams forged = request(stranger, route);
  ASSERT_EQ(forged.size(), 1U);
  EXPECT_EQ(Signal::read(forged[0].bytes()).value().kind, Kind::challenge);
  EXPECT_TRUE(through_master(client, Signal{Kind::request, nonce, route, stranger}.to({})).empty())
      << "it is not listed";
  EXPECT_TRUE(relay(stranger, route).empty());
  EXPECT_TRUE(relay(client, RouteId{1}).empty());
  EXPECT_TRUE(relay(server, route).empty()) << "the client has not chosen the relay";

  EXPECT_TRUE(
      to_server(master_address, Signal{Kind::introduction, token + 1, route, stranger}.to({})).empty());
  EXPECT_TRUE(to_server(client, Signal{Kind::introduction, token, route, stranger}.to({})).empty());
  EXPECT_TRUE(
      to_server(master_address, Signal{Kind::introduction, token, route, at("127.0.0.1:53")}.to({})).empty());
  EXPECT_TRUE(to_server(master_address, Signal{Kind::introduction, token, route, at("192.168.0.5:53")}.to({}))
                  .empty());
  EXPECT_TRUE(to_server(master_address, Relayed{RouteId{1}, game_packet}.to({})).empty());
}

TEST_F(Nat, OnlyTheGamesPacketsAreRelayed) {
  const RouteId route = introduce(client);
  for (const int first : {0, 22, 0xFE, 0xFF})
    EXPECT_TRUE(relay(client, route, std::vector<std::uint8_t>(20, static_cast<std::uint8_t>(first))).empty())
        << first;
  EXPECT_EQ(relay(client, route, std::vector<std::uint8_t>(max_packet_size, 7)).size(), 1U);
  EXPECT_TRUE(relay(client, route, std::vector<std::uint8_t>(max_packet_size + 1, 7)).empty());
}

TEST_F(Nat, AClientThatFallsSilentIsSentNoMore) {
  const RouteId route = introduce(client);
  ASSERT_EQ(relay(client, route).size(), 1U);
  wait(14s);
  EXPECT_EQ(relay(server, route).size(), 1U);
  wait(2s);
  EXPECT_TRUE(relay(server, route).empty());
  for (int i = 0; i < 11; ++i, wait(10s)) relay(server, route);
  EXPECT_EQ(master.relayed_count(), 0);
  EXPECT_TRUE(relay(client, route).empty());
}

TEST_F(Nat, TheRelayLimitsPlayersHouseholdsAndBytes) {
  for (std::uint16_t port = 1; port <= 12; ++port) {
    const Address sibling{client.family, client.host, port};
    relay(sibling, introduce(sibling));
  }
  EXPECT_EQ(master.relayed_count(), 8);
  for (int number = 0; number < 5; ++number) relay(numbered(number), introduce(numbered(number)));
  EXPECT_EQ(master.relayed_count(), 10);

  wait(20s);
  const RouteId route = introduce(client);
  const std::uint64_t before = master.stats().bytes_relayed;
  for (int i = 0; i < 2000; ++i, wait(500us)) relay(client, route, std::vector<std::uint8_t>(1000, 7));
  EXPECT_NEAR(static_cast<double>(master.stats().bytes_relayed - before), 480'000, 5000);
}

TEST_F(Nat, TheMastersFiltersHoldOnTheRelay) {
  const RouteId route = introduce(client);
  filters = access::parse_filters("tickback filters 1\nclients reject 203.0.113.1\n", "rules").value();
  EXPECT_TRUE(relay(client, route).empty());
  EXPECT_TRUE(request(client, route).empty());
}

TEST_F(Nat, OnlyMastersLearnTheToken) {
  EXPECT_EQ(ask(front, now, client, "getinfo x").at(0).find("introduce"), std::string::npos);
  to_master(client, Signal{Kind::info_request, nonce, {}, server}.to({}));
  const std::string told = sent_by(master).at(0);
  EXPECT_NE(told.find("At home"), std::string::npos);
  EXPECT_EQ(told.find("introduce"), std::string::npos);
}

TEST_F(Nat, ABrowserLearnsFromTheMasterOfAServerThatItCannotReach) {
  ServerBrowser browser = ServerBrowser::create().value();
  browser.list(master_address);
  for (int frame = 0; frame < 500 && browser.busy(); ++frame, wait(10ms)) {
    browser.update(now, {});
    for (const Datagram& asked : drained(browser)) {
      for (const Datagram& answer :
           asked.peer == master_address ? through_master(client, asked) : Datagrams{})
        browser.receive(now, master_address, answer.bytes());
    }
  }
  EXPECT_FALSE(browser.busy());
  ASSERT_EQ(browser.servers().size(), 1U);
  EXPECT_EQ(browser.servers()[0].state, ServerBrowser::State::answered);
  EXPECT_EQ(browser.servers()[0].facts.hostname, "At home");
  EXPECT_EQ(browser.servers()[0].through_master, master_address);
}

class NatJoin : public Nat {
 protected:
  /// Sends a packet every 100 ms until one comes back. The server's own datagrams come from `seen_as`, if at
  /// all.
  Duration join(std::optional<Address> seen_as) {
    const Time began = now;
    Datagram hello{server, game_packet.size(), {7}};
    for (; now < began + 10s; wait(100ms)) {
      std::vector<std::pair<Address, Datagram>> in_flight{{client, path.wrap(now, hello)}};
      if (const std::optional<Datagram> asked = path.poll_request(now))
        in_flight.emplace_back(client, *asked);
      if (deliver(std::move(in_flight), seen_as)) return now - began;
    }
    return Duration::max();
  }

  /// Passes on datagrams, each with its sender, and the answers to them. True once the client has a packet.
  bool deliver(std::vector<std::pair<Address, Datagram>> in_flight, std::optional<Address> seen_as) {
    for (std::size_t i = 0; i < in_flight.size(); ++i) {
      const auto [from, datagram] = in_flight[i];
      if (datagram.peer == master_address) {
        for (const Datagram& next : through_master(from, datagram))
          in_flight.emplace_back(master_address, next);
      } else if (from == master_address ? datagram.peer == server
                                        : from == client && datagram.peer == seen_as) {
        for (const Datagram& next : to_server(from, datagram)) in_flight.emplace_back(server, next);
      } else if (datagram.peer == client && (from == master_address || seen_as)) {
        if (path.receive(now, from == server ? *seen_as : from, datagram.bytes())) return true;
      }
    }
    return false;
  }

  nat::NatClient path{server, master_address, nonce};
};

TEST_F(NatJoin, AServerThatAnswersAtOnceIsJoinedWithoutTheMaster) {
  EXPECT_EQ(join(server), 0s);
  EXPECT_FALSE(path.poll_request(now + 1s));
  EXPECT_EQ(master.stats().introductions, 0U);
}

TEST_F(NatJoin, APunchFromAnotherPortShowsTheWay) {
  EXPECT_LT(join(at("198.51.100.1:50123")), 1s);
  EXPECT_FALSE(path.is_relayed());
}

TEST_F(NatJoin, WithNoDirectWayTheRelayIsUsedAndKeptTo) {
  EXPECT_LT(join(std::nullopt), 2s);
  EXPECT_TRUE(path.is_relayed());
  for (const Duration later : {1s, 2s, 3s})
    EXPECT_EQ(path.wrap(now + later, {server, 1, {7}}).peer, master_address);
}

}  // namespace
}  // namespace tb::test
