#include <algorithm>
#include <iostream>
#include <set>

#include "apps/arena/trials.hpp"

// The promise, held against recorded people, real maps and the built-in one. TICKBACK_LONG=1 plays over a
// million shots.

namespace arena::test {
namespace {

/// The last is the built-in map, which needs no data.
const std::array<std::string, 8> places{
    "motion/duel_a.csv", "motion/duel_arena.csv", "motion/team_4on4.csv", "maps/lqdm1.map",
    "maps/lqdm9.map",    "maps/lqdm11.map",       "maps/lqdm14_a1.map",   ""};

tb::Seat seat_of(tb::Duration ping, tb::Duration jitter, double loss, double fps) {
  tb::Seat seat = tb::Seat::with(ping, jitter, loss);
  seat.fps = fps;
  return seat;
}

/// The corners of the range of links and frame rates, and then points within it.
void add_range_of_bots(Trial& trial, std::size_t count) {
  const std::array corners{seat_of(400ms, 30ms, 0.2, 30), seat_of(400ms, 30ms, 0.2, 240),
                           seat_of(400ms, 0ms, 0.2, 30), seat_of(0ms, 30ms, 0.2, 30),
                           seat_of(0ms, 0ms, 0, 240)};
  tb::Random random(trial.seed);
  for (std::size_t i = 0; i < count; ++i) {
    const tb::Seat within = seat_of(random.below(401) * 1ms, random.below(31) * 1ms, random.unit() * 0.2,
                                    30 + random.unit() * 210);
    trial.bot_configs.push_back({i < corners.size() ? corners.at(i) : within, weapon_for(i + trial.seed)});
  }
}

struct Exactness : testing::TestWithParam<std::size_t> {};

TEST_P(Exactness, WhatYouSawIsWhatYouHitOnEveryPlayableLink) {
  if (!places.at(GetParam()).empty()) REQUIRE_DATA();
  // Pairs of tick and snapshot rates. A short run takes one for each place, and a long run all.
  const std::array<std::pair<int, int>, 7> rates{
      {{128, 20}, {128, 128}, {64, 32}, {20, 20}, {128, 64}, {60, 20}, {256, 128}}};
  std::uint64_t shots = 0;
  std::uint64_t hits = 0;
  for (std::size_t i = 0; i < rates.size(); ++i) {
    if (!is_long_run() && i != GetParam() % rates.size()) continue;
    Trial trial = trial_in(places.at(GetParam()), Mode::practice);
    std::tie(trial.server.tick_rate, trial.server.snapshot_rate) = rates.at(i);
    trial.seed = GetParam() * rates.size() + i;
    trial.duration = is_long_run() ? 200s : 20s;
    add_range_of_bots(trial, is_long_run() ? 16 : 8);

    SCOPED_TRACE(testing::Message() << rates.at(i).first << " ticks and " << rates.at(i).second
                                    << " snapshots a second");
    const WitnessedResults results = run_witnessed(trial);
    expect_exact(results);
    expect_captured_alike(results);
    shots += results.shots.shots;
    hits += results.shots.screen_hits;
  }
  std::cout << places.at(GetParam()) << ": " << shots << " shots, " << hits << " hits on screen\n";
  EXPECT_GT(shots, is_long_run() ? 1'000'000 / places.size() : 200);
}

TEST_P(Exactness, SoItIsWhenDeadReckoningOrFiringLasers) {
  if (!places.at(GetParam()).empty()) REQUIRE_DATA();
  for (const int snapshot_rate : {20, 128}) {
    if (!is_long_run() && (snapshot_rate == 20) != (GetParam() % 2 == 0)) continue;
    Trial trial = trial_in(places.at(GetParam()), Mode::practice);
    trial.server.snapshot_rate = snapshot_rate;
    trial.seed = GetParam();
    trial.duration = is_long_run() ? 100s : 12s;
    add_range_of_bots(trial, is_long_run() ? 16 : 6);
    for (std::size_t i = 0; i < trial.bot_configs.size(); ++i) {
      trial.bot_configs[i].dead_reckon = (i + trial.seed) % 3 != 0;
      if ((i + trial.seed) % 3 != 1) trial.bot_configs[i].weapon = Weapon::laser;
    }
    const WitnessedResults results = run_witnessed(trial);
    expect_captured_alike(results);
    std::cout << places.at(GetParam()) << ": " << results.shots.shots << " dead-reckoned shots and lasers\n";
    EXPECT_GT(results.shots.screen_hits, 10U);
    expect_no_difference(results);
  }
}

/// One deathmatch. The variant picks the movement model, the snapshot rate, the links and who does what.
Trial fight_in(const std::string& place, std::size_t variant, std::size_t bots) {
  constexpr std::array movements{Movement::quake, Movement::doom, Movement::blitz};
  Trial trial =
      trial_on(place.empty() ? std::string(builtin_map()) : tb::test::read_file(tb::test::data_path(place)),
               {.movement = movements.at(variant % 3)});
  trial.server.snapshot_rate = variant % 2 == 0 ? 128 : 32;
  trial.seed = variant;
  add_range_of_bots(trial, bots);
  for (std::size_t bot = 0; bot < bots; ++bot) {
    trial.bot_configs[bot].dead_reckon = (bot + variant) % 3 == 0;
    if ((bot + variant) % 5 == 0) trial.bot_configs[bot].weapon = Weapon::laser;
  }
  return trial;
}

void expect_exact_fight(const WitnessedResults& results) {
  expect_captured_alike(results);
  const tb::ShotTotals& shots = results.shots;
  EXPECT_EQ(shots.disagreements, 0U);
  EXPECT_EQ(shots.corrected, 0U);
  EXPECT_EQ(shots.max_view_error, 0);
  EXPECT_EQ(shots.targets_mismatched + shots.clamped, 0U);
  EXPECT_EQ(results.cancelled_while_alive, 0U);
  EXPECT_GT(shots.screen_hits, 20U);
}

/// Recorded people do not fight back, so fights are only in the places that are maps.
using ExactnessInAFight = Exactness;

TEST_P(ExactnessInAFight, EveryHitIsAKnockAndNoShotDiffers) {
  const std::string& place = places.at(GetParam());
  if (!place.empty()) REQUIRE_DATA();
  Trial trial = fight_in(place, GetParam(), 10);
  trial.duration = 12s;
  expect_exact_fight(run_witnessed(trial));
}

/// TICKBACK_FIGHT_SHOTS says how many shots to play, and TICKBACK_FIGHT_SEED which fight to start from.
TEST(Marathon, EveryShotOfFightAfterFightIsExact) {
  const char* wanted = std::getenv("TICKBACK_FIGHT_SHOTS");
  if (wanted == nullptr && !is_long_run()) return;
  REQUIRE_DATA();
  const char* seed = std::getenv("TICKBACK_FIGHT_SEED");
  std::uint64_t shots = 0;
  std::uint64_t cancelled = 0;
  for (std::size_t variant = seed != nullptr ? std::stoul(seed) : 0;
       shots < (wanted != nullptr ? std::stoul(wanted) : 200'000); ++variant) {
    SCOPED_TRACE(testing::Message() << "fight " << variant);
    // One fight in seven is a full mix of weapons. The rest are small and never stop firing, which gives
    // several times the shots for the same work.
    const bool is_mixed = variant % 7 == 0;
    Trial trial = fight_in(places.at(3 + variant / 6 % 5), variant, is_mixed ? 16 : 8);
    for (Trial::BotConfig& bot : std::span(trial.bot_configs).first(is_mixed ? 0 : 8)) {
      if (bot.weapon != Weapon::laser) bot.weapon = Weapon::lightning;
      bot.sprays = true;
    }
    trial.duration = 120s;
    const WitnessedResults results = run_witnessed(trial);
    expect_exact_fight(results);
    shots += results.shots.shots;
    cancelled += results.shots.cancelled;
    std::cout << "fight " << variant << ": " << shots << " shots so far, and " << cancelled << " cancelled"
              << std::endl;
  }
}

INSTANTIATE_TEST_SUITE_P(Places, Exactness, testing::Range<std::size_t>(0, places.size()));
INSTANTIATE_TEST_SUITE_P(Places, ExactnessInAFight, testing::Range<std::size_t>(3, places.size()));

TEST(Rewinding, AnHonestPlayerIsNotClampedAtTheLowestRates) {
  struct Case {
    double fps;
    tb::Duration ping, max_rewind;
  };
  for (const auto& [fps, ping, max_rewind] :
       {Case{10, 430ms, 500ms}, {30, 80ms, 100ms}, {20, 500ms, 500ms}}) {
    Trial trial = trial_in("", Mode::practice);
    trial.server.tick_rate = 20;
    trial.server.snapshot_rate = 10;
    trial.server.max_rewind = max_rewind;
    trial.duration = 15s;
    add_bots(trial, 4, seat_of(ping, 0ms, 0, fps));
    const TrialResults results = run_witnessed(trial);
    EXPECT_GT(results.shots.shots, 50U);
    expect_no_difference(results);
  }
}

TEST(ArenaStep, PassesTheCheckWhichChangesNothing) {
  for (const Movement movement : {Movement::quake, Movement::doom, Movement::blitz}) {
    Trial trial = trial_on(builtin_map(), {.movement = movement});
    trial.server.tick_rate = 32;
    trial.duration = 15s;
    for (const Weapon weapon : {Weapon::shotgun, Weapon::rail, Weapon::rocket, Weapon::laser})
      trial.bot_configs.push_back({{.fps = 30}, weapon});
    const TrialResults plain = run_trial(trial).value();
    trial.check_steps = true;
    const TrialResults checked = run_trial(trial).value();

    for (const tb::StepFault& fault : checked.steps->faults) ADD_FAILURE() << to_string(fault);
    EXPECT_GE(checked.steps->steps, plain.lab.server.commands.run);
    EXPECT_EQ(checked.lab.server.state_hash, plain.lab.server.state_hash);
    EXPECT_EQ(checked.shots.disagreements, plain.shots.disagreements);
    EXPECT_GT(checked.shots.shots, 0U);
  }
}

RemoteError dead_reckon_in(const std::string& place, Extrapolator extrapolator, tb::Duration duration,
                           double fps = 144) {
  Trial trial = trial_in(place, Mode::practice, extrapolator);
  trial.bot_configs.assign(trial.targets ? 1 : 4, {seat_of(200ms, 0ms, 0, fps), Weapon::rail, true});
  trial.server.snapshot_rate = 20;
  trial.duration = duration;
  return run_trial(trial)->remote_error;
}

TEST(DeadReckoning, DrawsRecordedPeopleNearWhereTheyAre) {
  REQUIRE_DATA();
  EXPECT_LE(dead_reckon_in("motion/duel_a.csv", Extrapolator::physics, 120s).mean, 17);
  EXPECT_LE(dead_reckon_in("motion/duel_arena.csv", Extrapolator::physics, 120s).mean, 22);
  EXPECT_LE(dead_reckon_in("motion/team_4on4.csv", Extrapolator::physics, 120s).mean, 16.5);
}

TEST(DeadReckoning, NeverJumpsSoItsWidestStepShrinksWithTheFrame) {
  REQUIRE_DATA();
  for (std::size_t i = 0; i < 3; ++i) {
    const tb::Duration duration = is_long_run() ? 120s : 15s;
    EXPECT_LT(dead_reckon_in(places.at(i), Extrapolator::physics, duration, 576).widest_step * 3,
              dead_reckon_in(places.at(i), Extrapolator::physics, duration, 144).widest_step);
  }
}

TEST(DeadReckoning, GravityAndCollisionBeatTheStraightLineOnARealMap) {
  REQUIRE_DATA();
  EXPECT_LT(dead_reckon_in("maps/lqdm9.map", Extrapolator::physics, 20s).mean,
            dead_reckon_in("maps/lqdm9.map", Extrapolator::straight, 20s).mean);
}

TEST(Comparison, TheSameMeasureFindsClassicAndNoRewindingWanting) {
  REQUIRE_DATA();
  Trial trial = trial_in("motion/duel_arena.csv", Mode::practice);
  add_bots(trial, 8, tb::Seat::with(100ms, 10ms, 0.2));
  trial.duration = 20s;
  trial.server.snapshot_rate = 20;

  trial.server.rewind = tb::Rewind::classic;
  const tb::ShotTotals classic = run_trial(trial)->shots;
  EXPECT_GT(classic.disagreements, 0U);
  EXPECT_GT(classic.max_view_error, 1);
  trial.server.rewind = tb::Rewind::off;
  EXPECT_GT(run_trial(trial)->shots.disagreements, 5 * classic.disagreements);
}

TEST(Deathmatch, NeitherBulletsNorDeathsPullAPlayerBack) {
  Trial trial = trial_in("", Mode::deathmatch);
  trial.duration = 30s;
  trial.bot_configs.assign(12, {tb::Seat::with(120ms), Weapon::machinegun});
  const TrialResults results = run_trial(trial).value();
  std::uint64_t moved = 0;
  for (const tb::ClientStats& client : results.lab.clients) moved += client.corrections_moved;
  EXPECT_GT(results.deaths, 30U);
  EXPECT_LE(moved, 12U);  // Two for each player in a minute, as from another's lift.
}

TEST(Deathmatch, RapidFireStaysPredictedThroughCorrectionsAtNoPing) {
  Trial trial = trial_in("", Mode::deathmatch);
  trial.server.tick_rate = 30;
  trial.duration = 30s;
  trial.bot_configs.assign(6, {{}, Weapon::lightning});
  const tb::ShotTotals shots = run_witnessed(trial).shots;
  EXPECT_GT(shots.shots, 500U);
  EXPECT_EQ(shots.disagreements + shots.corrected, 0U);
}

TEST(Rockets, AreCapturedOnceOnEachEndAndSomeAreDodged) {
  Trial trial = trial_in("", Mode::practice);
  trial.duration = 40s;
  trial.bot_configs.assign(6, {tb::Seat::with(200ms), Weapon::rocket});
  std::set<std::tuple<tb::ShotRecord::Side, std::uint32_t, std::uint64_t>> records;
  trial.shots = [&](const tb::ShotRecord& one) {
    EXPECT_TRUE(records.emplace(one.side, one.player, one.shot).second);
  };
  const TrialResults results = run_trial(trial).value();
  EXPECT_GT(results.shots.shots, 100U);
  EXPECT_EQ(results.shots.cancelled, 0U);
  EXPECT_GT(results.shots.screen_hits, 20U);
  EXPECT_GT(results.shots.disagreements, 0U);
  EXPECT_LT(results.shots.disagreements, results.shots.shots / 2);
  EXPECT_EQ(results.lab.shots.shots, 0U);  // The promise does not cover them.
}

TEST(Determinism, OneSeedGivesOneHashAndAnotherSeedAnother) {
  Trial trial = trial_in("", Mode::deathmatch);
  trial.duration = 5s;
  add_range_of_bots(trial, 6);
  const std::uint64_t hash = run_trial(trial)->lab.server.state_hash;
  EXPECT_EQ(run_trial(trial)->lab.server.state_hash, hash);
  ++trial.seed;
  EXPECT_NE(run_trial(trial)->lab.server.state_hash, hash);
}

}  // namespace
}  // namespace arena::test
