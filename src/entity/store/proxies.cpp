#include "entity/store/proxies.hpp"

namespace tb {

std::optional<Slot> Proxies::find(EntityId id) const {
  return find_if(
      [&](const Ownership& one) { return one.entity == id && one.role != Ownership::Role::reserved; });
}

int Proxies::count(Ownership::Role role) const {
  int count = 0;
  for (Slot slot = range_.first; slot < range_.end; ++slot) {
    if (!entities_.id(slot)) continue;
    const Ownership& ownership = entities_.ownership(slot);
    if (ownership.role == role && ownership.change <= Ownership::Change::touched) ++count;
  }
  return count;
}

std::optional<Slot> Proxies::vacant() const {
  for (Slot slot = range_.first; slot < range_.end; ++slot) {
    if (!entities_.id(slot)) return slot;
  }
  return std::nullopt;
}

std::optional<Slot> Proxies::room_for(EntityId id) const {
  using Role = Ownership::Role;
  // Two proxies must never stand for one slot, even if they are of different lives.
  std::optional<Slot> slot =
      find_if([&](const Ownership& one) { return slot_of(one.entity) == slot_of(id); });
  if (!slot) slot = vacant();
  if (!slot) slot = find_if([](const Ownership& one) { return one.role == Role::reserved; });
  if (slot) return slot;
  // Ending a shared entity's proxy before the view has caught up would undo a touch on screen.
  return find_if([&](const Ownership& one) {
    return one.role >= Role::leaving && one.change == Ownership::Change::none &&
           (one.weight < 1 || type_.is_transferable());
  });
}

void Proxies::hold(Slot slot, const void* state, const Ownership& ownership) {
  const bool goes_on = entities_.id(slot) && entities_.ownership(slot).is_visible() &&
                       entities_.ownership(slot).entity == ownership.entity;
  const float weight = goes_on ? entities_.ownership(slot).weight : ownership.weight;
  if (!goes_on) entities_.despawn(entities_.id(slot));
  entities_.spawn_in(slot, state);
  entities_.ownership(slot) = ownership;
  entities_.ownership(slot).weight = weight;
}

}  // namespace tb
