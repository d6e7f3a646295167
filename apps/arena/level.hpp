#pragma once

#include <memory>
#include <tickback/datagram.hpp>
#include <tickback/map.hpp>
#include <tickback/quake.hpp>
#include <tickback/settings.hpp>

namespace arena {

class NavGraph;

enum class Mode : std::uint8_t {
  deathmatch,
  practice,  ///< No outside force: shots register, but neither hurt nor push.
};

enum class Movement : std::uint8_t { quake };

/// The settings that a step depends on, which therefore travel with the map.
struct Rules {
  Mode mode = Mode::deathmatch;
  Movement movement = Movement::quake;
  tb::quake::Settings physics;

  void add_to(tb::Settings& settings);
};

/// The text of the map that is built in.
[[nodiscard]] std::string_view builtin_map();

/// Makes the blob that a server gives its clients. Fails if the map is bad or has no spawn.
[[nodiscard]] tb::Result<std::vector<std::uint8_t>> pack_level(Rules rules, std::string_view map_text,
                                                               std::string_view map_name);

struct Level {
  Rules rules;
  tb::Map map;
  std::shared_ptr<const NavGraph> navigation;  ///< Null unless it was asked for.
};

/// Unpacks levels, and keeps the last, so that all the bots of a process share one copy.
class LevelCache {
 public:
  enum class Navigation : std::uint8_t { without, with };

  explicit LevelCache(Navigation navigation) : navigation_(navigation) {}

  [[nodiscard]] tb::Result<std::shared_ptr<const Level>> unpack(tb::Bytes blob);

 private:
  Navigation navigation_;
  std::vector<std::uint8_t> blob_;
  std::shared_ptr<const Level> level_;
};

}  // namespace arena
