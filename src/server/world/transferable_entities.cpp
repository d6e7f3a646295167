#include "server/world/transferable_entities.hpp"
#include "entity/store/server_fields.hpp"

namespace tb {

TransferableEntities::TransferableEntities(Entities& entities, FreeSlots& free_slots,
                                           SleepingEntities& sleeping)
    : entities_(entities),
      free_slots_(free_slots),
      sleeping_(sleeping),
      reserved_(entities.slots().count(), entities.slots().memory()),
      scratch_(entities.slots().memory()) {}

template <class Visit>
void TransferableEntities::for_each_slot_of(ClientId client, Visit visit) const {
  const Slots& slots = entities_.slots();
  for (const Slots::OwnSlot& own : slots.proxies()) {
    if (slots.types()[own.type].is_transferable()) visit(slots.slot_for(client, own));
  }
}

void TransferableEntities::update_proxies(ClientId client, Tick now) {
  for_each_slot_of(client, [&](Slot proxy) { update_proxy(client, proxy, now); });
  const std::span<const Type> types = entities_.slots().types();
  for (std::size_t type = 0; type < types.size(); ++type) {
    if (types[type].is_transferable()) reserve_ids(client, type);
  }
}

void TransferableEntities::update_proxy(ClientId client, Slot proxy, Tick now) {
  using Role = Ownership::Role;
  if (!entities_.id(proxy) || entities_.ownership(proxy).role != Role::owned) return;
  Ownership& ownership = entities_.ownership(proxy);
  const Slot slot = slot_of(ownership.entity);
  const bool is_still_owned = entities_.id(slot) && entities_.owner_of(slot) == client;
  if (is_still_owned && entities_.id(slot) == ownership.entity) {
    std::memcpy(entities_.object(proxy), entities_.object(slot), entities_.slots().type_of(slot).size);
  } else if (is_still_owned) {
    // It has been respawned.
    Proxies(entities_, client, entities_.slots().type_index(slot))
        .hold(proxy, entities_.object(slot),
              {.since = {}, .entity = entities_.id(slot), .owner = client, .role = Role::owned});
  } else {
    ownership.role = entities_.is_live(ownership.entity) ? Role::leaving : Role::gone;
    ownership.owner = entities_.owner(ownership.entity);
    ownership.since = now;
  }
}

void TransferableEntities::reserve_ids(ClientId client, std::size_t type) {
  Proxies proxies(entities_, client, type);
  const int held = proxies.count(Ownership::Role::owned) + proxies.count(Ownership::Role::reserved);
  for (int missing = proxies.type().capacity.per_client - held; missing > 0; --missing) {
    const std::optional<Slot> proxy = proxies.vacant();
    const std::optional<Slot> slot = proxy ? free_slots_.take(type) : std::nullopt;
    if (!slot) return;
    const EntityId id = reserved_.at(*proxy) = entity_id(*slot, entities_.generation(*slot));
    proxies.hold(*proxy, proxies.type().prototype.data(), {.since = {}, .entity = id, .owner = {}});
  }
}

void TransferableEntities::check_reservation(Slot proxy) {
  const EntityId reserved = reserved_.get(proxy);
  if (!reserved || (entities_.id(proxy) && entities_.ownership(proxy).entity == reserved)) return;
  free_slots_.give_back(slot_of(std::exchange(reserved_.at(proxy), {})));
}

void TransferableEntities::apply_step(ClientId client) {
  for_each_slot_of(client, [&](Slot proxy) {
    check_reservation(proxy);
    if (!entities_.id(proxy) || entities_.ownership(proxy).role != Ownership::Role::owned) return;
    const Ownership& ownership = entities_.ownership(proxy);
    const Slot slot = slot_of(ownership.entity);
    reserved_.at(proxy) = {};
    if (entities_.id(slot)) {
      copy_except_server_fields(entities_.slots().type_of(slot), entities_.object(proxy),
                                entities_.object(slot), scratch_);
    } else {
      entities_.spawn_in(slot, entities_.object(proxy));
    }
    entities_.ownership(slot).owner = ownership.change == Ownership::Change::none ? client : ClientId{};
    sleeping_.wake(slot);
    if (ownership.change != Ownership::Change::despawned) return;
    sleeping_.remove(slot);
    entities_.despawn(ownership.entity);
    reserved_.at(proxy) = successor_of(ownership.entity);
  });
}

bool TransferableEntities::transfer(Slot slot, ClientId to, Tick now, float weight) {
  const ClientId from = entities_.owner_of(slot);
  if (from == to) return true;
  if (to) {
    for_each_slot_of(to, [&](Slot proxy) { update_proxy(to, proxy, now); });
    Proxies proxies(entities_, to, entities_.slots().type_index(slot));
    const std::optional<Slot> proxy = proxies.room_for(entities_.id(slot));
    if (!proxy || !proxies.can_own_more()) return false;
    proxies.hold(*proxy, entities_.object(slot),
                 {.since = now,
                  .entity = entities_.id(slot),
                  .weight = weight,
                  .owner = to,
                  .role = Ownership::Role::owned});
    check_reservation(*proxy);
    sleeping_.wake(slot);
  }
  entities_.ownership(slot).owner = to;
  if (from) for_each_slot_of(from, [&](Slot proxy) { update_proxy(from, proxy, now); });
  return true;
}

void TransferableEntities::release_all_of(ClientId client) {
  for_each_slot_of(client, [&](Slot proxy) {
    if (!entities_.id(proxy)) return;
    const Slot slot = slot_of(entities_.ownership(proxy).entity);
    if (entities_.id(slot) && entities_.owner_of(slot) == client) entities_.ownership(slot).owner = {};
    entities_.despawn(entities_.id(proxy));
    check_reservation(proxy);
  });
}

void TransferableEntities::clear() {
  reserved_.for_each([](EntityId& id) { id = {}; });
}

}  // namespace tb
