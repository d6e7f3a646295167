#include <deque>
#include <functional>
#include <map>

#include "hosting/query/server_list.hpp"
#include "hosting/query/support.hpp"
#include "hosting/query/wire.hpp"

namespace tb::test {
namespace {

using Progress = ServerBrowser::State;

/// A master, its servers and a browser. A datagram takes one step of 10 ms.
class Browsing : public testing::Test {
 protected:
  void add_server(const Address& address) {
    const auto facts = [address] {
      return ServerFacts{
          .hostname = to_string(address), .clients = 1, .extra = {{"k", "v"}}, .players = {{"red", -2, 30}}};
    };
    hosts[address] = &servers.emplace_back(
        query::Responder::create(game, {.facts = facts, .masters = {master_address}}).value());
  }

  void run(Duration span) {
    for (const Time end = now + span; now < end;) {
      master.update(now, {});
      browser.update(now, {});
      for (query::Responder& server : servers) server.update(now);
      std::vector<std::pair<Address, Datagram>> flying;
      for (const auto& [address, host] : hosts) {
        for (const Datagram& datagram : host->drain()) flying.emplace_back(address, datagram);
      }
      now += 10ms;
      for (const auto& [from, datagram] : flying) {
        const bool arrives = hosts.contains(datagram.peer) && !random.chance(loss);
        if (arrives) hosts[datagram.peer]->receive(now, from, datagram.bytes());
      }
    }
  }

  Messages requests() {
    browser.update(now, {});
    return sent_by(browser);
  }

  /// Plays a master whose answer to each request, counted from 0, is `pages`. Returns how many there were.
  int fetch_list(const std::function<Messages(int)>& pages) {
    browser.list(master_address);
    int count = 0;
    for (; browser.masters()[0].state == Progress::waiting; now += 10ms) {
      if (requests().empty()) continue;
      for (const std::string& page : pages(count++)) tell(browser, now, master_address, page);
    }
    return count;
  }

  static Messages pages_of(int first, int count) {
    std::vector<Address> listed;
    for (int i = first; i < first + count; ++i) listed.push_back(numbered(i));
    return query::write_pages(true, listed);
  }

