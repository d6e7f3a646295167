#include "physics.hpp"

#include "axes.hpp"

namespace tactical {
namespace {

/// A sweep ends this far off the surface, so that neither Bullet's tolerance nor rounding puts it inside.
constexpr float skin = 0.005F;
constexpr tb::Vec3 door_half_sizes{0.8F, 1.1F, 0.05F};

btVector3 to_bullet(tb::Vec3 v) { return {v.x, v.y, v.z}; }
tb::Vec3 from_bullet(const btVector3& v) { return {v.x(), v.y(), v.z()}; }
btTransform placed_at(tb::Vec3 point) { return btTransform(btMatrix3x3::getIdentity(), to_bullet(point)); }

btVector3 half_sizes_of(const tb::Bounds& box) { return to_bullet((box.max - box.min) / 2); }
tb::Vec3 centre_of(const tb::Bounds& box) { return (box.min + box.max) / 2; }

/// A door as Bullet takes it, for the length of one query.
struct Leaf {
  explicit Leaf(const Door& door)
      : place(placed_at(door.centre + right * (2 * door_half_sizes.x * door.open))) {}

  btTransform place;
  btBoxShape shape{to_bullet(door_half_sizes)};
  btCollisionObject object;
};

template <class Closest>
tb::Trace trace_of(const Closest& closest, tb::Vec3 from, tb::Vec3 to, float gap) {
  if (!closest.hasHit()) return {1, to, {}};
  const tb::Vec3 normal = from_bullet(closest.m_hitNormalWorld);
  return {closest.m_closestHitFraction, from + (to - from) * closest.m_closestHitFraction + normal * gap,
          normal};
}

}  // namespace

void Level::add_box(const tb::Bounds& box) {
  btCollisionObject& object = objects_.emplace_back();
  object.setCollisionShape(&shapes_.emplace_back(half_sizes_of(box)));
  object.setWorldTransform(placed_at(centre_of(box)));
  world_.addCollisionObject(&object);
}

tb::Trace Surroundings::sweep(tb::Vec3 from, tb::Vec3 to, const tb::Bounds& box) const {
  if (from == to) return {1, to, {}};
  const btBoxShape shape(half_sizes_of(box));
  const btTransform start = placed_at(from + centre_of(box));
  const btTransform end = placed_at(to + centre_of(box));
  btCollisionWorld::ClosestConvexResultCallback closest(start.getOrigin(), end.getOrigin());
  level_.world().convexSweepTest(&shape, start, end, closest);
  for (const auto [id, door] : doors_) {
    Leaf leaf(door);
    btCollisionWorld::objectQuerySingle(&shape, start, end, &leaf.object, &leaf.shape, leaf.place, closest,
                                        0);
  }
  return trace_of(closest, from, to, skin);
}

tb::Trace Surroundings::ray(tb::Vec3 from, tb::Vec3 to) const {
  if (from == to) return {1, to, {}};
  btCollisionWorld::ClosestRayResultCallback closest(to_bullet(from), to_bullet(to));
  level_.world().rayTest(to_bullet(from), to_bullet(to), closest);
  for (const auto [id, door] : doors_) {
    Leaf leaf(door);
    btCollisionWorld::rayTestSingle(placed_at(from), placed_at(to), &leaf.object, &leaf.shape, leaf.place,
                                    closest);
  }
  return trace_of(closest, from, to, 0);
}

}  // namespace tactical
