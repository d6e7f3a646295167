#pragma once

#include <span>
#include <tickback/map.hpp>

#include "gameplay/world/map_classes.hpp"

namespace tb::world {

/// Fills a map's movers and triggers from its entities, which have these `roles`. Its world must be there
/// already.
[[nodiscard]] Result<> add_movers(Map& map, std::span<const Role> roles, KeyReader& keys);

}  // namespace tb::world