  Time now{};
  Random random{3};
  double loss = 0;
  Filters filters;
  Echo game;
  Address master_address = at("192.0.2.1:27950");
  Master master = Master::create(filters).value();
  ServerBrowser browser =
      ServerBrowser::create({.tries = 10, .max_servers = 300, .servers = &filters.servers}).value();
  std::deque<query::Responder> servers;
  std::map<Address, Endpoint*, AddressOrder> hosts{{master_address, &master},
                                                   {at("198.51.100.1:9"), &browser}};
};

TEST_F(Browsing, FindsEveryServerWithItsPingThoughRepliesAreLost) {
  for (int i = 0; i < 199; ++i) add_server(numbered(i));
  add_server(at("[2001:db8::1]:27960"));
  run(100ms);
  browser.list(master_address);
  run(20ms);
  loss = 0.15;
  run(10s);
  EXPECT_FALSE(browser.busy());
  EXPECT_EQ(browser.masters()[0].state, Progress::answered);
  ASSERT_EQ(browser.servers().size(), 200U);
  for (const ServerBrowser::Entry& server : browser.servers()) {
    EXPECT_EQ(server.facts.hostname, to_string(server.address));
    EXPECT_EQ(server.ping, 20ms);
  }
}

TEST_F(Browsing, InspectingGivesPlayersAndGivesUpOnTheSilent) {
  add_server(numbered(1));
  browser.inspect(numbered(1));
  browser.inspect(numbered(2));
  browser.list(numbered(3));
  run(9s);
  EXPECT_TRUE(browser.busy());
  const ServerFacts& facts = browser.servers()[0].facts;
  ASSERT_EQ(facts.players.size(), 1U);
  EXPECT_EQ(facts.players[0].name, "red");
  EXPECT_EQ(facts.players[0].score, -2);
  EXPECT_EQ(facts.extra, (decltype(facts.extra){{"k", "v"}}));
  run(2s);
  EXPECT_FALSE(browser.busy());
  EXPECT_EQ(browser.servers()[1].state, Progress::silent);
  EXPECT_EQ(browser.masters()[0].state, Progress::silent);
  browser.clear();
  EXPECT_TRUE(browser.servers().empty());
}

TEST_F(Browsing, OnlyTheAskedServerWithTheChallengeIsHeardAndItsTextIsMadePlain) {
  browser.inspect(numbered(1));
  const std::string challenge = requests().at(0).substr(std::string("getstatus ").size());
  now += 1s;
  EXPECT_EQ(requests().size(), 1U);
  const std::string reply = "statusResponse\n\\sv_hostname\\\x1b]0;x\a\\challenge\\";
  tell(browser, now, numbered(1), reply + "guess");
  tell(browser, now, numbered(2), reply + challenge);
  EXPECT_TRUE(browser.busy());
  tell(browser, now + 200ms, numbered(1), reply + challenge);
  EXPECT_EQ(browser.servers()[0].facts.hostname, "]0x");
  EXPECT_EQ(browser.servers()[0].ping, 1200ms);
}

TEST_F(Browsing, AMasterCannotAimItAnywhereOrFillItsMemory) {
  ASSERT_TRUE(filters.servers.add({.subject = parse_filter_subject("10.0.0.0").value()}));
  std::vector<Address> listed{at("127.0.0.1:53"), at("[::1]:53"), at("224.0.0.1:1"), at("0.0.0.0:1"),
                              at("10.9.9.9:0")};
  for (int i = 0; i < 400; ++i) listed.push_back(numbered(i));
  const Messages pages = query::write_pages(true, listed);
  browser.list(master_address);
  EXPECT_EQ(requests(), Messages{"getserversExt tickback 1 empty full"});
  tell(browser, now, numbered(7), pages[0]);
  EXPECT_TRUE(browser.servers().empty());
  for (const std::string& page : pages) tell(browser, now, master_address, page);
  ASSERT_EQ(browser.servers().size(), 300U);
  EXPECT_EQ(browser.servers()[0].address, numbered(1));
  EXPECT_EQ(requests().size(), 64U);
}

TEST_F(Browsing, PagesMayComeAfterTheEndAndWithoutADelimiter) {
  browser.list(master_address);
  requests();
  tell(browser, now, master_address, {"getserversResponse\\EOT\0\0\0", 25});
  now += 100ms;
  requests();
  tell(browser, now, master_address, R"(getserversResponse\\/\/\/\EOT!\\)");
  ASSERT_EQ(browser.servers().size(), 2U);
  EXPECT_EQ(browser.servers()[0].address, at("92.47.92.47:23599"));
  EXPECT_EQ(browser.servers()[1].address, at("69.79.84.33:23644"));
}

TEST_F(Browsing, AListIsCompleteOnlyOnceItsCopiesAgree) {
  browser = ServerBrowser::create({.ask_listed = false}).value();
  const auto losing = [](const std::map<int, int>& page_of_copy) {
    return [=](int copy) {
      Messages pages = pages_of(0, 1000);
      if (page_of_copy.contains(copy)) pages.erase(pages.begin() + page_of_copy.at(copy));
      return pages;
    };
  };
  const std::vector<std::pair<std::map<int, int>, int>> cases{
      {{}, 2}, {{{0, 2}}, 3}, {{{1, 2}}, 3}, {{{0, 1}, {1, 2}, {2, 3}, {3, 4}}, 4}};
  for (const auto& [losses, copies] : cases) {
    browser.clear();
    EXPECT_EQ(fetch_list(losing(losses)), copies);
    EXPECT_EQ(browser.masters()[0].state, Progress::answered);
    EXPECT_EQ(browser.servers().size(), 1000U);
  }
}

TEST_F(Browsing, AListThatNeverSettlesOrDoesNotFitIsNotComplete) {
  browser = ServerBrowser::create({.ask_listed = false, .max_servers = 999}).value();
  EXPECT_EQ(fetch_list([](int copy) { return pages_of(copy, 10); }), 5);
  EXPECT_EQ(browser.masters()[0].state, Progress::silent);
  fetch_list([](int /*copy*/) { return pages_of(0, 1000); });
  EXPECT_EQ(browser.masters()[0].state, Progress::silent);
}

TEST_F(Browsing, APageThatASocketCutBetweenTwoEntriesIsNoticed) {
  browser = ServerBrowser::create({.ask_listed = false}).value();
  std::string page = "getserversExtResponse";
  for (int i = 0; i < 5; ++i) page += '/' + std::string(18, 'A');
  for (int i = 0; i < 183; ++i) page += "\\AAAAAA";
  ASSERT_EQ(marker.size() + page.size(), UdpSocket::default_size_limit + 1);
  fetch_list([&](int /*copy*/) { return Messages{page, pages_of(0, 1)[0]}; });
  EXPECT_EQ(browser.masters()[0].state, Progress::silent);
}

TEST_F(Browsing, TheDefaultLimitsLetAFullListOfIpv6ServersBeCompared) {
  for (int i = 0; i < MasterConfig{}.max_servers; ++i) {
    Address server = at("[2001:db8::1]:27960");
    std::copy_n(numbered(i).host.begin(), 4, server.host.begin() + 4);
    const std::string challenge = ask(master, now, server, "heartbeat DarkPlaces").at(0).substr(8);
    tell(master, now, server,
         "infoResponse\n"
         R"(\gamename\tickback\protocol\1\sv_maxclients\8\challenge\)" +
             challenge);
  }
  browser = ServerBrowser::create({.ask_listed = false}).value();
  browser.list(master_address);
  run(1s);
  EXPECT_EQ(browser.masters()[0].state, Progress::answered);
  EXPECT_EQ(browser.servers().size(), 4096U);
}

TEST_F(Browsing, EachAddressOfANameIsTriedInTurn) {
  add_server(numbered(1));
  run(100ms);
  browser.inspect(std::array{numbered(8), numbered(9), numbered(1)});
  run(200ms);
  EXPECT_TRUE(browser.busy());
  run(30ms);
  EXPECT_EQ(browser.servers()[0].address, numbered(1));
  EXPECT_EQ(browser.servers()[0].ping, 20ms);

  browser.list(std::array{numbered(8), master_address});
  run(900ms);
  EXPECT_EQ(browser.masters()[0].master, master_address);
  EXPECT_EQ(browser.masters()[0].state, Progress::answered);
  EXPECT_EQ(browser.servers().size(), 1U);
}

TEST_F(Browsing, MangledMessagesHarmNobody) {
  add_server(numbered(1));
  run(100ms);
  const Messages seeds{"getinfo abc",
                       "getstatus",
                       "heartbeat DarkPlaces\n",
                       "getserversExt tickback 1 gametype=x",
                       "infoResponse\n\\gamename\\g\\sv_maxclients\\8\\challenge\\x",
                       "statusResponse\n\\a\\b\n1 2 \"n\"\n",
                       query::write_pages(true, std::array{numbered(9), at("[2001:db8::1]:1")})[0]};
  for (int i = 0; i < 5000; ++i, now += 100ms) {
    std::string message = seeds[random.below(7)];
    message[random.below(static_cast<std::uint32_t>(message.size()))] = static_cast<char>(random.next());
    if (random.chance(0.5)) message.resize(random.below(random.chance(0.9) ? 50 : 1198), '\\');
    browser.list(master_address);
    browser.inspect(master_address);
    requests();
    for (const auto& [address, host] : hosts) {
      for (const std::string& reply : ask(*host, now, master_address, message)) {
        ASSERT_LE(reply.size(), query::max_message_size);
      }
    }
  }
  EXPECT_EQ(master.server_count(), 1U);
  EXPECT_NE(browser.servers()[0].state, Progress::answered);
}

}  // namespace
}  // namespace tb::test
