#pragma once

#include <tickback/game.hpp>

#include "state.hpp"

namespace tactical {

/// Runs one command: walking, dashing, falling, and the inputs of the animation.
void move(Soldier& me, const tb::Step& step, const tb::Collision& world);

}  // namespace tactical
