#include "hosting/access/filter_file.hpp"
#include "hosting/query/server_list.hpp"
#include "hosting/query/support.hpp"

namespace tb::test {
namespace {

using Addresses = std::vector<Address>;

class MasterList : public testing::Test {
 protected:
  std::string challenge_for(const Address& server) {
    const Messages asked = ask(master, now, server, "heartbeat DarkPlaces\n");
    return asked.empty() ? "" : asked[0].substr(std::string("getinfo ").size());
  }

  /// Of two equal keys the first counts, so `keys` override the rest.
  void answer(const Address& server, const std::string& challenge, const std::string& keys = "") {
    tell(master, now, server,
         "infoResponse\n" + keys + R"(\gamename\tickback\protocol\1\clients\1\sv_maxclients\8\challenge\)" +
             challenge);
  }

  void enrol(const Address& server, const std::string& keys = "") {
    answer(server, challenge_for(server), keys);
  }

  Addresses listed(const std::string& request = "getserversExt tickback 1") {
    Addresses servers;
    for (const std::string& message : ask(master, now, client, request)) {
      const query::Page page = query::read_page(message).value();
      servers.insert(servers.end(), page.servers.begin(), page.servers.end());
    }
    return servers;
  }

  void wait(Duration span) { master.update(now += span, WallTime{}); }

