#include "cli/options.hpp"

namespace cli {

void MatchOptions::add_setting_flag(const Command& command, const Command::Flag& flag,
                                    const std::string& setting) {
  command.text(flag, [this, flag = flag.name, setting](const std::string& value) {
    settings.emplace_back(flag, setting + "=" + value);
  });
}

void MatchOptions::add_level_flag(const Command& command) {
  command.text({"--level", "NAME", "In a WAD; by default its first"}, level);
}

void MatchOptions::add_world_flags(const Command& command) {
  command.text({"--map", "FILE", "A .map or a WAD; by default the built-in arena"}, map);
  add_level_flag(command);
  add_setting_flag(command, {"--movement", "quake|doom|blitz", "How players move"}, "movement");
}

void MatchOptions::add_set_flag(const Command& command) {
  command.assignments(
      {"--set", "NAME=VALUE", "Any of `tickback settings`; may be repeated, and wins over other flags"},
      [this](const std::string& assignment) { settings.emplace_back("--set", assignment); });
}

void MatchOptions::add_flags(const Command& command) {
  add_world_flags(command);
  add_setting_flag(command, {"--rules", "deathmatch|practice", "In practice, shots neither hurt nor push"},
                   "rules");
  add_setting_flag(command, {"--tick-rate", "HZ", "From 20 to 256; by default 128"}, "tick_rate");
  add_setting_flag(command, {"--snapshot-rate", "HZ", "From 10 to the tick rate, the default"},
                   "snapshot_rate");
  add_setting_flag(command, {"--rewind", "exact|classic|off", "What shots are tested against"}, "rewind");
  add_set_flag(command);
}

void RunOptions::add_flags(const Command& command, const std::string& default_duration) {
  command.number({"--duration", "SECONDS", "How long to run; by default " + default_duration}, {0.001, 1e7},
                 duration);
  command.number({"--seed", "N", "Seeds bots, spawns and links; never a real connection's keys"}, {0, 1.8e19},
                 seed);
  command.text({"--shot-log", "FILE", "Writes each ray as a line of JSON"}, shot_log);
}

void ClientOptions::add_flags(const Command& command) {
  command.text({"--weapon", "rail|machinegun|shotgun|lightning|rocket|grenade|laser",
                "By default the bots take the first four in turn"},
               weapon);
  command.text({"--remote", "interpolate|dead-reckon", "How other players are drawn"}, remote);
  command.number({"--fps", "N", "Frames a second; by default 144"}, {1, 1000}, fps);
  command.number({"--ping", "MS", "The simulated round trip"}, {0, 10'000}, ping);
  command.number({"--jitter", "MS", "Plus or minus, each way"}, {0, 5000}, jitter);
  command.number({"--loss", "PERCENT", "Each way"}, {0, 100}, loss);
}

}  // namespace cli
