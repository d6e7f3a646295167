#include <set>

#include "apps/arena/face_off.hpp"

namespace arena::test {
namespace {

TEST(Talk, ChatReachesEveryoneAsOneLineOfText) {
  FaceOff duel(Mode::practice);
  duel.send(0, Say{ChatText("hi\nserver: {} %s \x1b[2J\xff é")});
  duel.send(0, Say{ChatText(" \n ")});
  duel.lab.run(1s);
  duel.judge.say(duel.lab.server(), "bye");
  duel.lab.run(1s);
  for (const Holder& holder : duel.holders) {
    ASSERT_EQ(holder.chats.size(), 2U);
    EXPECT_EQ(holder.chats[0].name.view(), "Ann");
    EXPECT_EQ(holder.chats[0].text.view(), "hi server: {} %s  [2J  é");
    EXPECT_FALSE(holder.chats[1].from);
  }
  EXPECT_EQ(duel.log.at(1), "Ann: hi server: {} %s  [2J  é");
}

TEST(Talk, ASecondPlayerOfOneNameIsToldApartInChatAndOnTheScoreboard) {
  FaceOff duel(Mode::practice);
  duel.add("ann");
  duel.send(2, Say{ChatText("hi")});
  duel.lab.run(1s);
  EXPECT_EQ(duel.holders[0].chats.at(0).name.view(), "ann(2)");
  EXPECT_EQ(duel.holders[0].scoreboard.find(duel.id(2))->name.view(), "ann(2)");
  EXPECT_EQ(duel.log.back(), "ann(2): hi");
}

TEST(Talk, PlainTextDropsWhatIsNotPrintableUtf8) {
  EXPECT_EQ(plain_text("añ€😀"), "añ€😀");
  for (const std::string bad :
       {"\x7f", "\xc2\x9b", "\xc0\xaf", "\xe2\x80\xa8", "\xed\xa0\x80", "\xf4\x90\x80\x80", "\xe2\x82"})
    EXPECT_EQ(plain_text("a" + bad), "a");
}

TEST(Talk, AFloodIsCutShortAndItsSenderTold) {
  FaceOff duel(Mode::practice);
  for (int i = 0; i < 10; ++i) duel.send(0, Say{ChatText("spam")});
  for (int i = 0; i < 10; ++i) duel.send(1, Mark{});
  duel.lab.run(2s);
  EXPECT_EQ(duel.holders[1].chats.size(), 4U);
  EXPECT_EQ(duel.holders[0].markers.size(), 4U);
  EXPECT_FALSE(duel.holders[0].chats.back().from);
  duel.send(0, Say{ChatText("later")});
  duel.lab.run(1s);
  EXPECT_EQ(duel.holders[1].chats.back().text.view(), "later");
}

TEST(Teams, AreEvenAndKeepTheirChatAndMarkersToThemselves) {
  FaceOff duel(Rules{.teams = true});
  duel.add("Cy");
  EXPECT_EQ(duel.truth(0).side, Side::red);
  EXPECT_EQ(duel.truth(1).side, Side::blue);
  EXPECT_EQ(duel.lab.server().team(duel.id(2)), duel.lab.server().team(duel.id(0)));
  duel.send(0, Say{ChatText("left"), true});
  duel.send(0, Mark{{1, 2, 3}});
  duel.lab.run(1s);
  EXPECT_TRUE(duel.holders[2].chats.at(0).to_team);
  EXPECT_EQ(duel.holders[2].markers.at(0).point, (tb::Vec3{1, 2, 3}));
  EXPECT_EQ(duel.holders[1].chats.size() + duel.holders[1].markers.size(), 0U);
}

TEST(Teams, AreEvenedWhenAMatchBeginsOrAfterAWhile) {
  for (const bool begins_anew : {true, false}) {
    FaceOff duel(Rules{.teams = true}, {}, {.tick_rate = 32});
    duel.add("Cy");
    duel.lab.client(1).leave();
    duel.lab.run(2s);
    ASSERT_EQ(duel.truth(2).side, Side::red);
    if (begins_anew) duel.judge.change_map({}).value();
    duel.host(begins_anew ? 2s : 12s);
    EXPECT_EQ(duel.truth(0).side, Side::red);
    EXPECT_EQ(duel.truth(2).side, Side::blue);
    EXPECT_EQ(duel.holders[2].chats.at(0).text.view(), "You now play for blue, to even the teams.");
  }
}

TEST(Teams, ABotIsMovedBeforeAPersonAndSpectatorsDoNotCount) {
  const auto admit = [](const tb::Applicant& who) {
    return tb::Admission{.is_bot = who.name.view() == "Ann"};
  };
  FaceOff duel(Rules{.teams = true}, {}, {.tick_rate = 32, .admit = admit});
  duel.add("Cy");
  duel.send(1, ChooseSide{Side::spectator});
  duel.lab.run(12s);
  EXPECT_EQ(duel.truth(0).side, Side::blue);
  EXPECT_EQ(duel.truth(1).side, Side::spectator);
  EXPECT_EQ(duel.truth(2).side, Side::red);
}

TEST(Teams, OnlyTeammatesKnowAPlayersHealth) {
  for (const bool teams : {true, false}) {
    FaceOff duel(Rules{.teams = teams});
    duel.add("Cy");
    duel.truth(0).health = 42;
    duel.lab.run(1s);
    const tb::EntityId ann = duel.lab.client(0).view().own<Player>().first_key();
    EXPECT_EQ(duel.lab.client(1).view().find<Player>(ann)->health, full_health);
    EXPECT_EQ(duel.lab.client(2).view().find<Player>(ann)->health, teams ? 42 : full_health);
  }
}

TEST(Teams, TeammatesHurtEachOtherOnlyWithFriendlyFire) {
  for (const bool friendly_fire : {false, true}) {
    FaceOff duel(Rules{.teams = true, .friendly_fire = friendly_fire});
    duel.send(1, ChooseSide{Side::red});
    duel.lab.run(3s);
    duel.truth(1).body.origin = {100, 0, 0};
    duel.lab.run(1s);
    duel.fire(Weapon::rail, -1);
    duel.lab.run(300ms);
    EXPECT_EQ(duel.truth(1).alive, !friendly_fire);
    EXPECT_EQ(duel.holders[0].scoreboard.match().red_frags, friendly_fire ? -1 : 0);
  }
}

TEST(Spectators, FlyThroughEverythingAndTouchNothing) {
  FaceOff duel(Rules{.dead_may_shoot = true}, entity("item_armor1", "200 0 -24"));
  duel.send(0, ChooseSide{Side::spectator});
  duel.lab.run(1s);
  const std::uint64_t corrections = duel.corrections(0);
  duel.holders[0].input = {.aim = {}, .forward = Input::full_stick, .fire = true};
  duel.lab.run(1s);
  duel.holders[0].input = {.aim = {}, .crouch = true};
  duel.lab.run(3s);
  EXPECT_GT(duel.truth(0).body.origin.x, 400);
  EXPECT_LT(duel.truth(0).body.origin.z, -100);
  EXPECT_EQ(duel.truth(0).armour, 0);
  EXPECT_EQ(duel.truth(1).health, full_health);
  EXPECT_EQ(duel.corrections(0), corrections);
  EXPECT_TRUE(duel.lab.client(1).view().hitboxes().shapes().empty());
  EXPECT_EQ(duel.holders[1].scoreboard.ranking().back().side, Side::spectator);

  duel.send(0, ChooseSide{Side::red});
  duel.lab.run(1s);
  EXPECT_TRUE(duel.seen(0).alive);
  EXPECT_EQ(duel.seen(0).side, Side::free);
  EXPECT_EQ(duel.judge.deaths(), 0U);
}

TEST(Scoreboard, FollowsNamesPingsAndLeavers) {
  FaceOff duel(Mode::practice);
  duel.add("\r\n");
  duel.lab.run(3s);
  const Scoreboard& board = duel.holders[2].scoreboard;
  EXPECT_EQ(board.find(duel.id(1))->name.view(), "Ben");
  EXPECT_EQ(board.find(duel.id(2))->name.view(), "Player 3");
  EXPECT_NEAR(board.find(duel.id(1))->ping_ms, 200, 25);

  int messages = 0;
  duel.holders[2].each_frame = [&](tb::Client& client) {
    messages += client.messages<Profile>().empty() && client.messages<Scores>().empty() &&
                        client.messages<MatchState>().empty()
                    ? 0
                    : 1;
  };
  duel.lab.run(5s);
  EXPECT_EQ(messages, 0) << "nothing changed";
  duel.lab.server().kick(duel.id(1), "");
  duel.lab.run(1s);
  EXPECT_EQ(board.ranking().size(), 2U);
}

/// The arena's roster alone, since hundreds of players in full would take too long.
struct RosterGame final : tb::Game, tb::Pilot {
  void describe(tb::Types& types) const override {
    types.command<Input>("input");
    types.message<Profile>("profile");
    types.message<Scores>("scores");
    types.message<MatchState>("match");
  }
  void step(tb::Step& /*step*/) const override {}
  void join(tb::Server& server, tb::ClientId client) override { roster.enter(server, client); }
  void resolve(tb::Server& server) override {
    roster.publish(server, {});
    for (const tb::ClientId client : server.clients())
      most_waiting = std::max(most_waiting, server.info(client).message_bytes_waiting);
  }
  tb::Game& game() override { return *this; }
  void after_frame(tb::Client& client, tb::Time /*now*/) override { board.update(client); }

