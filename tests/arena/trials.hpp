#pragma once

#include "arena/level.hpp"
#include "arena/trial.hpp"
#include "support/data.hpp"

namespace arena::test {

using namespace std::chrono_literals;

/// `place` is empty for the built-in map, or a map or motion file of the data folder.
inline Trial trial_in(const std::string& place, Mode mode) {
  Trial trial;
  std::string map(builtin_map());
  if (place.ends_with(".csv")) {
    trial.targets =
        RecordedTargets::create(tb::files::read_motion(tb::test::data_path(place)).value(), place).value();
    map = trial.targets->open_map();
  } else if (!place.empty()) {
    map = tb::test::read_file(tb::test::data_path(place));
  }
  trial.level = pack_level({.mode = mode, .physics = {}}, map, place).value();
  return trial;
}

inline void add_bots(Trial& trial, std::size_t count, const tb::Seat& seat) {
  for (std::size_t i = 0; i < count; ++i) trial.entrants.push_back({seat, weapon_for(i)});
}

}  // namespace arena::test
