#include <algorithm>
#include <deque>
#include <thread>

#include "arena/bots/bot.hpp"
#include "arena/client/killcam.hpp"
#include "arena/client/scoreboard.hpp"
#include "arena/measure/shot_analysis.hpp"
#include "tools/demo/scratch.hpp"

namespace arena {
namespace {

using namespace std::chrono_literals;
using tb::test::must;
using tb::test::Scratch;

/// A match of bots on the built-in map.
struct BotMatch {
  explicit BotMatch(const Rules& rules, tb::Rewind rewind = tb::Rewind::exact)
      : level(must(prepare_level(rules, MapFile{}, Navigation::with))), lab([&] {
          levels.keep(level);
          return must(tb::Lab::create(judge, {.rewind = rewind}, level.blob));
        }()) {}

  void add(Weapon weapon, const tb::Seat& seat, bool dead_reckon = false) {
    const std::size_t number = bots.size();
    bots.emplace_back(levels, Bot::Config{weapon}, tb::Random(number + 1));
    must(lab.add(bots.back(), seat, {.name = bot_name(number), .dead_reckon = dead_reckon}));
  }

  std::vector<tb::ShotRecord> live;
  PreparedLevel level;
  LevelCache levels{Navigation::with};
  Arena judge{levels, {.shots = [this](const tb::ShotRecord& ray) { live.push_back(ray); }}};
  std::deque<Bot> bots;
  tb::Lab lab;
};

void expect_same_rays(const tb::Demo& demo, const std::vector<tb::ShotRecord>& live) {
  std::vector<tb::ShotRecord> again;
  LevelCache levels(Navigation::without);
  Arena game(levels, {.shots = [&](const tb::ShotRecord& ray) { again.push_back(ray); }});
  tb::Replay replay = must(tb::Replay::open(demo, game));
  while (must(replay.next())) ASSERT_TRUE(replay.command().agrees) << replay.command().tick.number;
  ASSERT_EQ(again.size(), live.size());
  for (std::size_t i = 0; i < live.size(); ++i) {
    const auto verdict = [](const tb::ShotRecord& ray) {
      return std::tie(ray.player, ray.shot, ray.ray, ray.hit, ray.clamped);
    };
    ASSERT_TRUE(verdict(again[i]) == verdict(live[i])) << i;
    ASSERT_TRUE(std::ranges::equal(again[i].targets, live[i].targets, [](const auto& one, const auto& other) {
      return one.id == other.id && one.position == other.position;
    })) << i;
  }
}

TEST(ArenaDemo, ReplayingGivesTheLiveVerdictForEveryShot) {
  const Scratch scratch;
  BotMatch match({.dead_may_shoot = false, .max_cover_ms = 50, .cull_hidden = true, .interest_radius = 900});
  must(match.judge.record(match.lab.server(), scratch.path()));
  for (int weapon = 0; weapon <= static_cast<int>(Weapon::laser); ++weapon)
    match.add(static_cast<Weapon>(weapon), tb::Seat::with(60ms + weapon * 30ms, 25ms, 0.08), weapon % 2 == 1);
  tb::Seat cheat = tb::Seat::with(80ms, 10ms, 0.02);
  cheat.cheat = tb::Cheat::backdate_shots;
  match.add(Weapon::machinegun, cheat);
  match.lab.run(9s);
  match.lab.stall_server(400ms);
  match.lab.run(1s);
  must(match.lab.server().change_level(match.level.blob));
  match.lab.run(14s);
  must(match.judge.stop_recording());

  const auto count = [&](auto is_so) { return std::ranges::count_if(match.live, is_so); };
  EXPECT_GT(count([](const auto& ray) { return ray.hit.has_value(); }), 50);
  EXPECT_GT(count([](const auto& ray) { return !ray.hit; }), 50);
  EXPECT_GT(count([](const auto& ray) { return ray.clamped; }), 3);
  EXPECT_GT(count([](const auto& ray) { return ray.targets.size() < 4; }), 50);
  const tb::Demo demo = must(tb::Demo::open(scratch.path()));
  expect_same_rays(demo, match.live);

  using Verdict = ShotReport::Verdict;
  std::map<Verdict, int> verdicts;
  std::size_t rays = 0;
  const ShotAnalysis totals = must(analyse_shots(demo, [&](const ShotReport& shot) {
    ++verdicts[shot.verdict];
    rays += shot.pellets;
    if (spec_of(shot.weapon).bolt || shot.targets.empty()) return true;
    // The geometry that explains a verdict must bear it out.
    const ShotReport::Target& target = shot.targets.front();
    EXPECT_EQ(target.gap == 0, shot.verdict != Verdict::miss) << explain(shot);
    EXPECT_TRUE(shot.verdict != Verdict::wall || shot.wall_distance < target.distance + 32) << explain(shot);
    return true;
  }));
  EXPECT_EQ(totals.disagreements, 0U);
  EXPECT_EQ(rays, match.live.size());
  for (const Verdict verdict : {Verdict::hit, Verdict::miss, Verdict::wall, Verdict::refused})
    EXPECT_GT(verdicts[verdict], 0) << name_of(verdict);
}

TEST(ArenaDemo, SoItDoesWithOtherKindsOfRewinding) {
  for (const tb::Rewind rewind : {tb::Rewind::classic, tb::Rewind::off}) {
    const Scratch scratch;
    BotMatch match({}, rewind);
    must(match.judge.record(match.lab.server(), scratch.path()));
    for (int bot = 0; bot < 5; ++bot)
      match.add(Weapon::machinegun, tb::Seat::with(100ms, 20ms, 0.05), bot == 0);
    match.lab.run(4s);
    must(match.judge.stop_recording());
    EXPECT_GT(match.live.size(), 10U);
    expect_same_rays(must(tb::Demo::open(scratch.path())), match.live);
  }
}

TEST(ArenaDemo, OneOfFormatOneKeepsOpening) {
  LevelCache levels(Navigation::without);
  Arena game(levels);
  tb::Playback playback =
      must(tb::Playback::open(must(tb::Demo::open(TICKBACK_TESTS_DIR "/tools/demo/arena-1.tbd")), game));
  playback.seek(2s);
  must(playback.update({}));
  EXPECT_EQ(game.level()->name, "foundry");
  ASSERT_NE(playback.view().self<Player>(), nullptr);
  EXPECT_FALSE(playback.view().hitboxes().shapes().empty());
  Scoreboard scores;
  for (const auto [from, profile] : playback.messages<Profile>()) scores.apply(profile);
  EXPECT_EQ(scores.ranking().size(), 4U);
  int shots = 0;
  while (!playback.has_ended()) {
    must(playback.update(20ms));
    shots += playback.events<Shot>().empty() ? 0 : 1;
  }
  EXPECT_GT(shots, 0);
}

TEST(ArenaDemo, OneOfFormatOneHasItsDoorsAndItsShots) {
  LevelCache levels(Navigation::without);
  Arena game(levels);
  tb::Replay replay =
      must(tb::Replay::open(must(tb::Demo::open(TICKBACK_TESTS_DIR "/tools/demo/doors-1.tbd")), game));
  int shots = 0;
  int open_doors = 0;
  while (must(replay.next())) {
    const tb::View view = replay.view();
    const tb::MovingWorld world = world_in(view, *game.level());
    const std::vector<tb::Mover>& movers = game.level()->map.movers;
    for (std::size_t i = 0; i < movers.size(); ++i) {
      const bool has_moved = world.pose(static_cast<tb::MoverId>(i)) != tb::MoverPose{};
      open_doors += movers[i].kind == tb::Mover::Kind::shuttle && has_moved ? 1 : 0;
    }
    if (replay.events<Shot>().empty()) continue;
    ++shots;
    EXPECT_TRUE(replay.command().agrees);
  }
  EXPECT_GT(shots, 20);
  EXPECT_GT(open_doors, 100);
}

TEST(ArenaDemo, OneOfFormat2StillRunsAgainWithItsEffectsAndOwnPoses) {
  LevelCache levels(Navigation::without);
  Arena game(levels);
  const tb::Demo demo = must(tb::Demo::open(TICKBACK_TESTS_DIR "/tools/demo/arena-2.tbd"));
  EXPECT_EQ(demo.format_version(), 2);
  tb::Replay replay = must(tb::Replay::open(demo, game));
  int shots = 0;
  while (must(replay.next())) {
    if (replay.events<Shot>().empty()) continue;
    ++shots;
    EXPECT_TRUE(replay.command().agrees);
  }
  EXPECT_GT(shots, 50);
}

/// Stands still, and watches how it dies.
struct Victim : tb::Pilot {
  explicit Victim(LevelCache& levels) : arena(levels) {}

