#pragma once

#include <tickback/quake.hpp>

// How a body's velocity carries it through the world. `dt` is in seconds.

namespace tb::quake {

/// Whether the trace ended on a surface that is level enough to stand on.
[[nodiscard]] inline bool is_floor(const Trace& trace) { return trace.normal.z >= 0.7F; }

/// Moves along the velocity, which turns to follow whatever is in the way.
void slide(Body& body, const Collision& world, float dt);

/// Slides both as it is and lifted by `step_height`, and keeps whichever gets farther.
void step_up(Body& body, const Collision& world, float dt, float step_height);

}  // namespace tb::quake
