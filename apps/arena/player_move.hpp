#pragma once

#include "arena/level/level.hpp"
#include "arena/shared/state.hpp"

// One interface to the three movement models.

namespace arena {

/// What a player moves through in one command.
struct MoveContext {
  const Level& level;
  const Tuning& tuning;
  const tb::MovingWorld& world;
  std::span<const tb::Bounds> others;
  tb::Duration dt;
};

/// Runs the level's model for one command. True if Doom's running animation starts.
bool move_player(Player& me, const Input& input, const MoveContext& context);
/// Flies a spectator for one command, through everything.
void fly_spectator(Player& me, const Input& input, const Level& level, float dt);
/// Replaces the velocity, as a knock or a jump pad does.
void set_velocity(Player& player, tb::Vec3 velocity, Movement movement);
/// Puts a player somewhere else at once, facing that way.
void teleport_to(Player& player, const tb::Trigger::Teleport& where, Movement movement);
/// Extrapolates another client's player past a snapshot, for drawing.
void extrapolate(Player& player, float seconds, const Level& level);

/// What pulls at a player whom a jump pad has thrown, in units a second squared.
[[nodiscard]] float gravity_in_flight(const Rules& rules, const Tuning& tuning);

}  // namespace arena
