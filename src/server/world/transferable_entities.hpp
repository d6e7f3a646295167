#pragma once

#include "entity/store/proxies.hpp"
#include "server/world/free_slots.hpp"
#include "server/world/sleeping_entities.hpp"

namespace tb {

/// Keeps the entities that can change owner in step with their owners' proxies.
class TransferableEntities {
 public:
  /// The references must outlive it.
  TransferableEntities(Entities& entities, FreeSlots& free_slots, SleepingEntities& sleeping);

  /// Brings what the server has done to a client's entities into its proxies, and reserves ids for it to
  /// spawn with.
  void update_proxies(ClientId client, Tick now);
  /// Brings what a step has done to a client's proxies into the entities.
  void apply_step(ClientId client);

  /// `slot` must be live and of a transferable type. Returns false if `to` has no room.
  bool transfer(Slot slot, ClientId to, Tick now, float weight);
  /// Leaves a client's entities with no owner, and takes back its reserved ids.
  void release_all_of(ClientId client);
  void clear();

 private:
  void update_proxy(ClientId client, Slot proxy, Tick now);
  void reserve_ids(ClientId client, std::size_t type);
  /// Frees the slot that a proxy had reserved, if the proxy now stands for another.
  void check_reservation(Slot proxy);
  template <class Visit>
  void for_each_slot_of(ClientId client, Visit visit) const;

  Entities& entities_;
  FreeSlots& free_slots_;
  SleepingEntities& sleeping_;
  Paged<EntityId> reserved_;  ///< By proxy: the id whose vacant slot it is keeping out of `free_slots_`.
  Vector<Code> scratch_;
};

}  // namespace tb
