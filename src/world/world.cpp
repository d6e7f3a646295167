#include <algorithm>
#include <cmath>
#include <tickback/world.hpp>
#include <tuple>

#include "world/bounds.hpp"
#include "world/bvh.hpp"
#include "world/exact.hpp"
#include "world/hull.hpp"

namespace tb {
namespace {

using world::Hull;
using world::Side;

/// Up to this length, looking at all that is around a move is quicker than following it.
constexpr float short_move = 64;

bool stops_rays(Material material) { return material == Material::solid || material == Material::sky; }
bool stops_boxes(Material material) { return stops_rays(material) || material == Material::clip; }

Contents contents_of(Material material) {
  switch (material) {
    case Material::solid:
    case Material::sky: return Contents::solid;
    case Material::water: return Contents::water;
    case Material::slime: return Contents::slime;
    case Material::lava: return Contents::lava;
    case Material::clip: break;
  }
  return Contents::empty;
}

Contents stronger(Contents a, Contents b) {
  return a == Contents::solid || b == Contents::solid ? Contents::solid : std::max(a, b);
}

bool is_finite(Vec3 v) { return std::isfinite(v.x + v.y + v.z); }

/// The best hit so far. Every field takes part in ranking, so the order in which hulls come cannot matter.
struct Hit {
  float entry = 1;
  float fraction = 1;
  Vec3 normal;

  static constexpr float in_solid = -1;

  template <bool Grazes>
  static Hit of(const world::Crossing<Grazes>& crossing) {
    if (crossing.starts_inside()) return {in_solid, 0, {}};
    // Rounding must not turn a hit at the very end of a long move into none.
    return {crossing.entry(), std::min(crossing.fraction(), 0x1.fffffep-1F), crossing.normal()};
  }

  [[nodiscard]] auto by_fraction() const {
    return std::tuple(fraction, entry, -normal.z, normal.x, normal.y);
  }
  [[nodiscard]] auto by_entry() const { return std::tuple(entry, fraction, -normal.z, normal.x, normal.y); }

  [[nodiscard]] Trace trace(Vec3 from, Vec3 to) const {
    if (entry == in_solid) return {0, from, {}, true};
    return {fraction, fraction < 1 ? from + (to - from) * fraction : to, normal, false};
  }
};

std::vector<Side> slanted_sides(const Brush& brush) {
  std::vector<Side> sides;
  const auto add = [&](const Plane& plane) {
    if (world::is_axial(plane)) return;
    sides.push_back({world::rounded(world::normal_of(plane)), static_cast<float>(plane.distance)});
  };
  for (const Brush::Face& face : brush.faces) add(face.plane);
  for (const Plane& bevel : brush.bevels) add(bevel);
  return sides;
}

}  // namespace

struct World::Geometry {
  std::vector<std::vector<Side>> sides;  ///< What the hulls point into.
  std::vector<Hull> hulls;
  world::Bvh bvh{std::span<const Bounds>{}};
  Bounds bounds;
};

World::World(std::span<const Brush> brushes) {
  auto geometry = std::make_shared<Geometry>();
  std::vector<Bounds> boxes;
  geometry->sides.reserve(brushes.size());
  for (const Brush& brush : brushes) {
    if (brush.faces.empty()) continue;
    geometry->hulls.push_back(
        {brush.bounds, brush.material, geometry->sides.emplace_back(slanted_sides(brush))});
    geometry->bounds = boxes.empty() ? brush.bounds : world::merged(geometry->bounds, brush.bounds);
    boxes.push_back(brush.bounds);
  }
  geometry->bvh = world::Bvh(boxes);
  geometry_ = std::move(geometry);
}

Trace World::sweep(Vec3 from, Vec3 to, const Bounds& box) const {
  const Vec3 delta = to - from;
  if (!is_finite(delta)) return {0, from, {}, true};
  Hit best;
  const auto test = [&](std::size_t index) {
    const Hull& hull = geometry_->hulls[index];
    world::Crossing<false> crossing;
    if (!stops_boxes(hull.material) || !crossing.test(hull, from, to, box)) return;
    const Hit hit = Hit::of(crossing);
    if (hit.by_fraction() < best.by_fraction()) best = hit;
  };
  if (dot(delta, delta) <= short_move * short_move) {
    const Bounds path = world::merged({from, from}, {to, to});
    geometry_->bvh.overlapping({path.min + box.min, path.max + box.max}, test);
  } else {
    // A glancing hit far ahead can have the smallest fraction, so no hit cuts this search short.
    geometry_->bvh.along(from, delta, box, 1.F, test);
  }
  return best.trace(from, to);
}

Trace World::ray(Vec3 from, Vec3 to) const {
  if (!is_finite(to - from)) return {0, from, {}, true};
  Hit best;
  geometry_->bvh.along(from, to - from, {}, best.entry, [&](std::size_t index) {
    const Hull& hull = geometry_->hulls[index];
    world::Crossing<true> crossing;
    if (!stops_rays(hull.material) || !crossing.test(hull, from, to, {})) return;
    const Hit hit = Hit::of(crossing);
    if (hit.by_entry() < best.by_entry()) best = hit;
  });
  return best.trace(from, to);
}

Contents World::contents(Vec3 point) const {
  Contents found = Contents::empty;
  geometry_->bvh.overlapping({point, point}, [&](std::size_t index) {
    const Hull& hull = geometry_->hulls[index];
    if (hull.contains(point)) found = stronger(found, contents_of(hull.material));
  });
  return found;
}

Bounds World::bounds() const { return geometry_->bounds; }

}  // namespace tb
