#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <string>
#include <tickback/world.hpp>
#include <tuple>
#include <utility>

#include "gameplay/world/bounds.hpp"
#include "gameplay/world/polytope.hpp"

namespace tb {
namespace {

using world::Polygon;
using world::tolerance;
using world::Vec3d;

/// Shorter edges and thinner brushes are noise from the editor.
constexpr double smallest_feature = 1e-3;

/// Rounds off the error of clipping, so that brushes which meet in the editor meet here too.
Vec3d snapped(Vec3d point) {
  constexpr double steps = 1 << 20;
  return Vec3d{std::round(point.x * steps), std::round(point.y * steps), std::round(point.z * steps)} / steps;
}

Polygon face_on(const Plane& plane, std::span<const Plane> planes) {
  Polygon polygon = world::cover(plane);
  for (const Plane& other : planes) keep_behind(other, polygon);
  if (polygon.size() < 3) return {};
  for (Vec3d& corner : polygon) corner = snapped(corner);
  return polygon;
}

bool has_volume(const Brush& brush, const Polygon& corners) {
  const auto has_depth = [&](const Brush::Face& face) {
    return std::any_of(corners.begin(), corners.end(), [&](Vec3d corner) {
      return world::height_above(face.plane, corner) < -smallest_feature;
    });
  };
  return brush.faces.size() >= 4 && std::all_of(brush.faces.begin(), brush.faces.end(), has_depth);
}

/// The convex outline of the corners' shadow along `axis`, anticlockwise about it (Andrew's monotone chain).
Polygon outline(Polygon corners, Vec3d axis) {
  for (Vec3d& corner : corners) corner = corner - axis * dot(corner, axis);
  std::sort(corners.begin(), corners.end(),
            [](Vec3d a, Vec3d b) { return std::tie(a.x, a.y, a.z) < std::tie(b.x, b.y, b.z); });
  Polygon chain;
  for (int half = 0; half < 2; ++half) {
    const std::size_t start = chain.size();
    for (const Vec3d corner : corners) {
      while (chain.size() >= start + 2 &&
             dot(cross(chain.back() - chain[chain.size() - 2], corner - chain.back()), axis) <= 0) {
        chain.pop_back();
      }
      chain.push_back(corner);
    }
    chain.pop_back();
    std::reverse(corners.begin(), corners.end());
  }
  return chain;
}

bool is_covered(const Plane& bevel, const Brush& brush) {
  const auto is_parallel = [&](const Brush::Face& face) {
    return dot(world::normal_of(face.plane), world::normal_of(bevel)) > 1 - 1e-11;
  };
  return world::is_axial(bevel) || std::any_of(brush.faces.begin(), brush.faces.end(), is_parallel);
}

/// The planes along edge x axis that touch the brush are just the sides of its three shadows.
void add_bevels(Brush& brush, const Polygon& corners) {
  for (const Vec3d axis : {Vec3d{1, 0, 0}, Vec3d{0, 1, 0}, Vec3d{0, 0, 1}}) {
    const Polygon shadow = outline(corners, axis);
    for (std::size_t i = 0; i < shadow.size(); ++i) {
      const Vec3d edge = shadow[(i + 1) % shadow.size()] - shadow[i];
      if (length(edge) < smallest_feature) continue;
      const Plane bevel = world::plane_through(shadow[i], cross(edge, axis));
      if (!is_covered(bevel, brush)) brush.bevels.push_back(bevel);
    }
  }
}

bool is_sound(const Plane& plane) {
  return std::abs(length(world::normal_of(plane)) - 1) < 1e-12 && std::abs(plane.distance) < 1e9;
}

}  // namespace

Result<Brush> make_brush(std::span<const Plane> planes, Material material) {
  if (planes.size() < 4 || planes.size() > Brush::max_faces) {
    return fail("a brush needs 4 to " + std::to_string(Brush::max_faces) + " faces, and this has " +
                std::to_string(planes.size()));
  }
  if (!std::all_of(planes.begin(), planes.end(), is_sound)) {
    return fail("a plane needs a unit normal and a finite distance");
  }
  Brush brush{material, world::no_bounds, {}, {}};
  Polygon corners;
  for (const Plane& plane : planes) {
    const Polygon polygon = face_on(plane, planes);
    if (polygon.empty()) continue;
    if (!std::all_of(polygon.begin(), polygon.end(), world::is_within_limits)) {
      return fail("the brush is open on one side, or reaches beyond 65536 units from the origin");
    }
    Brush::Face& face = brush.faces.emplace_back(Brush::Face{plane, std::vector<Vec3>(polygon.size())});
    std::transform(polygon.begin(), polygon.end(), face.corners.begin(), world::rounded);
    for (const Vec3 corner : face.corners) brush.bounds = world::merged(brush.bounds, {corner, corner});
    corners.insert(corners.end(), polygon.begin(), polygon.end());
  }
  if (!has_volume(brush, corners)) return Brush{material, {}, {}, {}};
  add_bevels(brush, corners);
  return brush;
}

Brush box_brush(const Bounds& box, Material material) {
  const std::array<Plane, 6> planes{{{1, 0, 0, box.max.x},
                                     {-1, 0, 0, -box.min.x},
                                     {0, 1, 0, box.max.y},
                                     {0, -1, 0, -box.min.y},
                                     {0, 0, 1, box.max.z},
                                     {0, 0, -1, -box.min.z}}};
  Result<Brush> brush = make_brush(planes, material);
  assert(brush && "the box must be within Brush::max_coordinate");
  return std::move(*brush);
}

}  // namespace tb
