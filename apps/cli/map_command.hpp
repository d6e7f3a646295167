#pragma once

#include <cstddef>
#include <string>
#include <tickback/map.hpp>
#include <vector>

namespace cli {

struct MapReport {
  std::size_t spawns = 0;
  std::size_t spawns_blocked = 0;  ///< A standing player would be stuck in solid there.
  std::size_t brushes = 0;         ///< Of all entities, solid or not.
  std::size_t triangles = 0;
  std::size_t entities = 0;
  std::vector<std::string> warnings;  ///< The map's own, then one for each spawn that is unfit.
};

/// `tickback map`: whether a map is fit to play on.
[[nodiscard]] MapReport check_map(const tb::Map& map);

}  // namespace cli
