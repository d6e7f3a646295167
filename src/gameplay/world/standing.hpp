#pragma once

#include <optional>
#include <tickback/map.hpp>
#include <vector>

// Where a player can stand, in a level of any format.

namespace tb::world {

/// `origin` if a standing player fits there, or else the nearest origin within 16 units up and 4 aside where
/// one does. Games differ a little in the size of a player, and in how far they lift one from a spawn.
[[nodiscard]] std::optional<Vec3> room_near(Vec3 origin, const World& world);

/// Gives a level that has only teams' spawns those of both teams for anyone.
void use_team_spawns_if_alone(Map& map);

/// Spawns for a level that has none: up to 16 places, well apart, on floors that are dry and do no harm.
/// Those under the level's entities come first, since a level's outside has floors too.
[[nodiscard]] std::vector<Spawn> places_to_stand(const Map& map);

}  // namespace tb::world
