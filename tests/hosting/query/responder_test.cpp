#include "hosting/query/info_reply.hpp"
#include "hosting/query/support.hpp"

namespace tb::test {
namespace {

class Responder : public testing::Test {
 protected:
  /// The seconds, of the next `count`, in which a heartbeat goes out.
  std::vector<int> heartbeats_in(int count) {
    std::vector<int> seconds;
    for (int second = 0; second < count; ++second, now += 1s) {
      responder.update(now);
      if (sent_by(responder) == Messages{"heartbeat DarkPlaces\n"}) seconds.push_back(second);
    }
    return seconds;
  }

  int answers_to(int count, const std::function<Address(int)>& sender) {
    for (int i = 0; i < count; ++i) tell(responder, now, sender(i), "getinfo");
    return static_cast<int>(sent_by(responder).size());
  }

  Time now{};
  Address master = at("192.0.2.1:27950"), stranger = at("198.51.100.1:4000");
  ServerFacts facts{.hostname = "Friday",
                    .map = "foundry",
                    .game_type = "free for all",
                    .version = "0.1",
                    .clients = 2,
                    .max_clients = 16,
                    .extra = {{"tick_rate", "128"}},
                    .players = {{"red", -3, 40}, {"bot", 7, 0}}};
  int facts_built = 0;
  Echo server;
  query::Responder responder = query::Responder::create(server, {.facts =
                                                                     [this] {
                                                                       ++facts_built;
                                                                       return facts;
                                                                     },
                                                                 .masters = {master},
                                                                 .entropy = fixed_entropy})
                                   .value();
};

TEST_F(Responder, AnswersInTheFormThatBrowsersRead) {
  const std::string rest = R"(hostname\Friday\mapname\foundry\gametype\free_for_all\version\0.1)"
                           R"(\clients\2\sv_maxclients\16\g_needpass\0)";
  EXPECT_EQ(ask(responder, now, stranger, "getinfo a$[x"),
            Messages{"infoResponse\n\\challenge\\a$[x\\gamename\\tickback\\protocol\\1\\" + rest});
  const Messages status{"statusResponse\n\\gamename\\tickback\\protocol\\1\\sv_" + rest +
                        "\\tick_rate\\128\n-3 40 \"red\"\n7 0 \"bot\"\n"};
  EXPECT_EQ(ask(responder, now, stranger, "getstatus\n"), status);
  EXPECT_EQ(ask(responder, now, stranger, {"getstatus\0", 10}), status);
}

TEST_F(Responder, CountsBotsAndTellsAMasterOfAFreeSeatWhileOneIsLeft) {
  facts.clients = 16;
  facts.bots = 3;
  const auto reply_to = [&](const Address& asker) { return ask(responder, now, asker, "getinfo x").at(0); };
  EXPECT_PRED_FORMAT2(testing::IsSubstring, R"(\clients\16\bots\3\sv_maxclients\16)", reply_to(stranger));
  EXPECT_PRED_FORMAT2(testing::IsSubstring, R"(\clients\15\bots\2\sv_maxclients\16)", reply_to(master));
  EXPECT_EQ(query::read_reply(reply_to(stranger))->facts.bots, 3);
  facts.bots = 0;
  EXPECT_PRED_FORMAT2(testing::IsSubstring, R"(\clients\16\sv_maxclients\16)", reply_to(master));
}

TEST_F(Responder, HeartbeatsFollowAMasterThatMoves) {
  responder.set_masters({&stranger, 1});
  responder.update(now);
  const std::span<const Datagram> sent = responder.drain();
  ASSERT_EQ(sent.size(), 1U);
  EXPECT_EQ(sent[0].peer, stranger);
}

TEST_F(Responder, TheGamesOwnTrafficPassesBothWays) {
  const std::array<std::uint8_t, 2> packet{'h', 'i'};
  responder.receive(now, stranger, packet);
  EXPECT_EQ(sent_by(responder), Messages{"unmarked hi"});
  responder.receive(now, stranger, packet);
  const Messages both = ask(responder, now, stranger, "getinfo");
  ASSERT_EQ(both.size(), 2U);
  EXPECT_EQ(both[1], "unmarked hi");
  EXPECT_EQ(sent_by(responder), Messages{});
}

TEST_F(Responder, UsersTextStaysText) {
  facts.hostname = "a\\clients\\9;quit\n\x1b[2J\xC2;\x9B\xC2\x9B\xE2\x80\xAE\xC3\xA9";
  facts.extra = {{"clients", "99"}, {"cli\\ents", "99"}, {"", "x"}};
  facts.players = {{"x\"\n99 1 \"ghost", 1, 1}};
  const std::string reply = ask(responder, now, stranger, "getstatus").at(0);
  EXPECT_NE(reply.find("\\sv_hostname\\aclients9quit[2J??\xC3\xA9\\mapname"), std::string::npos) << reply;
  EXPECT_TRUE(reply.ends_with("\\g_needpass\\0\n1 1 \"x99 1 ghost\"\n")) << reply;

  for (const std::string& request :
       Messages{"getinfo a\\clients\\9", "getinfo " + std::string(129, 'a'), "rcon", ""}) {
    EXPECT_EQ(ask(responder, now, stranger, request), Messages{});
  }
  EXPECT_EQ(responder.stats().dropped_malformed, 4U);
}

TEST_F(Responder, AnyFactsFitInOneDatagram) {
  const std::string long_text(5000, 'x');
  facts = {long_text, long_text, long_text, long_text, 500, 500};
  facts.extra.assign(100, {long_text, long_text});
  facts.players.assign(500, {long_text, -2'000'000'000, 999});
  const std::string reply = ask(responder, now, stranger, "getstatus " + std::string(128, 'c')).at(0);
  EXPECT_LE(marker.size() + reply.size(), max_datagram_size);
  const ServerFacts read = query::read_reply(reply).value().facts;
  EXPECT_EQ(read.clients, 500);
  EXPECT_GE(read.players.size(), 5U);
}

TEST_F(Responder, RepliesAreLimitedForEachAddressAndInAll) {
  const auto one_prefix = [](int i) {
    return at("[2001:db8::" + std::to_string(i) + "]:" + std::to_string(i + 1));
  };
  EXPECT_EQ(answers_to(100, one_prefix), 20);
  EXPECT_EQ(answers_to(1000, numbered), 180);
  now += 1s;
  EXPECT_EQ(answers_to(100, one_prefix), 4);
  EXPECT_EQ(answers_to(1000, numbered), 96);
  EXPECT_EQ(facts_built, 300);
  EXPECT_EQ(responder.stats().dropped_busy, 1900U);
}

TEST_F(Responder, AFloodDoesNotStarveTheMastersChallenge) {
  EXPECT_EQ(answers_to(1000, numbered), 200);
  EXPECT_EQ(answers_to(1000, [&](int) { return master; }), 0);
  responder.update(now);
  EXPECT_EQ(sent_by(responder).size(), 1U);
  EXPECT_EQ(answers_to(1000, numbered), 0);
  EXPECT_EQ(answers_to(1000, [&](int) { return master; }), 8);
}

TEST_F(Responder, HeartbeatsRepeatUntilChallengedAndThenKeepTheirPeriod) {
  EXPECT_EQ(heartbeats_in(71), (std::vector{0, 2, 6, 14, 30, 50, 70}));
  responder.announce();
  EXPECT_EQ(heartbeats_in(1), std::vector{0});
  EXPECT_EQ(ask(responder, now, master, "getinfo x").size(), 1U);
  EXPECT_EQ(heartbeats_in(22), (std::vector{19, 21}));
}

TEST_F(Responder, ABadConfigNamesItsField) {
  const auto error_for = [&](query::ResponderConfig config) {
    config.facts = [] { return ServerFacts{}; };
    const Result<query::Responder> made = query::Responder::create(server, config);
    return made ? "" : made.error().message;
  };
  EXPECT_TRUE(error_for({.game = {"two words"}}).starts_with("a game's name"));
  EXPECT_TRUE(error_for({.masters = {at("192.0.2.1:0")}}).starts_with("masters"));
  EXPECT_TRUE(error_for({.replies_in_all = {1, 0}}).starts_with("replies_in_all"));
}

}  // namespace
}  // namespace tb::test
