#include "server/world/server_world.hpp"

#include "base/misuse.hpp"
#include "entity/store/attachment.hpp"
#include "entity/store/entity_rows.hpp"

namespace tb {
namespace {

/// That is so for an entity in a loop of parents too.
bool has_too_many_parents(const Entities& entities, Slot slot) {
  int count = 0;
  return !for_each_parent(entities, slot, [&](Slot /*parent*/) { ++count; }) && count == deepest_attachment;
}

}  // namespace

ServerWorld::ServerWorld(const Slots& slots, const Tunings& tunings, const SessionParameters& params)
    : entities_(slots),
      free_slots_(slots),
      sleeping_(entities_, params.rate),
      transferable_(entities_, free_slots_, sleeping_),
      shared_(entities_, sleeping_, tunings, params),
      has_attachments_(
          std::ranges::any_of(slots.types(), [](const Type& type) { return type.exact.parent.has_value(); })),
      last_places_(slots.count(), slots.memory()) {}

EntityId ServerWorld::spawn(TypeKey key, ClientId owner, const void* state, Tick now) {
  const std::size_t type = index_of(entities_.slots().types(), key);
  const Type& described = entities_.slots().types()[type];
  if (owner && !described.is_transferable())
    return described.is_shared() ? EntityId{} : entities_.spawn(key, owner, state);
  // The last slots of a transferable type are kept for the clients' steps to spawn in.
  const std::size_t kept =
      static_cast<std::size_t>(described.capacity.per_client) * entities_.slots().max_clients();
  if (described.is_transferable() && !owner && free_slots_.count(type) <= kept) return {};
  const std::optional<Slot> slot = free_slots_.take(type);
  if (!slot) return {};
  const EntityId id = entities_.spawn_in(*slot, state);
  if (!owner || transferable_.transfer(*slot, owner, now, 1)) return id;
  despawn(id, now);
  return {};
}

void ServerWorld::despawn(EntityId id, Tick now) {
  if (!has(id)) return;
  const Slot slot = slot_of(id);
  const ClientId owner = entities_.owner_of(slot);
  keep_place(slot);
  entities_.despawn(id);
  if (entities_.slots().owner_of(slot)) return;
  sleeping_.remove(slot);
  if (owner) transferable_.update_proxies(owner, now);
  free_slots_.give_back(slot);
}

EntityId ServerWorld::respawn(EntityId id, Tick now) {
  if (!has(id)) return {};
  sleeping_.wake(slot_of(id));
  keep_place(slot_of(id));
  const EntityId renewed = entities_.renew(id);
  if (const ClientId owner = entities_.owner(renewed);
      owner && entities_.slots().type_of(slot_of(id)).is_transferable())
    transferable_.update_proxies(owner, now);
  return renewed;
}

bool ServerWorld::transfer(EntityId id, ClientId to, Tick now) {
  if (!has(id)) return false;
  const Type& type = entities_.slots().type_of(slot_of(id));
  if (!type.is_transferable())
    misuse({"Server::transfer needs Game::describe to make the entity type ", type.name, " transferable"});
  return transferable_.transfer(slot_of(id), to, now, 0);
}

bool ServerWorld::sleep(EntityId id) {
  if (!has(id) || entities_.owner(id) || parent_of(entities_, slot_of(id))) return false;
  sleeping_.sleep(slot_of(id));
  return true;
}

void* ServerWorld::find(TypeKey key, EntityId id) {
  void* object = entities_.find(key, id);
  if (object != nullptr && !is_read_only) sleeping_.check_later(slot_of(id));
  return object;
}

RawRows<EntityId> ServerWorld::all(TypeKey key) {
  const RawRows<EntityId> rows = EntityRows::all(entities_, key);
  if (!is_read_only) sleeping_.check_type_later(rows.type);
  return rows;
}

RawRows<EntityId> ServerWorld::owned_by(TypeKey key, ClientId client) {
  const RawRows<EntityId> rows = EntityRows::owned_by(entities_, client, key);
  if (!client && !is_read_only) sleeping_.check_type_later(rows.type);
  return rows;
}

void ServerWorld::remove_client(ClientId client) {
  transferable_.release_all_of(client);
  entities_.despawn_all_of(client);
}

void ServerWorld::clear() {
  entities_.live().for_each([&](Slot slot) { entities_.despawn(entities_.id(slot)); });
  free_slots_.reset();
  sleeping_.clear();
  transferable_.clear();
}

void ServerWorld::keep_place(Slot slot) {
  if (has_attachments_) last_places_.at(slot) = {entities_.id(slot), world_transform(entities_, slot)};
}

void ServerWorld::detach_orphan(Slot slot, EntityId parent) {
  const Type& type = entities_.slots().type_of(slot);
  void* object = entities_.object(slot);
  if (const LastPlace last = last_places_.get(slot); last.entity == entities_.id(slot))
    return detach(type, object, last.transform);
  // It was spawned in this very tick.
  if (slot_of(parent) < entities_.slots().count() && last_places_.get(slot_of(parent)).entity == parent)
    apply_parent(type, object, last_places_.get(slot_of(parent)).transform);
  detach(type, object, transform_of(type, object));
}

void ServerWorld::check_parents() {
  const Slots& slots = entities_.slots();
  const auto check = [&](Slot slot) {
    const Type& type = slots.type_of(slot);
    if (!type.exact.parent || slots.is_proxy(slot)) return;
    if (const EntityId parent = parent_of(entities_, slot)) {
      sleeping_.wake(slot);
      if (!has(parent) || has_too_many_parents(entities_, slot)) {
        detach_orphan(slot, parent);
      } else {
        sleeping_.wake(slot_of(parent));
        // If a parent further up is gone, the chain is mended there, and this entity's last place still
        // holds.
        if (!for_each_parent(entities_, slot, [](Slot /*parent*/) {})) return;
      }
    }
    keep_place(slot);
  };
  entities_.live().for_each(check, &sleeping_.unlisted());
}

void ServerWorld::list_awake(Vector<Entry>& awake) const {
  awake.clear();
  entities_.live().for_each(
      [&](Slot slot) {
        if (!entities_.slots().is_proxy(slot)) awake.emplace_back(slot);
      },
      &sleeping_.unlisted());
}

}  // namespace tb
