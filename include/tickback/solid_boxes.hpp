#pragma once

#include <span>
#include <tickback/collision.hpp>
#include <tickback/export.hpp>

namespace tb {

/// A world with boxes added, such as other players, that block sweeps and can be stood on. Rays and contents
/// ignore them. A box does not block a sweep that starts inside it, so players who overlap can part.
class TB_API SolidBoxes final : public Collision {
 public:
  /// Keeps both by reference. `boxes` are in world coordinates, in any order.
  SolidBoxes(const Collision& world, std::span<const Bounds> boxes) : world_(world), boxes_(boxes) {}

  [[nodiscard]] Trace sweep(Vec3 from, Vec3 to, const Bounds& box) const override;
  [[nodiscard]] Trace ray(Vec3 from, Vec3 to) const override { return world_.ray(from, to); }
  [[nodiscard]] Contents contents(Vec3 point) const override { return world_.contents(point); }
  [[nodiscard]] bool overlaps_ladder(Vec3 origin, const Bounds& box) const override {
    return world_.overlaps_ladder(origin, box);
  }

 private:
  const Collision& world_;
  std::span<const Bounds> boxes_;
};

}  // namespace tb
