#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <tickback/world.hpp>
#include <tuple>

// Exact tests against one brush.

namespace tb::world {

/// How far off a surface a blocked trace ends.
inline constexpr float skin = 1.F / 32;

struct Side {
  Vec3 normal;
  float distance;
};

/// A brush as traces need it: its bounds, less what its slanted faces and bevels cut off.
struct Hull {
  Bounds bounds;
  Material material;
  std::span<const Side> slanted;

  /// A point on a face belongs to just one of two brushes that meet there, so a seam is never empty.
  [[nodiscard]] bool contains(Vec3 point) const {
    const auto is_behind = [&](const Side& side) { return dot(side.normal, point) <= side.distance; };
    return point.x >= bounds.min.x && point.x < bounds.max.x && point.y >= bounds.min.y &&
           point.y < bounds.max.y && point.z >= bounds.min.z && point.z < bounds.max.z &&
           std::all_of(slanted.begin(), slanted.end(), is_behind);
  }
};

/// A move, narrowed down to the part that is within one hull grown by the moving box.
///
/// With `Grazes`, running in the plane of a face or through an edge counts as a hit. A ray needs that, or it
/// would slip through the seam between two brushes.
template <bool Grazes>
class Crossing {
 public:
  /// Returns whether the move starts in the hull or enters it. Call it once.
  bool test(const Hull& hull, Vec3 from, Vec3 to, const Bounds& box) {
    const Vec3 min = hull.bounds.min - box.max;
    const Vec3 max = hull.bounds.max - box.min;
    if (!(cut(from.z - max.z, to.z - max.z, {0, 0, 1}) && cut(min.z - from.z, min.z - to.z, {0, 0, -1}) &&
          cut(from.x - max.x, to.x - max.x, {1, 0, 0}) && cut(min.x - from.x, min.x - to.x, {-1, 0, 0}) &&
          cut(from.y - max.y, to.y - max.y, {0, 1, 0}) && cut(min.y - from.y, min.y - to.y, {0, -1, 0}))) {
      return false;
    }
    for (const Side& side : hull.slanted) {
      const Vec3 n = side.normal;
      const float nearest_corner = std::min(n.x * box.min.x, n.x * box.max.x) +
                                   std::min(n.y * box.min.y, n.y * box.max.y) +
                                   std::min(n.z * box.min.z, n.z * box.max.z);
      const float distance = side.distance - nearest_corner;
      if (!cut(dot(n, from) - distance, dot(n, to) - distance, n)) return false;
    }
    if (starts_inside()) return !on_a_face_;
    return Grazes ? entry_ <= exit_ : entry_ < exit_;
  }

  [[nodiscard]] bool starts_inside() const { return entry_ < 0; }
  /// The share of the move at which it touches the hull.
  [[nodiscard]] float entry() const { return entry_; }
  /// The share at which it is still `skin` off that surface.
  [[nodiscard]] float fraction() const { return std::max(0.F, (start_ - skin) / (start_ - end_)); }
  [[nodiscard]] Vec3 normal() const { return normal_; }

 private:
  /// Takes the heights of the move's ends above a plane. Returns false if none of the move is behind it.
  bool cut(float start, float end, Vec3 normal) {
    if (start < 0) {
      if (end > 0) exit_ = std::min(exit_, start / (start - end));
      return true;
    }
    if (end >= 0) {
      on_a_face_ = Grazes && start == 0 && end == 0;
      return on_a_face_;
    }
    const float entry = start / (start - end);
    if (entry > entry_) {
      entry_ = entry;
      start_ = start;
      end_ = end;
      normal_ = normal;
    }
    return true;
  }

  float entry_ = -1, exit_ = 2;
  float start_ = 0, end_ = 0;
  Vec3 normal_;
  bool on_a_face_ = false;
};

/// The trace that gets less far. Ties are settled by the normal, so the order of the two cannot matter.
[[nodiscard]] inline Trace shorter(const Trace& a, const Trace& b) {
  const auto rank = [](const Trace& t) {
    return std::tuple(!t.started_solid, t.fraction, -t.normal.z, t.normal.x, t.normal.y);
  };
  return rank(b) < rank(a) ? b : a;
}

}  // namespace tb::world