  tb::Game& game() override { return arena; }
  void after_frame(tb::Client& client, tb::Time now) override {
    killcam.update(client, true, now - std::exchange(last_frame, now));
    const tb::Playback* clip = killcam.playback();
    if (clip == nullptr) return;
    watched = clip->position();
    EXPECT_EQ(clip->view().viewer(), killcam.kill().killer);
    EXPECT_FALSE(client.view().self<Player>()->alive);
    const Player& killer = *clip->view().self<Player>();
    EXPECT_EQ(killer.ammunition, Player{}.ammunition);
    saw_turned_killer = saw_turned_killer || killer.turned != 0;
    for (const auto [event, kill] : clip->events<Kill>())
      saw_own_death = saw_own_death || kill.victim == client.id();
    if (skips) killcam.skip();
  }

  Arena arena;
  Killcam killcam{arena};
  tb::Time last_frame;
  tb::Duration watched{};
  bool saw_own_death = false, saw_turned_killer = false, skips = false;
};

/// Returns how long the victim stays dead.
tb::Duration next_death(BotMatch& match, Victim& victim) {
  const auto is_alive = [&] {
    return match.lab.server().owned_by<Player>(match.lab.client(0).id()).first()->alive;
  };
  const tb::Time give_up = match.lab.now() + 120s;
  while (is_alive() && match.lab.now() < give_up) match.lab.run(10ms);
  const tb::Time died = match.lab.now();
  while (!is_alive() && match.lab.now() < give_up) {
    match.lab.run(10ms);
    // The clip is cut on another thread, which takes real time.
    if (victim.killcam.playback() == nullptr && match.lab.now() - died > 400ms)
      std::this_thread::sleep_for(10ms);
  }
  return match.lab.now() - died;
}

TEST(Killcam, ShowsTheVictimItsDeathThroughTheKillersEyesWhileADemoIsRecorded) {
  const Scratch scratch;
  LevelCache levels(Navigation::without);
  Victim victim(levels);
  BotMatch match({});
  must(match.judge.record(match.lab.server(), scratch.path()));
  must(match.lab.add(victim, tb::Seat::with(200ms, 20ms, 0.05)));
  for (int bot = 0; bot < 4; ++bot) match.add(Weapon::machinegun, tb::Seat::with(50ms));
  ASSERT_TRUE(match.lab.run_until_playing());

  const tb::Duration dead = next_death(match, victim);
  EXPECT_TRUE(victim.saw_own_death);
  EXPECT_GT(victim.watched, 2s);
  EXPECT_GT(dead, 3s);
  for (int death = 0; death < 4 && !victim.saw_turned_killer; ++death) next_death(match, victim);
  EXPECT_TRUE(victim.saw_turned_killer)
      << "most spawns turn a player, and the clip needs that for the camera";

  victim.skips = true;
  tb::Duration dead_again{};
  // A death by the map has no killcam.
  for (int death = 0; death < 4 && victim.watched > 1s; ++death) dead_again = next_death(match, victim);
  EXPECT_LT(dead_again, 5900ms);
  EXPECT_LT(victim.watched, 100ms);
  must(match.judge.stop_recording());
  expect_same_rays(must(tb::Demo::open(scratch.path())), match.live);
}

TEST(Killcam, AnOperatorCanForbidIt) {
  LevelCache levels(Navigation::without);
  Victim victim(levels);
  BotMatch match({});
  match.judge.apply(match.lab.server(), {.killcams = false});
  must(match.lab.add(victim, tb::Seat::with(50ms)));
  for (int bot = 0; bot < 4; ++bot) match.add(Weapon::machinegun, tb::Seat::with(50ms));
  ASSERT_TRUE(match.lab.run_until_playing());

  EXPECT_NEAR(tb::to_seconds(next_death(match, victim)), 2, 0.1);
  EXPECT_EQ(victim.watched, 0s);
}

TEST(ArenaDemo, OneOfAnotherGameWithAPlayerOfItsOwnIsNamedAsThat) {
  struct Other : tb::Game {
    void describe(tb::Types& types) const override {
      types.command<Input>("input");
      types.entity<Item>("player", {.per_client = 1});
    }
    void step(tb::Step& /*step*/) const override {}
  } game;
  const Scratch scratch;
  tb::Lab lab = must(tb::Lab::create(game, {}));
  tb::Recorder recorder;
  must(recorder.start(scratch.path()));
  recorder.attach(lab.server());
  lab.run(1s);
  must(recorder.stop());

  const tb::Result<ShotAnalysis> examined =
      analyse_shots(must(tb::Demo::open(scratch.path())), [](const ShotReport& /*shot*/) { return true; });
  ASSERT_FALSE(examined);
  EXPECT_TRUE(examined.error().message.ends_with("it was made by another game than the arena"));
}

}  // namespace
}  // namespace arena
