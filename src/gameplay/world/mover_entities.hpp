#pragma once

#include <map>
#include <string>
#include <tickback/map.hpp>

#include "gameplay/world/map_keys.hpp"

// The mover that one entity describes.

namespace tb::world {

/// By `targetname`, in lower case. Quake 2 and 3 ignore its case, and it may be the name of a key.
using NamedEntities = std::multimap<std::string, const MapEntity*>;

[[nodiscard]] Bounds bounds_of(const std::vector<Brush>& brushes);

/// The first entity that its `target` names, if that has an origin; otherwise null.
[[nodiscard]] const MapEntity* target_of(const MapEntity& entity, const NamedEntities& named);

/// The entity's role is that of a mover.
[[nodiscard]] Mover mover_of(const MapEntity& entity, const NamedEntities& named, KeyReader& keys);

}  // namespace tb::world
