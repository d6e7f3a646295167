#pragma once

#include <span>
#include <tickback/game.hpp>
#include <tickback/map.hpp>
#include <tickback/random.hpp>

#include "arena/shared/state.hpp"

namespace arena {

/// Whether a living player other than `player` is in the way of one who would stand at `origin`.
[[nodiscard]] bool is_occupied(tb::Server& server, tb::Vec3 origin, const Player& player);

/// Draws two spawns for `player`, and returns the one further from the others. It draws among the free
/// spawns, failing that among those that are only some dead player's `next_spawn`, and failing that among
/// all.
[[nodiscard]] const tb::Spawn& choose_spawn(tb::Server& server, std::span<const tb::Spawn> spawns,
                                            const Player& player, tb::Random& random);

}  // namespace arena
