#pragma once

#include "entity/store/entities.hpp"

namespace tb {

/// One client's proxies of one transferable or shared type. Ownership explains what they are.
class Proxies {
 public:
  Proxies(Entities& entities, ClientId client, std::size_t type)
      : entities_(entities),
        type_(entities.slots().types()[type]),
        range_(entities.slots().owned_by(client, type)) {}

  [[nodiscard]] const Type& type() const { return type_; }
  /// The proxy that holds an entity, whatever its role. An id that is only reserved has none.
  [[nodiscard]] std::optional<Slot> find(EntityId id) const;
  /// The first proxy that `is_wanted(const Ownership&)` accepts.
  template <class IsWanted>
  [[nodiscard]] std::optional<Slot> find_if(IsWanted is_wanted) const {
    for (Slot slot = range_.first; slot < range_.end; ++slot) {
      if (entities_.id(slot) && is_wanted(entities_.ownership(slot))) return slot;
    }
    return std::nullopt;
  }
  /// How many have a role, and have not been given up by the step that is running.
  [[nodiscard]] int count(Ownership::Role role) const;
  [[nodiscard]] bool can_own_more() const {
    return count(Ownership::Role::owned) < type_.capacity.per_client;
  }

  [[nodiscard]] std::optional<Slot> vacant() const;
  /// The proxy of `id` if there is one. Otherwise the slot that is least missed: a vacant one, a reserved
  /// one, or one that is on its way out.
  [[nodiscard]] std::optional<Slot> room_for(EntityId id) const;
  /// Makes a slot hold `state`, which is the game's struct. If it held that entity already, views go on from
  /// the weight that it had. Otherwise it starts a new life, so that nothing is blended with what it held
  /// before.
  void hold(Slot slot, const void* state, const Ownership& ownership);

 private:
  Entities& entities_;
  const Type& type_;
  SlotRange range_;
};

/// Calls `visit(slot, Ownership&)` for each of a client's live proxies.
template <class Visit>
void for_each_proxy(const Entities& entities, ClientId client, Visit visit) {
  for (const Slots::OwnSlot& own : entities.slots().proxies()) {
    const Slot slot = entities.slots().slot_for(client, own);
    if (entities.live().contains(slot)) visit(slot, entities.ownership(slot));
  }
}

}  // namespace tb
