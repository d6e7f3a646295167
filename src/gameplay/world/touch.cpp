#include <algorithm>
#include <cmath>
#include <tickback/moving_world.hpp>

#include "gameplay/world/bounds.hpp"
#include "gameplay/world/hull.hpp"
#include "gameplay/world/moving_map_data.hpp"
#include "gameplay/world/vec3d.hpp"

namespace tb {
namespace {

/// Positive on the right of the way from `from` to `to`, as seen from above.
double side_of(Vec3 from, Vec3 to, Vec3 point) {
  const Vec3 along = to - from;
  const Vec3 out = point - from;
  return double{along.y} * out.x - double{along.x} * out.y;
}

bool is_in_front(const Trigger::Line& line, Vec3 point) { return side_of(line.from, line.to, point) > 0; }

bool crosses(const Trigger::Line& line, Vec3 from, Vec3 to) {
  return is_in_front(line, from) != is_in_front(line, to) &&
         side_of(from, to, line.from) * side_of(from, to, line.to) <= 0;
}

/// The whole move counts, so that a fast player cannot skip a thin volume.
bool meets(const Trigger& trigger, const Passage& passage) {
  const Bounds& box = passage.box;
  const auto keeps_out = [&](const Plane& side) {
    const Vec3 nearest{side.x < 0 ? box.max.x : box.min.x, side.y < 0 ? box.max.y : box.min.y,
                       side.z < 0 ? box.max.z : box.min.z};
    return world::height_above(side, world::exact(passage.from + nearest)) >= 0 &&
           world::height_above(side, world::exact(passage.to + nearest)) >= 0;
  };
  return world::Crossing<false>().test({passage.from, passage.to, box}, world::Box::of(trigger.volume)) &&
         std::ranges::none_of(trigger.sides, keeps_out);
}

bool uses(const Trigger::Line& line, const Passage& passage, const World& walls) {
  if (!passage.use) return false;
  const Vec3 eye = passage.to + Vec3{0, 0, passage.box.max.z / 2};
  const Vec3 ahead = forward({0, passage.yaw});
  const Vec3 tip = eye + ahead * Trigger::use_reach;
  if (!is_in_front(line, eye) || !crosses(line, eye, tip)) return false;
  const double near = side_of(line.from, line.to, eye);
  const auto share = static_cast<float>(near / (near - side_of(line.from, line.to, tip)));
  // A switch is on a wall, so the look for one in between stops short of it.
  return !walls.ray(eye, eye + ahead * (Trigger::use_reach * share * 0.9F)).blocked();
}

void add_effect(const Trigger& trigger, float gravity, Touched& touched) {
  if (trigger.effect == Trigger::Effect::teleport && !touched.teleport) touched.teleport = trigger.teleport;
  if (trigger.effect == Trigger::Effect::push && !touched.push)
    touched.push =
        trigger.push * (trigger.is_aimed && gravity > 0 ? std::sqrt(gravity / Trigger::usual_gravity) : 1);
  if (trigger.effect == Trigger::Effect::hurt) touched.damage += trigger.damage;
}

}  // namespace

bool MovingWorld::sets_off(const Trigger& trigger, const Passage& passage) const {
  switch (trigger.cause) {
    case Trigger::Cause::touch: return meets(trigger, passage);
    case Trigger::Cause::use: return uses(trigger.line, passage, data_->still);
    case Trigger::Cause::cross:
      return crosses(trigger.line, passage.from, passage.to) &&
             (!trigger.front_only || is_in_front(trigger.line, passage.from));
    case Trigger::Cause::ride: break;
  }
  if (!meets(trigger, passage)) return false;
  const std::optional<MoverId> under = mover_under(passage.to, passage.box);
  return under && std::count(trigger.movers.begin(), trigger.movers.end(), *under) > 0;
}

bool MovingWorld::has_fired(std::size_t trigger) const {
  if (!runs_.read)
    return data_->trigger_latches[trigger] && world::is_latched(state_, *data_->trigger_latches[trigger]);
  const std::optional<std::size_t>& number = data_->trigger_runs[trigger];
  const MoverRun* run = number ? runs_.read(*number) : nullptr;
  return run != nullptr && run->has_started;
}

bool MovingWorld::mark_fired(std::size_t trigger) {
  if (const std::optional<std::size_t>& latch = data_->trigger_latches[trigger]; latch && !runs_.read)
    world::set_latch(state_, *latch);
  const std::optional<std::size_t>& number = data_->trigger_runs[trigger];
  MoverRun* run = number && runs_.change ? runs_.change(*number) : nullptr;
  return run == nullptr || !std::exchange(run->has_started, true);
}

Touched MovingWorld::touch(const Passage& passage) {
  const Bounds path =
      world::merged(world::shifted(passage.box, passage.from), world::shifted(passage.box, passage.to));
  const bool has_state = mode_ == MoverMode::triggered;
  // The index finds them in any order, and they must act in the map's.
  std::size_t first = data_->triggers.size(), end = 0;
  data_->trigger_index.overlapping(world::Box::of(path), [&](std::size_t index) {
    first = std::min(first, index);
    end = std::max(end, index + 1);
  });
  Touched touched;
  bool has_acted = false;
  for (std::size_t index = first; index < end; ++index) {
    const Trigger& trigger = data_->triggers[index];
    has_acted = has_acted && trigger.continues;
    if (has_acted || !world::overlap(path, data_->trigger_ranges[index])) continue;
    if ((has_state && has_fired(index)) || !sets_off(trigger, passage)) continue;

    has_acted = true;
    bool is_spent = true;
    if (trigger.effect == Trigger::Effect::start && has_state) {
      for (const MoverId mover : trigger.movers) is_spent = start(mover, trigger.holds) && is_spent;
    }
    if (!has_state || !is_spent || mark_fired(index)) add_effect(trigger, passage.gravity, touched);
  }
  return touched;
}

}  // namespace tb