  Roster roster;
  Scoreboard board;
  std::size_t most_waiting = 0;
};

TEST(Scoreboard, OfAHugeBusyMatchReachesASlowJoinerWithoutPilingUp) {
  constexpr std::uint16_t seats = 2048;
  RosterGame server;
  RosterGame joiner;
  tb::Lab lab = tb::Lab::create(server, {.max_clients = seats, .tick_rate = 32}).value();
  for (std::uint16_t seat = 1; seat < seats; ++seat) server.roster.enter(lab.server(), {seat});
  lab.add(joiner, tb::Seat::with(400ms, 20ms, 0.1)).value();
  tb::Random random(1);
  for (int turn = 0; turn < 1000; ++turn, lab.run(10ms)) {
    server.roster.score({static_cast<std::uint16_t>(1 + random.below(seats - 1))}, 1, 0);
    // An outage of four seconds, part of the way through the names.
    if (turn == 300 || turn == 700) {
      ASSERT_TRUE(lab.reseat(0, tb::Seat::with(400ms, 20ms, turn == 300 ? 1 : 0.1)));
    }
  }
  lab.run(15s);
  for (std::uint16_t seat = 0; seat < seats; ++seat) {
    ASSERT_NE(joiner.board.find({seat}), nullptr);
    ASSERT_EQ(joiner.board.find({seat})->frags, server.roster.find({seat})->frags);
  }
  EXPECT_LT(server.most_waiting, 8192U);
}

TEST(Assets, NoIdLeadsOutOfItsFolder) {
  std::set<std::string> paths;
  for (int value = 0; value < 256; ++value) {
    const std::string sound = path_of(static_cast<Sound>(value));
    const std::string model = path_of(static_cast<Model>(value));
    EXPECT_TRUE(sound.starts_with("sounds/") && model.starts_with("models/"));
    EXPECT_EQ((sound.substr(7) + model.substr(7)).find_first_not_of("abcdefghijklmnopqrstuvwxyz_"),
              std::string::npos);
    paths.insert({sound, model});
  }
  EXPECT_EQ(paths.size(), static_cast<std::size_t>(Sound::last) + static_cast<std::size_t>(Model::last) + 4);
}

TEST(Assets, AnIdThatIsNoneCannotCrossTheWire) {
  FaceOff duel(Rules{}, entity("item_health", "500 0 0"));
  duel.lab.server().emit(Noise{static_cast<Sound>(200), {}});
  duel.lab.server().all<Item>().first()->model = static_cast<Model>(200);
  duel.lab.run(1s);
  EXPECT_EQ(duel.holders[0].noises.at(0).sound, Sound::last);
  EXPECT_EQ(duel.lab.client(0).view().all<Item>().first()->model, Model::last);
}

}  // namespace
}  // namespace arena::test
