#include <iostream>
#include <tickback/gltf.hpp>
#include <tickback/wad.hpp>

#include "apps/arena/trials.hpp"
#include "support/maps.hpp"
#include "support/meshes.hpp"

// Each movement model, on each kind of map, among doors, lifts, teleporters and jump pads.

namespace arena::test {
namespace {

constexpr std::array models{Movement::quake, Movement::doom, Movement::blitz};

std::string freedm() { return tb::test::read_file(TICKBACK_WAD_DIR "/freedm.wad"); }

TEST(Worlds, EachModelIsPredictedExactlyWhileRidingAndTeleporting) {
  for (const Movement model : models) {
    Trial trial = trial_on(builtin_map(), {.mode = Mode::practice, .movement = model});
    add_bots(trial, 8, tb::Seat::with(200ms, 10ms, 0.1));
    trial.duration = is_long_run() ? 300s : 30s;
    trial.server.tick_rate = model == Movement::doom ? 35 : 64;
    const TrialResults results = run_witnessed(trial);
    expect_exact(results);
    EXPECT_GT(results.movement_counts.rides, 0U);
    EXPECT_GT(results.movement_counts.teleports, 0U);
    EXPECT_GT(results.movement_counts.throws, 0U);
  }
}

TEST(Worlds, ALoneDeathmatchPlayerWhoSetsOffDoorsAndLiftsIsNeverCorrected) {
  for (const Movement model : models) {
    Trial trial = trial_on(builtin_map(), {.movement = model});
    add_bots(trial, 1, tb::Seat::with(200ms, 30ms, 0.1));
    trial.duration = 200s;
    trial.server.tick_rate = 64;
    const TrialResults results = run_witnessed(trial);
    EXPECT_EQ(results.lab.clients[0].corrections, 0U);
    EXPECT_GT(results.movement_counts.rides, 0U);
  }
}

void expect_playable(const std::string& name, std::string_view map, Movement model, Mode mode) {
  SCOPED_TRACE(testing::Message() << name << ", model " << static_cast<int>(model) << ", mode "
                                  << static_cast<int>(mode));
  Trial trial = trial_on(map, {.mode = mode, .movement = model});
  tb::Seat seat = tb::Seat::with(200ms, 10ms, 0.1);
  seat.fps = 60;
  add_bots(trial, is_long_run() ? 8 : 4, seat);
  trial.duration = is_long_run() ? 60s : 15s;
  trial.server.tick_rate = 64;
  const TrialResults results = run_witnessed(trial);
  EXPECT_EQ(results.movement_counts.stuck, 0U);
  EXPECT_EQ(results.movement_counts.fell_out, 0U);
  if (mode == Mode::practice) expect_no_difference(results);
}

/// A long run plays every model under both rules; a short one, the next pair in turn.
void play_in_turn(const std::string& name, std::string_view map, std::size_t turn) {
  for (std::size_t pair = 0; pair < 6; ++pair) {
    if (!is_long_run() && pair != turn % 6) continue;
    expect_playable(name, map, models.at(pair % 3), pair % 2 == 0 ? Mode::practice : Mode::deathmatch);
  }
}

TEST(Worlds, BotsPlayTheRealMapsWithoutLeavingOrSticking) {
  REQUIRE_DATA();
  std::size_t turn = 1;
  for (const std::string name : {"lqdm1", "lqdm9", "lqdm11", "lqdm14_a1"}) {
    play_in_turn(name, tb::test::read_file(tb::test::data_path("maps/" + name + ".map")), turn++);
  }
}

TEST(Worlds, BotsPlayExportsOfTheRealMaps) {
  REQUIRE_DATA();
  std::size_t turn = 0;
  for (const std::string name : tb::test::real_maps)
    play_in_turn(name, tb::to_glb(tb::test::real_map(name)), turn++);
}

TEST(Worlds, BotsPlayRoughTerrain) {
  const std::string terrain = tb::to_glb(tb::test::rough_terrain(is_long_run() ? 708 : 64));
  for (std::size_t turn = 0; turn < (is_long_run() ? 1 : 3); ++turn) play_in_turn("terrain", terrain, turn);
}

TEST(Worlds, BotsPlayFreeDmWithoutLeavingOrSticking) {
  const std::string wad = freedm();
  SKIP_UNLESS(!wad.empty(), "TICKBACK_WAD_DIR lacks freedm.wad");
  const std::vector<std::string> names = tb::wad_level_names(wad, "freedm.wad").value();
  ASSERT_EQ(names.size(), 32U);
  for (std::size_t i = 0; i < names.size(); i += is_long_run() ? 1 : 5) {
    play_in_turn(names[i], tb::extract_wad_level(wad, names[i], "freedm.wad").value(), i);
  }
}

}  // namespace
}  // namespace arena::test
