#pragma once

#include <tickback/math.hpp>

// This game is in metres, with y up and -z ahead. `tb::Angles` is only a pair of numbers until it is given to
// `tb::forward` or its kin, which have z up, so these take their place. Here positive pitch looks up.

namespace tactical {

inline constexpr tb::Vec3 right{1, 0, 0}, up{0, 1, 0}, ahead{0, 0, -1};

[[nodiscard]] inline tb::Vec3 direction_of(tb::Angles aim) {
  return tb::rotate(tb::rotation(up, aim.yaw) * tb::rotation(right, aim.pitch), ahead);
}

[[nodiscard]] inline tb::Angles aim_along(tb::Vec3 direction) {
  return {tb::atan2_degrees(direction.y, tb::length({direction.x, 0, direction.z})),
          tb::atan2_degrees(-direction.x, -direction.z)};
}

}  // namespace tactical
