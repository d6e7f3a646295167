#include "sim/step/tracer.hpp"

#include <cmath>
#include <limits>

namespace tb {
namespace {

/// The tangent of the angle between a ray and a hitbox's centre. It is infinite for one that is behind.
float angle_off(const Ray& ray, const Hitbox& hitbox) {
  const Vec3 offset = hitbox.centre - ray.origin;
  const float along = dot(offset, ray.direction);
  if (!(along > 0)) return std::numeric_limits<float>::infinity();
  // Of those that it passes through, as behind a wall, the nearest comes first.
  if (std::isfinite(hitbox.distance_along(ray))) return -1 / along;
  return length(offset - ray.direction * along) / along;
}

}  // namespace

Duration Tracer::Cast::view_age() const {
  return view.rate().time_of(command) - view.rate().time_of(view.time());
}

EntityId Tracer::Cast::nearest_missed(Among among) const {
  float least = std::numeric_limits<float>::infinity();
  EntityId nearest;
  for (const Hitbox& hitbox : view.hitboxes().shapes()) {
    const float off = kind == ShotKind::ray ? angle_off(ray, hitbox) : distance(hit.point, hitbox.centre);
    if (!(off < least) || (among == Among::owned && !view.owner(hitbox.entity))) continue;
    least = off;
    nearest = hitbox.entity;
  }
  return nearest;
}

}  // namespace tb