  Time now{};
  Address client = at("198.51.100.1:4000"), a = numbered(1), b = numbered(2), c = numbered(3);
  Filters filters;
  Master master = Master::create(filters, {.max_servers = 1000, .entropy = fixed_entropy}).value();
};

TEST_F(MasterList, OnlyATimelyAnswerFromTheChallengedAddressLists) {
  const std::string challenge = challenge_for(a);
  EXPECT_EQ(challenge.size(), 11U);
  answer(a, "guess");
  answer(b, challenge);
  answer(at("10.0.0.1:1"), challenge);
  answer(a, challenge, "\\sv_maxclients\\0");
  EXPECT_EQ(master.server_count(), 0U);
  const std::string late = challenge_for(b);
  wait(2s);
  answer(a, challenge);
  wait(2s);
  answer(b, late);
  EXPECT_EQ(ask(master, now, client, "getservers tickback 1"),
            Messages{std::string("getserversResponse\\\x0a\0\0\x01\x6d\x38\\EOT\0\0\0", 32)});
  EXPECT_EQ(master.stats().dropped_forged, 4U);
}

TEST_F(MasterList, SeatsThatBotsFillCountAsFree) {
  enrol(a, R"(\clients\8\bots\8)");
  enrol(b, R"(\clients\8\bots\1)");
  enrol(c, R"(\clients\8\bots\-1)");
  EXPECT_EQ(listed(), (Addresses{a, b}));
}

TEST_F(MasterList, AListingExpiresUnlessItIsRenewed) {
  enrol(a);
  enrol(b);
  wait(14min);
  enrol(a);
  challenge_for(b);
  EXPECT_EQ(listed(), (Addresses{a, b}));
  wait(1min);
  EXPECT_EQ(listed(), Addresses{a});
  EXPECT_EQ(master.stats().expired, 1U);
}

TEST_F(MasterList, ARequestChoosesByGameOccupancyTypeAndFamily) {
  const Address six = at("[2001:db8::1]:27960");
  enrol(a, "\\gametype\\4");
  enrol(b, "\\clients\\0");
  enrol(c, "\\clients\\8\\gametype\\duel");
  enrol(six);
  enrol(numbered(4), "\\gamename\\other");
  enrol(numbered(5), "\\protocol\\2");
  EXPECT_EQ(listed("getservers tickback 1"), Addresses{a});
  EXPECT_EQ(listed("getservers 1 empty full\n"), (Addresses{a, b, c}));
  EXPECT_EQ(listed("getservers tickback 1 empty ffa unknown"), Addresses{b});
  EXPECT_EQ(listed("getservers tickback 1 full gametype=duel"), Addresses{c});
  EXPECT_EQ(listed("getservers tickback 1 empty full ctf ipv6"), Addresses{a});
  EXPECT_EQ(listed("getservers other 1"), Addresses{numbered(4)});
  EXPECT_EQ(listed("getserversExt tickback 1"), (Addresses{a, six}));
  EXPECT_EQ(listed("getserversExt tickback 1 ipv6"), Addresses{six});
  EXPECT_EQ(listed("getserversExt tickback 1 ipv4"), Addresses{a});
}

TEST_F(MasterList, ALongListComesInPagesAndAFullOneKeepsItsServers) {
  Addresses all;
  for (int i = 0; i < 1005; ++i) {
    enrol(numbered(i));
    if (i < 1000) all.push_back(numbered(i));
  }
  enrol(a);
  EXPECT_EQ(master.stats().refused_full, 5U);
  EXPECT_EQ(listed(), all);
  const Messages pages = ask(master, now, client, "getservers tickback 1");
  ASSERT_EQ(pages.size(), 6U);
  for (const std::string& page : pages) {
    EXPECT_TRUE(page.ends_with(&page == &pages.back() ? std::string("\\EOT\0\0\0", 7) : "\x6d\x38\\"));
  }
}

TEST_F(MasterList, OneSourcePrefixGetsFewPlacesAndLoopbackStaysLocal) {
  for (int i = 1; i <= 40; ++i) {
    enrol(at("192.0.2.1:" + std::to_string(i)));
    enrol(at("[2001:db8::" + std::to_string(i) + "]:1"));
    enrol(at("127.0.0.1:" + std::to_string(i)));
  }
  EXPECT_EQ(listed().size(), 32U + 32U);
  client = at("127.0.0.1:4000");
  EXPECT_EQ(listed().size(), 32U + 32U + 40U);
}

TEST_F(MasterList, BytesAreLimitedForEachSourceAndInAll) {
  for (int i = 0; i < 1000; ++i) enrol(numbered(i));
  const auto bytes_for = [&](int requests, const std::function<Address(int)>& sender) {
    double bytes = 0;
    for (int i = 0; i < requests; ++i) {
      for (const std::string& page : ask(master, now, sender(i), "getservers 1")) {
        bytes += static_cast<double>(marker.size() + page.size());
      }
    }
    return bytes;
  };
  constexpr double one_list = 7200;
  EXPECT_NEAR(bytes_for(100, [&](int) { return client; }), 160'000, one_list);
  wait(10s);
  EXPECT_NEAR(bytes_for(100, [&](int) { return client; }), 40'000, one_list);
  wait(10s);
  EXPECT_NEAR(bytes_for(1000, numbered), 2'000'000, one_list);
}

TEST_F(MasterList, AWallClockThatJumpsIsCountedAndDelistsNobody) {
  enrol(a);
  for (const std::chrono::seconds wall : {1s, 2s, 999'999'999s, 4s, 5s})
    master.update(now += 1s, WallTime(wall));
  EXPECT_EQ(master.stats().clock_jumps, 2U);
  EXPECT_EQ(listed(), Addresses{a});
}

TEST_F(MasterList, EachSideHasItsOwnFilter) {
  enrol(a);
  enrol(b);
  filters = access::parse_filters("tickback filters 1\nservers reject 10.0.0.1\nclients reject 10.0.0.2", "")
                .value();
  wait(1s);
  EXPECT_EQ(challenge_for(a), "");
  EXPECT_EQ(ask(master, now, b, "getservers 1"), Messages{});
  client = a;
  EXPECT_EQ(listed(), Addresses{b});
  EXPECT_EQ(master.stats().filtered_servers, 1U);
  EXPECT_EQ(master.stats().filtered_clients, 1U);
}

}  // namespace
}  // namespace tb::test
