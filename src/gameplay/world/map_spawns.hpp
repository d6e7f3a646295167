#pragma once

#include <tickback/map.hpp>

#include "gameplay/world/map_keys.hpp"

namespace tb::world {

/// Fills a map's spawns from its entities. Its world and its triggers must be there already.
void add_spawns(Map& map, KeyReader& keys);

}  // namespace tb::world
