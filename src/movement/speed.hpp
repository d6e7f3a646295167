#pragma once

#include <tickback/math.hpp>

// How speed is gained and lost.

namespace tb::quake {

/// Adds up to `gain` along the unit vector `direction`, while the speed in that direction is below `cap`.
/// Speed in other directions does not count, which is what lets a strafing player outrun the cap.
[[nodiscard]] inline Vec3 accelerate(Vec3 velocity, Vec3 direction, float gain, float cap) {
  const float room = cap - dot(velocity, direction);
  return room > 0 ? velocity + direction * (gain < room ? gain : room) : velocity;
}

/// Takes `share` of the speed away, or of `stop_speed` if that is more, so that a slow body comes to rest.
[[nodiscard]] inline Vec3 apply_friction(Vec3 velocity, float share, float stop_speed) {
  const float speed = length(velocity);
  if (speed < 1) return {0, 0, velocity.z};
  const float loss = share * (speed > stop_speed ? speed : stop_speed);
  return loss < speed ? velocity * ((speed - loss) / speed) : Vec3{};
}

}  // namespace tb::quake
