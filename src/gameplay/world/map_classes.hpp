#pragma once

#include <cstdint>
#include <tickback/map.hpp>
#include <vector>

#include "gameplay/world/map_keys.hpp"

namespace tb::world {

/// What an entity's brushes become.
enum class Role : std::uint8_t {
  world,  ///< Part of the world, as their textures say.
  wall,   ///< The same, except that in some games they cannot be liquids.
  water,  ///< This and the next three: part of the world, and of that material whatever their textures.
  slime,
  lava,
  ladder,
  mover,
  trigger,
  none,  ///< Nothing that a player or a shot meets.
};

/// Also warns of what the entity would do in its own game, but does not do here.
[[nodiscard]] Role role_of(const MapEntity& entity, KeyReader& keys);

/// Sets `is_left_out` on the entities that are not in a deathmatch, or are in a layer that the editor omits.
void mark_left_out(std::vector<EntitySource>& entities, KeyReader& keys);

}  // namespace tb::world
