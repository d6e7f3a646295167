#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"

// The command line, parsed. What was not given is empty, so that a scenario file can supply it.

namespace cli {

struct MatchOptions {
  std::string map, level;
  /// NAME=VALUE for the table of settings, each with the flag that gave it. Later ones win.
  std::vector<std::pair<std::string, std::string>> settings;

  /// All of the below. Call it last: flags are applied in the order added, and `--set` has the last word.
  void add_flags(const Command& command);
  void add_level_flag(const Command& command);
  void add_world_flags(const Command& command);
  void add_set_flag(const Command& command);
  /// A flag that is short for `--set SETTING=VALUE`.
  void add_setting_flag(const Command& command, const Command::Flag& flag, const std::string& setting);
};

struct RunOptions {
  std::optional<double> duration;  ///< Seconds.
  std::optional<std::uint64_t> seed;
  std::string shot_log;

  void add_flags(const Command& command, const std::string& default_duration);
};

struct ClientOptions {
  std::string remote, weapon;
  std::optional<double> fps;
  std::optional<double> ping, jitter;  ///< Milliseconds.
  std::optional<double> loss;          ///< Percent.

  void add_flags(const Command& command);
};

struct LabOptions {
  MatchOptions match;
  RunOptions run;
  ClientOptions client;
  std::string scenario, motion, html, record;
  std::optional<int> players;
};

}  // namespace cli
