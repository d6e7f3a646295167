#pragma once

#include <tickback/lab.hpp>
#include <tickback/shots.hpp>
#include <tickback/step_check.hpp>

#include "arena/measure/remote_error.hpp"
#include "arena/measure/sight_meter.hpp"
#include "arena/measure/stuck_detector.hpp"
#include "arena/server/recorded_targets.hpp"
#include "arena/shared/shot_records.hpp"

namespace arena {

class Bot;

/// A match of bots to play in the lab.
struct Trial {
  struct BotConfig {
    tb::Seat seat;
    Weapon weapon = Weapon::machinegun;
    bool dead_reckon = false;
    bool sprays = false;  ///< See `Bot::Config`.
  };

  std::vector<std::uint8_t> level;
  std::optional<RecordedTargets> targets = std::nullopt;
  tb::ServerConfig server = {};
  std::vector<BotConfig> bot_configs = {};
  tb::Duration duration{};
  std::uint64_t seed = 1;
  ShotSink shots = {};      ///< Takes both sides.
  std::string record = {};  ///< Where to write a demo, if anywhere.
  /// Called now and then with how much has been played. Returning false ends it early.
  std::function<bool(tb::Duration)> progress = {};
  /// `level` as it was prepared, with navigation. Without it the map is parsed again.
  std::shared_ptr<const Level> prepared = {};
  bool check_steps = false;
  /// Called after each frame of each bot, so that a test can judge shots by what the frames showed.
  std::function<void(const Bot&, const tb::Client&, const Level&)> frames = {};
  std::function<void(tb::ClientId, tb::Tick)> dead_trigger = {};  ///< As in `Arena::ServerOptions`.
};

struct TrialResults {
  tb::LabResults lab;
  tb::ShotTotals shots;
  RemoteError remote_error;
  std::uint64_t deaths = 0;
  StuckDetector::Counts movement_counts;
  std::optional<SightCounts> sight;  ///< With `cull_hidden`.
  tb::Result<> recording = {};
  std::optional<tb::StepFindings> steps = std::nullopt;  ///< With `check_steps`.
};

/// The weapon of a bot that was given none: each that hits at once, in turn.
[[nodiscard]] constexpr Weapon weapon_for(std::size_t bot) {
  return static_cast<Weapon>(bot % (static_cast<std::size_t>(Weapon::rail) + 1));
}

[[nodiscard]] tb::Result<TrialResults> run_trial(Trial trial);

}  // namespace arena
