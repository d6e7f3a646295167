#pragma once

#include "state.hpp"

// Stands in for an animation system. A pose is a function of a Soldier and of nothing else: no clock, and no
// memory of the last frame. So the server, given the shooter's view, gets the bones that the shooter drew.

namespace tactical {

[[nodiscard]] tb::Vec3 eye_of(const Soldier& soldier);
void add_hitboxes(const Soldier& soldier, tb::Hitboxes& out);

}  // namespace tactical
