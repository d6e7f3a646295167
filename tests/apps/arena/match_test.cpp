#include <unistd.h>

#include <filesystem>

#include "apps/arena/face_off.hpp"

namespace arena::test {
namespace {

/// A folder of the running test's own.
struct MapFolder {
  MapFolder() { std::filesystem::create_directories(path); }
  ~MapFolder() { std::filesystem::remove_all(path); }

  [[nodiscard]] MapFile write(const std::string& name, std::string_view text) const {
    std::ofstream(path / name) << text;
    return {path / name};
  }

  std::filesystem::path path = testing::TempDir() + "tickback-maps-" + std::to_string(getpid());
};

bool has_line(const std::vector<std::string>& log, std::string_view part) {
  return std::ranges::any_of(log,
                             [&](const std::string& line) { return line.find(part) != std::string::npos; });
}

TEST(MatchRules, AChangeOfGravityReachesAJumperWithNoCorrection) {
  FaceOff duel(Mode::deathmatch);
  const std::uint64_t corrections = duel.corrections(0);
  float highest = 0;
  duel.holders[0].each_frame = [&](tb::Client& client) {
    highest = std::max(highest, duel.seen(0).body.origin.z);
    duel.holders[0].input.jump = client.frame() % 8 < 4;
  };
  duel.lab.run(2s);
  EXPECT_NEAR(highest, 44, 2);
  EXPECT_TRUE(duel.judge.apply(duel.lab.server(), {.physics = {.gravity = 400}}).empty());
  duel.lab.run(4s);
  EXPECT_NEAR(highest, 89, 2);
  EXPECT_EQ(duel.corrections(0), corrections);

  duel.add("Late");
  duel.lab.run(1s);
  EXPECT_EQ(duel.lab.client(2).tuning<Tuning>().physics.gravity, 400);
}

TEST(MatchRules, SomeRulesWaitForTheNextMapEvenIfItIsPreparedAlready) {
  FaceOff duel(Mode::deathmatch);
  ASSERT_TRUE(duel.judge.change_map({}));
  const Rules rules{.movement = Movement::doom, .teams = true, .frag_limit = 7, .cull_hidden = true};
  EXPECT_EQ(duel.judge.apply(duel.lab.server(), rules), (std::vector<std::string>{"movement", "teams"}));
  duel.lab.run(1s);
  EXPECT_EQ(duel.holders[0].scoreboard.match().frag_limit, 7);
  EXPECT_EQ(duel.truth(0).side, Side::free);

  duel.host(4s);
  EXPECT_EQ(duel.holders[0].arena.level()->rules.movement, Movement::doom);
  EXPECT_EQ(duel.holders[0].scoreboard.match().map.view(), "foundry");
  EXPECT_NE(duel.seen(0).side, duel.seen(1).side);
  EXPECT_TRUE(duel.judge.rules().cull_hidden);
}

TEST(MatchRules, AKeyThatReturnsHasItsScoreBack) {
  FaceOff duel(Mode::deathmatch);
  const tb::ClientConfig config{.key = tb::SecretKey::generate(tb::system_entropy)};
  const auto join = [&] {
    const std::size_t client = duel.lab.add(duel.holders.emplace_back(duel.levels), {}, config).value();
    duel.lab.run(2s);
    return client;
  };
  const std::size_t before = join();
  duel.truth(before).body.origin = {0, 300, -20'000};
  duel.lab.run(3s);
  duel.lab.client(before).leave();
  duel.lab.run(2s);
  const std::size_t after = join();
  EXPECT_EQ(duel.holders[0].scoreboard.find(duel.id(after))->deaths, 1);
}

TEST(MatchRules, TheFragLimitStartsAnIntermissionInWhichPlayersMoveAndTalk) {
  FaceOff duel(Rules{.frag_limit = 1, .intermission = 8});
  duel.judge.set_rotation({MapFile{}});
  duel.fire(Weapon::rail, -1);
  duel.host(3s);
  const Scoreboard& board = duel.holders[1].scoreboard;
  EXPECT_TRUE(board.match().intermission);
  EXPECT_EQ(board.match().next_map.view(), "foundry");
  EXPECT_TRUE(has_line(duel.log, "Ann leads with 1"));

  duel.truth(1).body.origin = {100, 0, 0};
  duel.host(500ms);
  duel.fire(Weapon::rail, -1);
  duel.holders[0].input = {.aim = {}, .forward = -Input::full_stick};
  duel.send(1, Say{ChatText("gg")});
  duel.host(1s);
  EXPECT_EQ(duel.truth(1).health, full_health);
  EXPECT_LT(duel.truth(0).body.origin.x, -100);
  EXPECT_EQ(duel.holders[0].chats.size(), 1U);
  EXPECT_EQ(board.ranking()[0].frags, 1);

  duel.host(6s);
  EXPECT_EQ(duel.judge.map_name(), "foundry");
  EXPECT_TRUE(duel.judge.level()->is_from({"Foundry"}));
  EXPECT_FALSE(board.match().intermission);
  EXPECT_EQ(board.ranking().size(), 2U);
  EXPECT_EQ(board.ranking()[0].frags, 0);
  EXPECT_TRUE(duel.seen(1).alive);
}

TEST(MatchRules, TheTimeLimitTurnsTheRotationPastAMapThatIsBroken) {
  const MapFolder folder;
  FaceOff duel(Rules{.time_limit = 0.05F, .intermission = 1}, {}, {.tick_rate = 32});
  duel.judge.set_rotation({folder.write("one.map", builtin_map()), folder.write("broken.map", "{\n{"),
                           folder.write("two.map", builtin_map())});
  duel.host(15s);
  std::string played;
  for (const std::string& line : duel.log) played += line.starts_with("the map is") ? line.substr(10) : "";
  EXPECT_EQ(played, " open one two one two");
  EXPECT_TRUE(has_line(duel.log, "broken.map:2: "));
  EXPECT_EQ(duel.lab.server().stats().clients_lost, 0U);
}

TEST(MatchRules, WithNoRotationTheSameMapIsPlayedAgain) {
  FaceOff duel(Rules{.time_limit = 0.05F, .intermission = 0});
  duel.host(3s);
  EXPECT_EQ(std::ranges::count(duel.log, "the map is open"), 2);
}

TEST(MatchRules, AMapThatFailsChangesNothing) {
  const MapFolder folder;
  FaceOff duel(Mode::deathmatch);
  EXPECT_FALSE(duel.judge.change_map({folder.path / "missing.map"}));
  EXPECT_FALSE(duel.judge.change_map({folder.path}));
  EXPECT_TRUE(duel.judge.change_map(folder.write("empty.map", "")));
  EXPECT_FALSE(duel.judge.change_map({})) << "one at a time";
  duel.host(1s);
  EXPECT_TRUE(has_line(duel.log, "empty.map:"));
  EXPECT_EQ(duel.judge.map_name(), "open");
  EXPECT_EQ(duel.truth(1).body.origin.x, 100);
}

}  // namespace
}  // namespace arena::test
