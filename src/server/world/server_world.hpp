#pragma once

#include "server/world/shared_entities.hpp"
#include "server/world/transferable_entities.hpp"

namespace tb {

/// The server's entities, with all that happens to them outside a step: spawning, changing owner, losing a
/// parent, and sleeping.
class ServerWorld {
 public:
  /// The references must outlive it.
  ServerWorld(const Slots& slots, const Tunings& tunings, const SessionParameters& params);

  [[nodiscard]] Entities& entities() { return entities_; }
  [[nodiscard]] const Entities& entities() const { return entities_; }
  [[nodiscard]] TransferableEntities& transferable() { return transferable_; }
  [[nodiscard]] SharedEntities& shared() { return shared_; }
  [[nodiscard]] SleepingEntities& sleeping() { return sleeping_; }
  /// False for the ids of proxies too, which are not the game's to use.
  [[nodiscard]] bool has(EntityId id) const {
    return entities_.is_live(id) && !entities_.slots().is_proxy(slot_of(id));
  }

  // These implement the calls of Server. `now` is the current tick.
  EntityId spawn(TypeKey key, ClientId owner, const void* state, Tick now);
  void despawn(EntityId id, Tick now);
  EntityId respawn(EntityId id, Tick now);
  bool transfer(EntityId id, ClientId to, Tick now);
  bool sleep(EntityId id);
  [[nodiscard]] void* find(TypeKey key, EntityId id);
  [[nodiscard]] RawRows<EntityId> all(TypeKey key);
  [[nodiscard]] RawRows<EntityId> owned_by(TypeKey key, ClientId client);
  /// True while snapshots are sent. The game may change no entity then, and may read them on several threads.
  bool is_read_only = false;

  /// Despawns a client's entities, apart from the transferable ones.
  void remove_client(ClientId client);
  void clear();

  /// Detaches the entities whose parents are gone, where they last were, and keeps the other parents awake.
  void check_parents();
  /// Lists the entities that go into a snapshot.
  void list_awake(Vector<Entry>& awake) const;

 private:
  struct LastPlace {
    EntityId entity;
    Transform transform;
  };

  /// Notes where an entity is, in case it or its children are detached later.
  void keep_place(Slot slot);
  void detach_orphan(Slot slot, EntityId parent);

  Entities entities_;
  FreeSlots free_slots_;
  SleepingEntities sleeping_;
  TransferableEntities transferable_;
  SharedEntities shared_;
  bool has_attachments_;
  /// By slot: where each entity that can be attached, or was despawned, last was in the world.
  Paged<LastPlace> last_places_;
};

}  // namespace tb
