#include <algorithm>
#include <cassert>
#include <cmath>
#include <tickback/map.hpp>
#include <tickback/moving_world.hpp>

#include "gameplay/world/bounds.hpp"
#include "gameplay/world/moving_map_data.hpp"

namespace tb {
namespace world {
namespace {

Vec3 turned(Vec3 v, float yaw) {
  if (yaw == 0) return v;
  const SinCos by = sin_cos(yaw);
  return {v.x * by.cos - v.y * by.sin, v.x * by.sin + v.y * by.cos, v.z};
}

/// Takes a trace of the mover at rest back into the world.
Trace posed(const Trace& trace, const MoverPose& pose, Vec3 from, Vec3 to) {
  const Vec3 end = trace.blocked() ? from + (to - from) * trace.fraction : to;
  return {trace.fraction, end, turned(trace.normal, pose.yaw), trace.started_solid};
}

Bounds range_of_turntable(const Bounds& rest, Vec3 pivot) {
  // A player's box turns with it, and so reaches farther than the box that a query asks about.
  constexpr float turned_corner = 32;
  const Bounds arm = shifted(rest, -pivot);
  const float radius =
      tb::length(Vec3{std::max(-arm.min.x, arm.max.x), std::max(-arm.min.y, arm.max.y), 0}) + turned_corner;
  return {{pivot.x - radius, pivot.y - radius, rest.min.z}, {pivot.x + radius, pivot.y + radius, rest.max.z}};
}

/// Shuttles that stay can start only once anyway.
bool needs_latch(const Trigger& trigger, const Map& map) {
  const auto stays = [&](MoverId id) { return map.movers[id].stays; };
  return trigger.once && (trigger.effect != Trigger::Effect::start ||
                          !std::all_of(trigger.movers.begin(), trigger.movers.end(), stays));
}

MovingMapData prepare(const Map& map) {
  assert(map.movers.size() <= Mover::max_count);
  MovingMapData all;
  all.still = map.world;
  for (const Spawn& spawn : map.spawns) all.spawns.push_back(spawn.origin);

  std::size_t latches = 0;
  const auto latch_if = [&](bool needed) -> std::optional<std::size_t> {
    if (!needed || latches == MoverState::max_latches) return std::nullopt;
    return latches++;
  };
  for (const Mover& mover : map.movers) {
    all.movers.push_back({mover.kind, Solids(mover.brushes, BoxIndex::Grid::without),
                          Vec3{mover.pivot.x, mover.pivot.y, 0}, MoverSchedule(mover), latch_if(mover.stays),
                          mover.kind == Mover::Kind::shuttle ? all.run_count++ : 0});
    all.ranges.push_back(range_of(mover, all.movers.back().shape.bounds()));
  }
  all.range_index = BoxIndex(all.ranges, BoxIndex::Grid::with);

  all.triggers = map.triggers;
  for (Trigger& trigger : all.triggers) {
    std::erase_if(trigger.movers, [&](MoverId id) {
      return id >= map.movers.size() || map.movers[id].kind != Mover::Kind::shuttle;
    });
    all.trigger_ranges.push_back(range_of(trigger));
    all.trigger_latches.push_back(latch_if(needs_latch(trigger, map)));
    all.trigger_runs.push_back(needs_latch(trigger, map) ? std::optional(all.run_count++) : std::nullopt);
  }
  all.trigger_index = Bvh(all.trigger_ranges);
  return all;
}

}  // namespace

Bounds range_of(const Mover& mover, const Bounds& rest) {
  if (mover.kind == Mover::Kind::turntable) return range_of_turntable(rest, mover.pivot);
  Bounds range = merged(rest, shifted(rest, mover.travel));
  for (const Mover::Stop& stop : mover.path) range = merged(range, shifted(rest, stop.offset));
  return range;
}

Bounds range_of(const Trigger& trigger) {
  if (trigger.cause == Trigger::Cause::touch || trigger.cause == Trigger::Cause::ride) return trigger.volume;
  const auto [from, to] = trigger.line;
  const float reach = trigger.cause == Trigger::Cause::use ? Trigger::use_reach : 0;
  constexpr float any_height = 1e20F;
  return grown(merged({from, from}, {to, to}), {reach, reach, any_height});
}

Vec3 PreparedMover::to_rest(const MoverPose& pose, Vec3 point) const {
  return pose.yaw == 0 ? point - pose.offset : pivot + turned(point - pivot, -pose.yaw);
}

Vec3 PreparedMover::from_rest(const MoverPose& pose, Vec3 point) const {
  return pose.yaw == 0 ? point + pose.offset : pivot + turned(point - pivot, pose.yaw);
}

Trace PreparedMover::sweep(const MoverPose& pose, Vec3 from, Vec3 to, const Bounds& box) const {
  return posed(shape.sweep(to_rest(pose, from), to_rest(pose, to), box), pose, from, to);
}

Trace PreparedMover::ray(const MoverPose& pose, Vec3 from, Vec3 to) const {
  return posed(shape.ray(to_rest(pose, from), to_rest(pose, to)), pose, from, to);
}

}  // namespace world

MovingMap::MovingMap() : data_(std::make_shared<world::MovingMapData>()) {}
MovingMap::MovingMap(const Map& map) : data_(std::make_shared<world::MovingMapData>(world::prepare(map))) {}

std::size_t MovingMap::run_count() const { return data_->run_count; }

}  // namespace tb
