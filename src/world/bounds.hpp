#pragma once

#include <algorithm>
#include <limits>
#include <tickback/math.hpp>

namespace tb::world {

inline constexpr float infinity = std::numeric_limits<float>::infinity();
/// Holds nothing, so merging with it changes nothing.
inline constexpr Bounds no_bounds{{infinity, infinity, infinity}, {-infinity, -infinity, -infinity}};

[[nodiscard]] inline Bounds merged(const Bounds& a, const Bounds& b) {
  return {{std::min(a.min.x, b.min.x), std::min(a.min.y, b.min.y), std::min(a.min.z, b.min.z)},
          {std::max(a.max.x, b.max.x), std::max(a.max.y, b.max.y), std::max(a.max.z, b.max.z)}};
}

}  // namespace tb::world
