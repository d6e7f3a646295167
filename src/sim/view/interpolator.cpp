#include "sim/view/interpolator.hpp"

#include <cmath>

#include "base/scoped.hpp"
#include "entity/store/attachment.hpp"

namespace tb {
namespace {

constexpr std::size_t usual_neighbours = 64;

Moment nearest_kept(const History& own, Moment time, Tick newest) {
  while (!own.has(time.tick()) && time.tick() < newest) time = Moment::at(time.tick() + 1);
  return time;
}

void extrapolate(const Type& type, Duration age, void* object) {
  const auto seconds = static_cast<float>(to_seconds(std::min(age, type.reckoning->limit)));
  if (seconds > 0) type.advance(object, seconds);
}

}  // namespace

Interpolator::Interpolator(const Slots& slots, const History& snapshots, TickRate rate)
    : rate_(rate),
      selection_(snapshots),

      entities_(slots, Entities::Use::shown),
      staged_(slots, Entities::Use::shown),
      posed_(slots.memory()),
      posed_in_(slots.count(), slots.memory()),
      types_posed_(slots.types().size(), slots.memory()),
      reconsidered_(slots.memory()),
      found_(slots.memory()),
      ridden_(slots.memory()),
      candidates_(slots.memory()),
      near_ids_(slots.memory()),
      near_objects_(slots.memory()),
      hitboxes_(slots.memory()),
      hitboxes_along_(slots.memory()) {
  std::size_t largest = 0;
  for (const Type& type : slots.types()) largest = std::max(largest, type.prototype.size());
  for (Vector<Slot>* list : {&posed_, &reconsidered_, &found_}) list->reserve(slots.usual_count());
  candidates_.reserve(usual_neighbours);
  near_ids_.reserve(usual_neighbours);
  near_objects_.reserve(usual_neighbours * largest);
  hitboxes_.shapes_.reserve(slots.usual_count() * 2);
  hitboxes_along_.shapes_.reserve(slots.usual_count() * 2);
}

void Interpolator::reset(const ViewStamp& stamp, const Sleepers* sleepers, Sleepers::Version version) {
  for (const Slot slot : posed_) entities_.vacate(slot);
  if (viewer_ && own_ == nullptr && own_pose_.empty()) {
    for (const Slots::OwnSlot& own : entities_.slots().own())
      entities_.vacate(entities_.slots().slot_for(viewer_, own));
  }
  std::swap(reconsidered_, posed_);
  posed_.clear();
  if (++view_number_ == 0) {
    posed_in_.for_each([](std::uint32_t& number) { number = 0; });
    view_number_ = 1;
  }
  sleepers_ = {sleepers, sleepers != nullptr ? sleepers->times_cleared() : 0, version};
  std::fill(types_posed_.begin(), types_posed_.end(), 0);
  stamp_ = stamp;
  has_present_ = stamp.ahead != 0;
  drop_viewer();
  clamped_ = is_finished_ = hitboxes_posed_ = false;
}

bool Interpolator::pose(const SnapshotLog& log, const ViewStamp& stamp) {
  reset(stamp, log.sleepers(), stamp.sleepers);
  const bool whole = selection_.take_named(log, stamp);
  for (std::size_t stage = 0; stage <= stamp.blends.size(); ++stage) {
    brackets_[2 * stage] = selection_.choose(stamp.others, stamp.last_of_stage(stage));
    if (has_present_)
      brackets_[2 * stage + 1] = selection_.choose(stamp.present(), stamp.last_of_stage(stage));
  }
  return whole;
}

void Interpolator::pose_from_history(const SnapshotLog& recorded, const ViewStamp& stamp) {
  reset(stamp, recorded.sleepers(), recorded.sleepers_at(stamp.others.tick()));
  stamp_.blends.clear();
  selection_.clear();
  brackets_[0] = selection_.take_history(recorded, stamp.others);
  if (has_present_) brackets_[1] = selection_.take_history(recorded, stamp.present());
}

void Interpolator::pose_own(ClientId viewer, const History& own, Moment time, Tick newest) {
  viewer_ = viewer;
  own_ = &own;
  own_time_ = nearest_kept(own, time, newest);
}

void Interpolator::pose_own(ClientId viewer, Codes pose, Moment time) {
  viewer_ = viewer;
  own_pose_ = pose;
  own_time_ = time;
}

void Interpolator::pose_viewer_alone(const SnapshotLog& log, Tick tick, ClientId viewer, const History& own,
                                     Tick last_run) {
  pose(log, {.others = Moment::at(tick), .own = {}, .packets = {}});
  pose_own(viewer, own, Moment::at(last_run), last_run);
}

void Interpolator::copy_entities(const Interpolator& other, const ViewStamp& times) {
  reset(times, other.sleepers_.set, other.sleepers_.version);
  viewer_ = other.viewer_;
  own_time_ = times.own;
  clamped_ = other.clamped_;
  for (const Slot slot : other.posed_) {
    posed_in_.at(slot) = view_number_;
    posed_.push_back(slot);
    entities_.fade_to(slot, other.entities_, 1);
  }
  update_kept_sleepers();
  std::ranges::fill(types_posed_, 1);
  is_finished_ = true;
}

void Interpolator::finish() {
  if (is_finished_) return;
  ensure_own_posed();
  for (std::size_t type = 0; type < types_posed_.size(); ++type) {
    if (std::exchange(types_posed_[type], 1) == 0) pose_awake(type);
  }
  update_kept_sleepers();
  is_finished_ = true;
}

void Interpolator::update_kept_sleepers() {
  const SleeperVersion before = std::exchange(kept_sleepers_, sleepers_);
  const Sleepers* set = sleepers_.set;
  if (set == nullptr && before.set == nullptr) return;
  const auto [from, to] = std::minmax(before.version, sleepers_.version);
  if (set == before.set && sleepers_.times_cleared == before.times_cleared && from >= set->oldest()) {
    set->for_each_change(from, to,
                         [&](Sleepers::Version, Tick, Slot slot) { reconsidered_.push_back(slot); });
  } else {
    entities_.live().for_each([&](Slot slot) { reconsidered_.push_back(slot); });
    if (set != nullptr) set->list_all(sleepers_.version, reconsidered_);
  }
  for (const Slot slot : reconsidered_) {
    if (!is_posed(slot)) pose_sleeper(slot);
  }
}

// NOLINTBEGIN(misc-no-recursion): an entity's parent is posed first, and `attachment_depth_` limits the
// chain.

void Interpolator::ensure_own_posed() {
  if (!own_pose_.empty()) {
    entities_.show_own(viewer_, std::exchange(own_pose_, {}));
  } else if (const History* own = std::exchange(own_, nullptr)) {
    const Tick tick = own_time_.tick();
    entities_.blend_own(viewer_, own->find(tick), own->find(tick + 1),
                        fraction_between(tick, tick + 1, own_time_));
  }
}

void Interpolator::pose_awake(std::size_t type) {
  const Slots& slots = entities_.slots();
  pose_viewers(type);
  last_bracket(slots.types()[type]).before.for_each(slots.entities_of(type), [&](const PacketEntry& pick) {
    ensure_posed(pick.entry.slot(), pick);
  });
}

void Interpolator::pose_viewers(std::size_t type) {
  if (!viewer_) return;
  ensure_own_posed();
  for_each_proxy_of(type, [&](Slot /*proxy*/, Slot slot) { ensure_posed(slot); });
  const SlotRange own = entities_.slots().owned_by(viewer_, type);
  for (Slot slot = own.first; slot < own.end; ++slot) {
    if (entities_.id(slot)) ensure_posed(slot, {});
  }
}

void Interpolator::ensure_type_posed(std::size_t type) {
  if (std::exchange(types_posed_[type], 1) != 0) return;
  pose_awake(type);
  if (sleepers_.set == nullptr) return;
  found_.clear();
  sleepers_.set->of_type(type).list_all(sleepers_.version, found_);
  for (const Slot slot : found_) ensure_posed(slot, {});
}

void Interpolator::ensure_posed(Slot slot) {
  if (is_finished_ || is_posed(slot)) return;
  ensure_posed(slot, last_bracket(entities_.slots().type_of(slot)).before.find(slot));
}

/// Poses one entity: from the snapshots, then from the viewer's proxy of it, and then onto its parent.
void Interpolator::ensure_posed(Slot slot, const PacketEntry& pick) {
  if (std::exchange(posed_in_.at(slot), view_number_) == view_number_) return;
  posed_.push_back(slot);
  const Type& type = entities_.slots().type_of(slot);
  if (is_own(slot)) {
    ensure_own_posed();
    if (!type.has_proxies()) resolve_parent(slot);
    return;
  }
  pick.source != nullptr ? pose_from_packets(pick) : pose_sleeper(slot);
  if (type.has_proxies()) apply_proxy(slot);
  resolve_parent(slot);
  if (type.place && viewer_ && pick.source != nullptr && entities_.id(slot) &&
      entities_.owner_of(slot) != viewer_)
    type.place(entities_.object(slot), View(*this));
}

void Interpolator::apply_proxy(Slot slot) {
  for_each_proxy_of(entities_.slots().type_index(slot), [&](Slot proxy, Slot of) {
    if (of != slot) return;
    const Ownership& ownership = entities_.ownership(proxy);
    // Until its weight starts to fall, a proxy that is leaving may be ahead of the entity's first snapshot.
    const bool has_ended =
        ownership.role == Ownership::Role::leaving && ownership.weight < 1 && !entities_.id(slot);
    if (!ownership.is_visible() || has_ended) return entities_.vacate(slot);
    const float weight = std::clamp(ownership.weight, 0.F, 1.F);
    const ClientId owner = entities_.owner(ownership.entity);
    if (ownership.role == Ownership::Role::leaving && owner && owner != viewer_) {
      // Another client has it by now, so the fields that are not blended come from the snapshots.
      staged_.copy(ownership.entity, entities_, slot);
      entities_.copy(ownership.entity, entities_, proxy);
      return entities_.fade_to(slot, staged_, 1 - weight);
    }
    staged_.copy(ownership.entity, entities_, proxy);
    entities_.fade_to(slot, staged_, weight);
  });
}

/// An entity whose parent the view lacks has no place in the world, so it is not shown.
void Interpolator::resolve_parent(Slot slot) {
  if (!resolves_parents_ || !entities_.slots().type_of(slot).exact.parent || !entities_.id(slot)) return;
  const EntityId parent = parent_of(entities_, slot);
  if (!parent) return;
  const Scoped deeper(attachment_depth_, attachment_depth_ + 1);
  if (attachment_depth_ > deepest_attachment || !shows(parent)) return entities_.vacate(slot);
  const Slots& slots = entities_.slots();
  apply_parent(slots.type_of(slot), entities_.object(slot),
               transform_of(slots.type_of(slot_of(parent)), entities_.object(slot_of(parent))));
}

EntityId Interpolator::id_in(Slot slot) {
  if (slot >= entities_.slots().count() || entities_.slots().is_proxy(slot)) return {};
  ensure_posed(slot);
  return entities_.id(slot);
}

bool Interpolator::shows(EntityId id) { return id && id_in(slot_of(id)) == id; }

// NOLINTEND(misc-no-recursion)

void Interpolator::pose_sleeper(Slot slot) {
  const Codes record = sleepers_.set != nullptr ? sleepers_.set->find(slot, sleepers_.version) : Codes{};
  if (record.empty()) return entities_.vacate(slot);
  entities_.blend(slot, entities_.slots().type_of(slot).for_others, record, {}, 0);
}

/// Each stage of the extrapolation blends poses the entity from the packets known at that stage, and fades in
/// over the stage before.
void Interpolator::pose_from_packets(const PacketEntry& pick) {
  const Slot slot = pick.entry.slot();
  const Type& type = entities_.slots().type_of(slot);
  if (!type.reckoning || stamp_.blends.size() == 0) return pose_stage(last_bracket(type), pick, entities_);
  for (std::size_t stage = 0; stage <= stamp_.blends.size(); ++stage) {
    const PacketEntry from = bracket(type, stage).before.find(slot);
    staged_.vacate(slot);
    if (from.source != nullptr) pose_stage(bracket(type, stage), from, staged_);
    const Duration elapsed =
        stage == 0 ? type.reckoning->convergence
                   : rate_.time_of(stamp_.others) - rate_.time_of(stamp_.blends[stage - 1].began);
    const auto fraction = static_cast<float>(to_seconds(elapsed) / to_seconds(type.reckoning->convergence));
    entities_.fade_to(slot, staged_, std::max(0.F, fraction));
  }
}

void Interpolator::pose_stage(const Bracket& bracket, const PacketEntry& from, Entities& into) const {
  const Slots& slots = into.slots();
  const Slot slot = from.entry.slot();
  const Type& type = slots.type_of(slot);
  const Tick tick = from.source->packet->tick;
  if (const PacketEntry to = bracket.after.find(from); to.source != nullptr) {
    return into.blend(slot, std::min(from.entry, to.entry).layout(type), record_of(from), record_of(to),
                      fraction_between(tick, to.source->packet->tick, bracket.time));
  }
  into.blend(slot, from.entry.layout(type), record_of(from), {}, 0);
  if (type.reckoning && into.id(slot))
    extrapolate(type, rate_.time_of(bracket.time) - rate_.time_of(tick), into.object(slot));
}

}  // namespace tb
