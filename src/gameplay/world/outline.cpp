#include "gameplay/world/outline.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "gameplay/world/bounds.hpp"

namespace tb::wad {

using world::Vec3d;

Outline outline_through(std::initializer_list<Vec3d> corners) {
  Outline outline;
  Vec3d from = *(corners.end() - 1);
  for (const Vec3d to : corners) {
    outline.push_back({from, world::plane_through(from, {to.y - from.y, from.x - to.x, 0})});
    from = to;
  }
  return outline;
}

Outline rectangle(double left, double bottom, double right, double top) {
  return outline_through({{left, bottom, 0}, {right, bottom, 0}, {right, top, 0}, {left, top, 0}});
}

Outline part_behind(const Plane& plane, const Outline& outline) {
  // Nearer than this, a corner is on the plane.
  constexpr double tolerance = 1e-7;
  const auto height = [&](const Edge& edge) {
    const double above = world::height_above(plane, edge.from);
    return std::abs(above) < tolerance ? 0 : above;
  };
  Outline kept;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Edge& edge = outline[i];
    const Edge& next = outline[(i + 1) % outline.size()];
    const double a = height(edge);
    const double b = height(next);
    if (a <= 0) kept.push_back({edge.from, a == 0 && b > 0 ? plane : edge.plane});
    if (a * b < 0)
      kept.push_back({edge.from + (next.from - edge.from) * (a / (a - b)), a < 0 ? plane : edge.plane});
  }
  if (kept.size() < 3) kept.clear();
  return kept;
}

// An upright prism needs no bevels: its bounds and its own faces are all that a box can meet.
Brush prism(const Outline& outline, float bottom, float top, Material material) {
  Brush brush{material, world::no_bounds, {}, {}};
  brush.faces.reserve(outline.size() + 2);
  Brush::Face lid{{0, 0, 1, top}, {}};
  Brush::Face base{{0, 0, -1, -bottom}, {}};
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Vec3 a = world::rounded(outline[i].from);
    const Vec3 b = world::rounded(outline[(i + 1) % outline.size()].from);
    const Vec3 low{a.x, a.y, bottom};
    const Vec3 high{a.x, a.y, top};
    brush.faces.push_back({outline[i].plane, {low, {b.x, b.y, bottom}, {b.x, b.y, top}, high}});
    brush.bounds = world::merged(brush.bounds, {low, high});
    lid.corners.push_back(high);
    base.corners.push_back(low);
  }
  std::ranges::reverse(base.corners);
  brush.faces.push_back(std::move(lid));
  brush.faces.push_back(std::move(base));
  return brush;
}

}  // namespace tb::wad
