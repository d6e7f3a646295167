#pragma once

#include "entity/store/entities.hpp"

namespace tb {

/// The most parents that an entity may have above it.
inline constexpr int deepest_attachment = 8;

// These take an entity's struct, and go by its `attaches`, `locates` and `orients` fields.
[[nodiscard]] EntityId parent_of(const Type& type, const void* object);
[[nodiscard]] Vec3 position_of(const Type& type, const void* object);
[[nodiscard]] Transform transform_of(const Type& type, const void* object);
/// Turns coordinates that are relative to `parent` into those that `parent` itself is given in.
void apply_parent(const Type& type, void* object, const Transform& parent);
/// Clears the parent, and puts the entity at `place` in the world.
void detach(const Type& type, void* object, const Transform& place);

/// The parent of a live slot's entity. It is empty if there is none, and may have been despawned.
[[nodiscard]] inline EntityId parent_of(const Entities& entities, Slot slot) {
  const Type& type = entities.slots().type_of(slot);
  return type.exact.parent ? parent_of(type, entities.object(slot)) : EntityId{};
}

/// Calls `visit(slot)` for the parent of a live slot, for its parent and so on. Returns false if the chain is
/// broken or too long.
template <class Visit>
bool for_each_parent(const Entities& entities, Slot slot, Visit visit) {
  for (int depth = 0; const EntityId parent = parent_of(entities, slot); ++depth) {
    if (depth == deepest_attachment || !entities.is_live(parent)) return false;
    visit(slot = slot_of(parent));
  }
  return true;
}

/// Where a live slot's entity is in the world, among entities whose coordinates are still relative.
[[nodiscard]] Transform world_transform(const Entities& entities, Slot slot);

}  // namespace tb
