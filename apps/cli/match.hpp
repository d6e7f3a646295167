#pragma once

#include <tickback/host.hpp>
#include <tickback/scenario.hpp>

#include "arena/level/level.hpp"
#include "arena/shared/state.hpp"
#include "cli/options.hpp"

namespace cli {

/// Everything that `--set` can set.
struct MatchSettings : tb::HostSettings {
  arena::Rules rules;
  std::string map_rotation;

  /// A dedicated server faces strangers, so it withholds hidden enemies unless it is told not to.
  [[nodiscard]] static MatchSettings for_serving();
  /// Those that a host does not add itself.
  void add_arena_settings(tb::Settings& table);
  /// It points into these settings.
  [[nodiscard]] tb::Settings table();
  [[nodiscard]] tb::Result<> apply(const MatchOptions& options);
};

/// The text of a `.map` or a WAD of one level, and what to call it. No path gives the built-in map.
struct MapText {
  std::string name, text;

  [[nodiscard]] static tb::Result<MapText> read(const MatchOptions& options);
  [[nodiscard]] tb::Result<tb::WadLevel> parse() const { return arena::parse_any_map(text, name); }
  /// Makes the level for a server, and logs what of the map is left out.
  [[nodiscard]] tb::Result<arena::PreparedLevel> prepare(const arena::Rules& rules,
                                                         arena::Navigation navigation) const;
  /// The same, for a server in another process.
  [[nodiscard]] tb::Result<std::vector<std::uint8_t>> pack(const arena::Rules& rules) const;
};

/// A match that is ready to serve.
struct Match {
  MatchSettings settings;
  std::vector<std::uint8_t> level;

  [[nodiscard]] static tb::Result<Match> prepare(const MatchOptions& options, MatchSettings wanted = {});
};

/// How one bot plays, and the link that it plays over.
struct BotSettings {
  tb::Seat seat;
  arena::Weapon weapon = arena::Weapon::machinegun;
  enum class Remote : std::uint8_t { interpolate, dead_reckon } remote = Remote::interpolate;
  tb::PlayerName name{};

  [[nodiscard]] tb::Result<> set(std::string_view setting, std::string_view value);
  [[nodiscard]] tb::Result<> apply(const ClientOptions& options);
};

/// A line for each setting that `--set` takes.
[[nodiscard]] std::string settings_help();

/// Puts `where` before a failure's message.
[[nodiscard]] tb::Result<> from(std::string_view where, tb::Result<> result);

}  // namespace cli
