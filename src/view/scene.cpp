#include "view/scene.hpp"

namespace tb {
namespace {

float fraction_between(Tick from, Tick to, Moment time) {
  return static_cast<float>(time.units - Moment::at(from).units) /
         static_cast<float>((to - from) * Moment::per_tick);
}

Moment time_for(const Type& type, const Stamp& stamp) {
  return type.is_dead_reckoned(stamp.dead_reckons) ? stamp.present() : stamp.others;
}

bool is_near(const Vicinity& vicinity, const Layout& layout, const FieldLayout& locator, Codes record) {
  const Lane& lane = layout.lanes[locator.first];
  const Codes codes = locator.of(lanes_of(record));
  const Vec3 offset =
      Vec3{lane.decode(codes[0]), lane.decode(codes[1]), lane.decode(codes[2])} - vicinity.centre;
  return dot(offset, offset) <= vicinity.radius * vicinity.radius;
}

void extrapolate(const Type& type, Duration age, void* object) {
  const auto seconds = static_cast<float>(to_seconds(std::min(age, type.reckoning->limit)));
  if (seconds <= 0) return;
  if (type.extrapolate) return type.extrapolate(object, seconds);
  type.seen.advance(object, seconds);
}

}  // namespace

Moment pose_own(Entities& entities, ClientId client, const History& own, Moment time, Tick newest) {
  while (!own.has(time.tick()) && time.tick() < newest) time = Moment::at(time.tick() + 1);
  const Tick tick = time.tick();
  entities.blend_own(client, own.find(tick), own.find(tick + 1), fraction_between(tick, tick + 1, time));
  return time;
}

Scene::Scene(const Slots& slots, const History& seen, TickRate rate)
    : rate_(rate), sources_(slots.count(), seen), entities_(slots), staged_(slots) {
  hitboxes_.shapes_.reserve(slots.count() * 2);
}

void Scene::reset(const Stamp& stamp) {
  time_ = stamp.dead_reckons ? stamp.present() : stamp.others;
  latest_time_ = stamp.present();
  clamped_ = false;
  hitboxes_posed_ = false;
}

bool Scene::pose(const LayerLog& log, const Stamp& stamp) {
  reset(stamp);
  const bool whole = sources_.take_named(log, stamp);
  const std::span<const Type> types = entities_.slots().types();
  const std::size_t final_stage = stamp.handovers.size();
  for (std::size_t stage = 0; stage <= final_stage; ++stage) {
    std::optional<Moment> chosen_for;
    for (std::size_t type = 0; type < types.size(); ++type) {
      if (!types[type].reckoning && stage != final_stage) continue;
      const Moment time = time_for(types[type], stamp);
      if (chosen_for != time) sources_.choose(time, stamp.last_of_stage(stage));
      chosen_for = time;
      pose_stage(stamp, type, stage);
    }
  }
  return whole;
}

/// Each stage is the world as some layers alone would have it, and fades in over the stage before.
void Scene::pose_stage(const Stamp& stamp, std::size_t type, std::size_t stage) {
  const Type& described = entities_.slots().types()[type];
  if (stage == 0 || !described.reckoning) return pose_type(type, time_for(described, stamp), entities_);

  pose_type(type, time_for(described, stamp), staged_);
  const Duration elapsed = rate_.time_of(stamp.others) - rate_.time_of(stamp.handovers[stage - 1].began);
  const auto fraction =
      static_cast<float>(to_seconds(elapsed) / to_seconds(described.reckoning->convergence));
  const SlotRange range = entities_.slots().all_of(type);
  for (Slot slot = range.first; slot < range.end; ++slot)
    entities_.fade_to(slot, staged_, std::max(0.F, fraction));
}

void Scene::pose_from_history(const Stamp& stamp, Tick newest) {
  reset(stamp);
  const std::span<const Type> types = entities_.slots().types();
  for (std::size_t type = 0; type < types.size(); ++type) {
    const Moment time = sources_.take_history(time_for(types[type], stamp), newest);
    sources_.choose(time, INT64_MAX);
    pose_type(type, time, entities_);
  }
}

void Scene::pose_type(std::size_t type, Moment time, Entities& into) const {
  const Slots& slots = into.slots();
  const Type& described = slots.types()[type];
  const SlotRange range = slots.all_of(type);
  into.vacate(range);
  if (vicinity_ && vicinity_->type != described.key) return;
  const auto locator = std::ranges::find_if(described.seen.fields, &FieldLayout::locates);
  const bool all_are_near = !vicinity_ || locator == described.seen.fields.end();

  for (Slot slot = range.first; slot < range.end; ++slot) {
    const Sources::Source* from = sources_.before(slot);
    const Sources::Source* to = sources_.after(slot);
    const Codes record = from != nullptr ? slots.seen(from->frame, slot) : Codes{};
    if (record.empty() || !is_live(record)) continue;
    if (!all_are_near && !is_near(*vicinity_, described.seen, *locator, record)) continue;
    if (to != nullptr) {
      into.blend(slot, described.seen, record, slots.seen(to->frame, slot),
                 fraction_between(from->layer.tick, to->layer.tick, time));
    } else {
      into.blend(slot, described.seen, record, {}, 0);
      if (described.reckoning)
        extrapolate(described, rate_.time_of(time) - rate_.time_of(from->layer.tick), into.object(slot));
    }
  }
}

void Scene::pose_own(ClientId viewer, const History& own, Moment time, Tick newest) {
  viewer_ = viewer;
  own_time_ = tb::pose_own(entities_, viewer, own, time, newest);
  const Slots& slots = entities_.slots();
  for (std::size_t type = 0; type < slots.types().size(); ++type) {
    const auto& place = slots.types()[type].place;
    const SlotRange range = place ? slots.all_of(type) : SlotRange{};
    for (Slot slot = range.first; slot < range.end; ++slot) {
      if (entities_.id(slot) && slots.owner_of(slot) != viewer) place(entities_.object(slot), View(*this));
    }
  }
}

const Hitboxes& Scene::hitboxes() const {
  if (hitboxes_posed_) return hitboxes_;
  hitboxes_posed_ = true;
  hitboxes_.shapes_.clear();
  const Slots& slots = entities_.slots();
  for (Slot slot = 0; slot < slots.count(); ++slot) {
    const Type& type = slots.type_of(slot);
    if (!entities_.id(slot) || !type.hitboxes || (viewer_ && slots.owner_of(slot) == viewer_)) continue;
    hitboxes_.entity_ = entities_.id(slot);
    hitboxes_.teleports_ = type.seen.teleports_of(entities_.object(slot));
    type.hitboxes(entities_.object(slot), hitboxes_);
  }
  return hitboxes_;
}

}  // namespace tb
