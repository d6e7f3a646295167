#pragma once

#include "entity/store/entities.hpp"

namespace tb {

/// Lists entities for a game to loop over. The lists are live: they skip what is despawned during the loop.
class EntityRows {
 public:
  [[nodiscard]] static RawRows<EntityId> all(const Entities& entities, TypeKey key);
  /// With the empty id, it lists the entities that have no owner.
  [[nodiscard]] static RawRows<EntityId> owned_by(const Entities& entities, ClientId client, TypeKey key);
  /// What a client's step works on. For a transferable or shared type, the rows are the client's proxies.
  [[nodiscard]] static RawRows<EntityId> predicted_by(const Entities& entities, ClientId client, TypeKey key);

 private:
  static void next_of_all(RawRows<EntityId>& rows);
  static void next_in_own_slots(RawRows<EntityId>& rows);
  static void next_unowned(RawRows<EntityId>& rows);
  static void next_proxy(RawRows<EntityId>& rows);
  static void next_behind_proxy(RawRows<EntityId>& rows);
  static void take_next_page(RawRows<EntityId>& rows, SlotRange range);
  static void take_one(RawRows<EntityId>& rows, Slot slot);
};

}  // namespace tb
