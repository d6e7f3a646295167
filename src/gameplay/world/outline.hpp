#pragma once

#include <initializer_list>
#include <vector>

#include "gameplay/world/sectors.hpp"
#include "gameplay/world/vec3d.hpp"

// Convex polygons on a level's floor plan. Each side keeps the plane that cut it, so two neighbours share
// that plane exactly, and no gap is left between their brushes.

namespace tb::wad {

struct Edge {
  world::Vec3d from;
  Plane plane;
};
/// Anticlockwise seen from above. Empty if it has no area.
using Outline = std::vector<Edge>;

[[nodiscard]] inline Plane flipped(const Plane& plane) {
  return {-plane.x, -plane.y, -plane.z, -plane.distance};
}

/// The plane that has the divider's front behind it.
[[nodiscard]] inline Plane front_of(const Divider& divider) {
  return world::plane_through({divider.x, divider.y, 0}, {-divider.dy, divider.dx, 0});
}

[[nodiscard]] Outline outline_through(std::initializer_list<world::Vec3d> corners);
[[nodiscard]] Outline rectangle(double left, double bottom, double right, double top);
[[nodiscard]] Outline part_behind(const Plane& plane, const Outline& outline);

/// An upright prism with a flat top and bottom.
[[nodiscard]] Brush prism(const Outline& outline, float bottom, float top, Material material);

}  // namespace tb::wad
