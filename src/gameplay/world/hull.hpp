#pragma once

#include <algorithm>
#include <cmath>
#include <span>
#include <tickback/world.hpp>
#include <tuple>

#include "gameplay/world/lanes.hpp"

// Exact tests against one brush.

namespace tb::world {

/// How far off a surface a blocked trace ends.
inline constexpr float skin = 1.F / 32;

[[nodiscard]] inline bool stops_rays(Material material) {
  return material == Material::solid || material == Material::sky;
}
[[nodiscard]] inline bool stops_boxes(Material material) {
  return stops_rays(material) || material == Material::clip;
}

[[nodiscard]] inline Contents contents_of(Material material) {
  switch (material) {
    case Material::solid:
    case Material::sky: return Contents::solid;
    case Material::water: return Contents::water;
    case Material::slime: return Contents::slime;
    case Material::lava: return Contents::lava;
    case Material::clip:
    case Material::ladder: break;
  }
  return Contents::empty;
}

[[nodiscard]] inline Contents stronger(Contents a, Contents b) {
  return a == Contents::solid || b == Contents::solid ? Contents::solid : std::max(a, b);
}

[[nodiscard]] inline bool is_finite(Vec3 v) { return std::isfinite(v.x + v.y + v.z); }

/// Four planes. Nothing is ever in front of an unused one.
struct alignas(64) Sides {
  Floats x{}, y{}, z{}, distance = 1;

  [[nodiscard]] Floats dot(Floats point) const { return x * point[0] + y * point[1] + z * point[2]; }
};

/// A brush as traces need it: its bounds, less what its slanted faces and bevels cut off.
struct Hull {
  Box bounds;
  std::uint32_t first_sides = 0, sides_count = 0;
  std::uint16_t slanted_faces = 0;  ///< They come before the bevels.
  Material material = Material::solid;
};

/// A move, narrowed down to the part that is within one hull grown by the moving box.
///
/// With `Grazes`, running in the plane of a face or through an edge counts as a hit. A ray needs that, or it
/// would slip through the seam between two brushes.
template <bool Grazes>
class Crossing {
 public:
  /// Returns whether the move starts in the hull or enters it. Call it once.
  TB_WORLD_INLINE bool test(const Path& path, const Box& bounds, std::span<const Sides> slanted = {}) {
    const Floats min = bounds.min - path.box.max;
    const Floats max = bounds.max - path.box.min;
    const Heights above{path.from - max, path.to - max};
    const Heights below{min - path.from, min - path.to};
    if ((above.clear() | below.clear()) != 0) return false;
    // Of planes that are entered at once the first counts, so their order is part of the result.
    const unsigned tops = above.met(), bottoms = below.met();
    if ((tops & 4) != 0) cut(above, 2, {0, 0, 1});
    if ((bottoms & 4) != 0) cut(below, 2, {0, 0, -1});
    if ((tops & 1) != 0) cut(above, 0, {1, 0, 0});
    if ((bottoms & 1) != 0) cut(below, 0, {-1, 0, 0});
    if ((tops & 2) != 0) cut(above, 1, {0, 1, 0});
    if ((bottoms & 2) != 0) cut(below, 1, {0, -1, 0});

    const Box& box = path.box;
    for (const Sides& sides : slanted) {
      const Floats nearest_corner = least(sides.x * box.max[0], sides.x * box.min[0]) +
                                    least(sides.y * box.max[1], sides.y * box.min[1]) +
                                    least(sides.z * box.max[2], sides.z * box.min[2]);
      const Floats distance = sides.distance - nearest_corner;
      const Heights heights{sides.dot(path.from) - distance, sides.dot(path.to) - distance};
      if (heights.clear() != 0) return false;
      for (unsigned lanes = heights.met(); lanes != 0; lanes &= lanes - 1) {
        const std::size_t lane = first_lane(lanes);
        cut(heights, lane, {sides.x[lane], sides.y[lane], sides.z[lane]});
      }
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
  /// Of the move's ends, above four planes.
  struct Heights {
    Floats start, end;

    /// The planes that none of the move is behind.
    [[nodiscard]] unsigned clear() const {
      const Ints in_front = least(start, end) >= 0;
      return bits_of(Grazes ? in_front & (greatest(start, end) > 0) : in_front);
    }
    /// The planes that not all of it is behind.
    [[nodiscard]] unsigned met() const { return bits_of((start >= 0) | (end > 0)); }
  };

  /// For a plane that is `met` but not `clear`.
  void cut(const Heights& heights, std::size_t lane, Vec3 normal) {
    const float start = heights.start[lane], end = heights.end[lane];
    if (start < 0) {
      exit_ = std::min(exit_, start / (start - end));
    } else if (Grazes && end >= 0) {
      on_a_face_ = true;
    } else if (const float entry = start / (start - end); entry > entry_) {
      entry_ = entry;
      start_ = start;
      end_ = end;
      normal_ = normal;
    }
  }

  float entry_ = -1, exit_ = 2;
  float start_ = 0, end_ = 0;
  Vec3 normal_;
  bool on_a_face_ = false;
};

/// The best hit so far. Every field takes part in ranking, so the order in which hits come cannot matter.
struct Hit {
  float entry = 1;
  float fraction = 1;
  Vec3 normal;

  static constexpr float in_solid = -1;
  /// Rounding must not turn a hit at the very end of a long move into none.
  static constexpr float almost_all = 0x1.fffffep-1F;

  template <bool Grazes>
  static Hit of(const Crossing<Grazes>& crossing) {
    if (crossing.starts_inside()) return {in_solid, 0, {}};
    return {crossing.entry(), std::min(crossing.fraction(), almost_all), crossing.normal()};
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

/// The trace that gets less far. Ties are settled by the normal, so the order of the two cannot matter.
[[nodiscard]] inline Trace shorter(const Trace& a, const Trace& b) {
  const auto rank = [](const Trace& t) {
    return std::tuple(!t.started_solid, t.fraction, -t.normal.z, t.normal.x, t.normal.y);
  };
  return rank(b) < rank(a) ? b : a;
}

}  // namespace tb::world
