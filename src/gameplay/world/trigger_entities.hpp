#pragma once

#include <optional>
#include <tickback/map.hpp>

#include "gameplay/world/mover_entities.hpp"

namespace tb::world {

/// The trigger that pushes, hurts or teleports a player who touches `volume`, as `entity` says. That is the
/// trigger's own entity, or one that it targets. Nothing if the entity does none of those.
[[nodiscard]] std::optional<Trigger> effect_of(const MapEntity& entity, const Bounds& volume,
                                               const NamedEntities& named, const World& world,
                                               KeyReader& keys);

}  // namespace tb::world
