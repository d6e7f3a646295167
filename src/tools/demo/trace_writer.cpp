#include "tools/demo/trace_writer.hpp"

#include <cmath>
#include <limits>

#include "tools/demo/schemas.hpp"

namespace tb::demo {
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

/// The entity nearest to the ray's direction, among those that `counts`.
template <class Counts>
EntityId nearest_to(const Ray& ray, const Hitboxes& hitboxes, const Counts& counts) {
  float least = std::numeric_limits<float>::infinity();
  EntityId nearest;
  for (const Hitbox& hitbox : hitboxes.shapes()) {
    const float angle = angle_off(ray, hitbox);
    if (!(angle < least) || !counts(hitbox.entity)) continue;
    least = angle;
    nearest = hitbox.entity;
  }
  return nearest;
}

}  // namespace

void TraceWriter::on_ray(const Cast& cast) {
  const TickRate rate = cast.view.rate();
  ray_.side = cast.side;
  ray_.shooter = cast.shooter;
  ray_.tick = cast.tick;
  ray_.number = cast.number;
  ray_.ray = cast.ray;
  ray_.hit = cast.hit;
  ray_.clamped = cast.view.clamped();
  ray_.view_age = rate.time_of(cast.tick) - rate.time_of(cast.view.time());
  ray_.targets.clear();
  if (cast.hit.entity) {
    add_target(cast.hit.entity, cast.tested, cast);
  } else {
    const Hitboxes& all = cast.view.hitboxes();
    const EntityId nearest = nearest_to(cast.ray, all, [](EntityId) { return true; });
    add_target(nearest, all, cast);
    if (nearest && !cast.view.owner(nearest))
      add_target(
          nearest_to(cast.ray, all, [&](EntityId id) { return static_cast<bool>(cast.view.owner(id)); }), all,
          cast);
  }
  write_trace(ray_, out_);
}

void TraceWriter::add_target(EntityId entity, const Hitboxes& among, const Cast& cast) {
  if (!entity) return;
  TracedRay::Target& target = ray_.targets.emplace_back(
      TracedRay::Target{entity, cast.slots.type_of(slot_of(entity)).name, cast.view.owner(entity), {}});
  std::ranges::copy_if(among.shapes(), std::back_inserter(target.hitboxes),
                       [&](const Hitbox& one) { return one.entity == entity; });
}

void TraceWriter::on_correction(const Difference& difference) {
  const Layout& layout = difference.layout;
  FieldLayout shown = difference.field;
  // An array may have hundreds of numbers, so only the first that differs is shown.
  if (shown.shape == FieldLayout::Shape::numbers && (shown.count > 4 || is_list(layout, shown))) {
    std::size_t index = 0;
    while (difference.predicted[shown.first + index] == difference.actual[shown.first + index]) ++index;
    const std::size_t lengths = is_list(layout, shown) ? 1 : 0;
    shown.name += index < lengths ? ".size" : "[" + std::to_string(index - lengths) + "]";
    shown.first += index;
    shown.count = 1;
  }
  write_trace(TracedCorrection{difference.client, difference.since, difference.until, difference.entity,
                               shown.name, std::string(layout.format(shown, difference.predicted).view()),
                               std::string(layout.format(shown, difference.actual).view())},
              out_);
}

void TraceWriter::sample() {
  for (const TracedLink& link : source_->links()) write_trace(link, out_);
  std::vector<std::uint64_t> counts = source_->traffic_counts();
  for (std::size_t i = 0; i < counts.size(); ++i) counts[i] -= counts_at_start_[i];
  write_trace(source_->traffic(counts), out_);
}

}  // namespace tb::demo
