#include "entity/store/attachment.hpp"
#include "entity/store/entity_rows.hpp"
#include "sim/view/interpolator.hpp"

namespace tb {

RawRows<EntityId> Interpolator::all(TypeKey key) {
  const std::size_t type = index_of(entities_.slots().types(), key);
  if (vicinity_) return vicinity_->type == key ? list_near(type) : RawRows<EntityId>{};
  ensure_type_posed(type);
  return EntityRows::all(entities_, key);
}

RawRows<EntityId> Interpolator::own(TypeKey key) {
  if (!viewer_) return {};
  if (!is_finished_) pose_viewers(index_of(entities_.slots().types(), key));
  return EntityRows::owned_by(entities_, viewer_, key);
}

/// Both ends must go through the same entities in the same order, since the first of two equal hits counts.
void Interpolator::pose_found() {
  if (!std::ranges::is_sorted(found_)) std::ranges::sort(found_);
  found_.erase(std::unique(found_.begin(), found_.end()), found_.end());
  for (const Slot slot : found_) ensure_posed(slot);
}

RawRows<EntityId> Interpolator::list_near(std::size_t type) {
  const Type& described = entities_.slots().types()[type];
  if (std::exchange(types_posed_[type], 1) == 0) {
    found_.clear();
    find_near_in_packets(type);
    if (sleepers_.set != nullptr)
      sleepers_.set->of_type(type).list_near(sleepers_.version, vicinity_->centre, vicinity_->radius, found_);
    for_each_proxy_of(type, [&](Slot /*proxy*/, Slot slot) { add_if_posed_near(slot); });
    pose_found();
    near_ids_.clear();
    near_objects_.clear();
    for (const Slot slot : found_) {
      if (!entities_.id(slot) || (viewer_ && entities_.owner_of(slot) == viewer_)) continue;
      near_ids_.push_back(entities_.id(slot));
      append(near_objects_,
             {static_cast<const std::byte*>(entities_.object(slot)), described.prototype.size()});
    }
  }
  return {near_ids_.data(), near_objects_.data(), near_ids_.size(), described.prototype.size()};
}

void Interpolator::add_if_posed_near(Slot slot) {
  const Type& type = entities_.slots().type_of(slot);
  if (id_in(slot) && (!type.exact.locator || distance(position_of(type, entities_.object(slot)),
                                                      vicinity_->centre) <= vicinity_->radius))
    found_.push_back(slot);
}

void Interpolator::find_near_in_packets(std::size_t type) {
  const Slots& slots = entities_.slots();
  const Type& described = slots.types()[type];
  const Layout& layout = described.for_others;
  const BroadPhase broad_phase(layout, *vicinity_);
  const auto consider = [&](const PacketEntry& pick) {
    const Slot slot = pick.entry.slot();
    const Codes scalars = scalars_of(record_of(pick));
    if (is_own(slot)) return;
    // An attached entity's record does not say where it is in the world.
    if (layout.parent && scalars[layout.fields[*layout.parent].first] != 0) return add_if_posed_near(slot);
    if (!broad_phase.passes(scalars)) return;
    ensure_posed(slot, pick);
    found_.push_back(slot);
  };
  const NearestPackets& before = last_bracket(described).before;
  const SourcePacket* only = coarse_positions_ != nullptr && !layout.parent ? before.only() : nullptr;
  const Codes places = only != nullptr ? coarse_positions_->at(only->packet->tick) : Codes{};
  if (places.empty()) return before.for_each(slots.entities_of(type), consider);
  candidates_.clear();
  // The viewer is in its own vicinity, and its records are not worth a cache miss.
  const SlotRange own = viewer_ ? slots.owned_by(viewer_, type) : SlotRange{};
  for (const Entry& entry : within(only->entries, slots.entities_of(type))) {
    if (!broad_phase.may_pass(places[slots.snapshot_rank(entry.slot())]) || own.contains(entry.slot()))
        [[likely]]
      continue;
    prefetch_all(record_of(candidates_.emplace_back(only->pick(entry))));
    if (const SourcePacket* next = last_bracket(described).after.only())
      prefetch_all(slots.record_in(next->state, entry.slot()));
  }
  std::ranges::for_each(candidates_, consider);
}

/// A gunner's shots start inside the car that he rides in, and must not hit it.
void Interpolator::find_what_viewer_rides() {
  ridden_.clear();
  const std::span<const Type> types = entities_.slots().types();
  for (const Type& type : types) {
    if (!type.exact.parent) continue;
    for (const auto [id, object] : Rows<EntityId, std::byte>(own(type.key)))
      for_each_parent(entities_, slot_of(id), [&](Slot parent) { ridden_.push_back(parent); });
  }
}

void Interpolator::add_hitboxes(Slot slot, Hitboxes& out) const {
  const Type& type = entities_.slots().type_of(slot);
  if (!type.hitboxes || !entities_.id(slot) || (viewer_ && entities_.owner_of(slot) == viewer_) ||
      std::ranges::count(ridden_, slot) > 0)
    return;
  out.entity_ = entities_.id(slot);
  out.teleports_ = type.for_others.teleports_of(entities_.object(slot));
  type.hitboxes(entities_.object(slot), out);
}

const Hitboxes& Interpolator::hitboxes() {
  if (std::exchange(hitboxes_posed_, true)) return hitboxes_;
  hitboxes_.shapes_.clear();
  find_what_viewer_rides();
  for (const Type& type : entities_.slots().types()) {
    if (!type.hitboxes) continue;
    for (const auto [id, object] : Rows<EntityId, std::byte>(all(type.key)))
      add_hitboxes(slot_of(id), hitboxes_);
  }
  return hitboxes_;
}

const Hitboxes& Interpolator::hitboxes_along(const Ray& ray) {
  if (vicinity_ || (sleepers_.set == nullptr && (hitboxes_posed_ || is_finished_))) return hitboxes();
  find_what_viewer_rides();
  const Slots& slots = entities_.slots();
  found_.clear();
  for (std::size_t type = 0; type < slots.types().size(); ++type) {
    if (!slots.types()[type].hitboxes) continue;
    find_awake_along(ray, type);
    if (sleepers_.set != nullptr)
      sleepers_.set->of_type(type).list_along(sleepers_.version, ray.origin, ray.direction, ray.range,
                                              found_);
  }
  pose_found();
  hitboxes_along_.shapes_.clear();
  for (const Slot slot : found_) add_hitboxes(slot, hitboxes_along_);
  return hitboxes_along_;
}

void Interpolator::find_awake_along(const Ray& ray, std::size_t type) {
  const Type& described = entities_.slots().types()[type];
  const SlotRange range = entities_.slots().entities_of(type);
  if (is_finished_) {
    std::ranges::copy_if(posed_, std::back_inserter(found_), [&](Slot slot) { return range.contains(slot); });
    return;
  }
  last_bracket(described).before.for_each(range, [&](const PacketEntry& pick) {
    if (may_touch(ray, described, pick)) found_.push_back(pick.entry.slot());
  });
  for_each_proxy_of(type, [&](Slot /*proxy*/, Slot slot) { found_.push_back(slot); });
}

/// Returns false only if the ray must miss the entity. An interpolated entity lies between its two records,
/// but an extrapolated or displaced entity could be anywhere.
bool Interpolator::may_touch(const Ray& ray, const Type& type, const PacketEntry& from) const {
  const Layout& layout = type.for_others;
  if (!layout.locator || (type.reckoning && stamp_.blends.size() > 0)) return true;
  const PacketEntry to = last_bracket(type).after.find(from);
  if (to.source == nullptr && type.reckoning) return true;
  const Codes first = scalars_of(record_of(from));
  const Codes second = to.source != nullptr ? scalars_of(record_of(to)) : first;
  if (from.entry.layout(type).is_displaced(first) || to.entry.layout(type).is_displaced(second)) return true;
  const Vec3 place = layout.location(first);
  return passes_near(ray.origin, ray.direction, ray.range, place,
                     layout.fields[*layout.locator].reach + distance(place, layout.location(second)));
}

}  // namespace tb
