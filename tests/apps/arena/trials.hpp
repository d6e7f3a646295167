#pragma once

#include "apps/arena/screen_witness.hpp"
#include "support/data.hpp"

namespace arena::test {

using namespace std::chrono_literals;

inline bool is_long_run() { return std::getenv("TICKBACK_LONG") != nullptr; }

inline Trial trial_on(std::string_view map, const Rules& rules) {
  return {pack_level(rules, map, "map").value()};
}

/// `place` is empty for the built-in map, or a map or motion file of the data folder.
inline Trial trial_in(const std::string& place, Mode mode,
                      Extrapolator extrapolator = Extrapolator::physics) {
  const Rules rules{.mode = mode, .extrapolator = extrapolator};
  if (place.empty()) return trial_on(builtin_map(), rules);
  if (place.ends_with(".map")) return trial_on(tb::test::read_file(tb::test::data_path(place)), rules);
  const RecordedTargets targets =
      RecordedTargets::create(tb::files::read_motion(tb::test::data_path(place)).value(), place).value();
  Trial trial = trial_on(targets.open_map(), rules);
  trial.targets = targets;
  return trial;
}

inline void add_bots(Trial& trial, std::size_t count, const tb::Seat& seat) {
  for (std::size_t i = 0; i < count; ++i) trial.bot_configs.push_back({seat, weapon_for(i)});
}

inline void expect_no_difference(const TrialResults& results) {
  const tb::ShotTotals& shots = results.shots;
  EXPECT_EQ(shots.disagreements, 0U);
  EXPECT_EQ(shots.max_view_error, 0);
  EXPECT_EQ(shots.targets_mismatched + shots.corrected + shots.cancelled, 0U);
  EXPECT_EQ(shots.clamped, 0U);

  std::uint64_t sent = 0;
  for (const tb::ClientStats& client : results.lab.clients) {
    EXPECT_EQ(client.corrections, 0U);
    sent += client.commands_sent;
  }
  const tb::ServerStats& server = results.lab.server;
  EXPECT_EQ(server.commands.run, sent);
  EXPECT_EQ(
      server.commands.too_old + server.commands.backdated + server.commands.frozen + server.commands.early,
      0U);
  EXPECT_EQ(server.commands.starved + server.clients_lost + server.values_out_of_range, 0U);
  EXPECT_EQ(server.clients_joined, results.lab.clients.size());
}

/// The library's own capture, which the lab and shot logs use, must say what the witnesses say.
inline void expect_captured_alike(const WitnessedResults& results) {
  const auto counts = [](const tb::ShotTotals& all) {
    return std::tuple(all.shots, all.screen_hits, all.disagreements, all.corrected, all.max_view_error,
                      all.targets_mismatched);
  };
  EXPECT_EQ(counts(results.captured), counts(results.shots));
}

/// Also that the shots were a fair test: neither nearly all hits nor nearly all misses.
inline void expect_exact(const TrialResults& results) {
  const tb::ShotTotals& shots = results.shots;
  EXPECT_GE(shots.screen_hits * 100, shots.shots * 20);
  EXPECT_LE(shots.screen_hits * 100, shots.shots * 80);
  expect_no_difference(results);
}

}  // namespace arena::test
