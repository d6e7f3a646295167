#include "gameplay/world/solids.hpp"

#include <algorithm>
#include <cmath>

#include "gameplay/world/bounds.hpp"
#include "gameplay/world/vec3d.hpp"

namespace tb::world {
namespace {

/// A point on a face belongs to just one of two brushes that meet there, so a seam is never empty.
bool contains(const Box& bounds, std::span<const Sides> slanted, Floats point) {
  const auto are_behind = [&](const Sides& sides) {
    return bits_of(sides.dot(point) <= sides.distance) == 0xF;
  };
  return bits_of((point >= bounds.min) & (point < bounds.max)) == 0xF &&
         std::all_of(slanted.begin(), slanted.end(), are_behind);
}

}  // namespace

Solids::Solids(std::span<const Brush> brushes, BoxIndex::Grid grid) {
  std::vector<Bounds> boxes;
  for (const Brush& brush : brushes) {
    if (brush.faces.empty()) continue;
    add_hull(brush);
    bounds_ = boxes.empty() ? brush.bounds : merged(bounds_, brush.bounds);
    boxes.push_back(brush.bounds);
  }
  index_ = BoxIndex(boxes, grid);
}

void Solids::add_hull(const Brush& brush) {
  Hull hull{.bounds = Box::of(brush.bounds),
            .first_sides = static_cast<std::uint32_t>(sides_.size()),
            .material = brush.material};
  std::size_t count = 0;
  const auto add = [&](const Plane& plane) {
    if (is_axial(plane)) return;
    const std::size_t lane = count++ % 4;
    Sides& sides = lane == 0 ? sides_.emplace_back() : sides_.back();
    sides.x.set(lane, static_cast<float>(plane.x));
    sides.y.set(lane, static_cast<float>(plane.y));
    sides.z.set(lane, static_cast<float>(plane.z));
    sides.distance.set(lane, static_cast<float>(plane.distance));
  };
  for (const Brush::Face& face : brush.faces) add(face.plane);
  hull.slanted_faces = static_cast<std::uint16_t>(count);
  for (const Plane& bevel : brush.bevels) add(bevel);
  hull.sides_count = static_cast<std::uint32_t>(sides_.size()) - hull.first_sides;
  hulls_.push_back(hull);
}

Trace Solids::sweep(Vec3 from, Vec3 to, const Bounds& box) const {
  if (!is_finite(to - from)) return {0, from, {}, true};
  const Path path(from, to, box);
  Hit best;
  // A glancing hit far ahead can have the smallest fraction, so only a start in solid cuts the search short.
  index_.near(path, [&](std::size_t index) TB_WORLD_INLINE {
    const Hull& hull = hulls_[index];
    Crossing<false> crossing;
    if (!stops_boxes(hull.material) || !crossing.test(path, hull.bounds, slanted(hull))) return true;
    const Hit hit = Hit::of(crossing);
    if (hit.by_fraction() < best.by_fraction()) best = hit;
    return !crossing.starts_inside();
  });
  return best.trace(from, to);
}

Trace Solids::ray(Vec3 from, Vec3 to) const {
  if (!is_finite(to - from)) return {0, from, {}, true};
  const Path path(from, to, {});
  Hit best;
  index_.tree().along(path, best.entry, [&](std::size_t index) {
    const Hull& hull = hulls_[index];
    Crossing<true> crossing;
    if (!stops_rays(hull.material) || !crossing.test(path, hull.bounds, slanted(hull))) return;
    const Hit hit = Hit::of(crossing);
    if (hit.by_entry() < best.by_entry()) best = hit;
  });
  return best.trace(from, to);
}

Contents Solids::contents(Vec3 point) const {
  const Path path(point, point, {});
  Contents found = Contents::empty;
  index_.near(path, [&](std::size_t index) {
    const Hull& hull = hulls_[index];
    if (contains(hull.bounds, slanted(hull), path.from)) found = stronger(found, contents_of(hull.material));
    return true;
  });
  return found;
}

}  // namespace tb::world
