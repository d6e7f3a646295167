#include "client/session/spawn_lists.hpp"

namespace tb {

SpawnLists::SpawnLists(const Slots& slots)
    : shown_(slots.count(), slots.memory()), spawned_(slots.memory()), despawned_(slots.memory()) {
  spawned_.reserve(slots.usual_count());
  despawned_.reserve(slots.usual_count());
}

void SpawnLists::begin_frame() {
  spawned_.clear();
  despawned_.clear();
}

void SpawnLists::compare_with(const Interpolator& view) {
  const Entities& entities = view.entities();
  for (const std::span<const Slot> slots : {view.posed(), view.reconsidered()}) {
    for (const Slot slot : slots) {
      const EntityId id = entities.id(slot);
      if (shown_.get(slot) == id || entities.slots().is_proxy(slot)) continue;
      if (const EntityId before = std::exchange(shown_.at(slot), id)) despawned_.push_back(before);
      if (id) spawned_.push_back(id);
    }
  }
  std::ranges::sort(spawned_, {}, slot_of);
  std::ranges::sort(despawned_, {}, slot_of);
}

void SpawnLists::despawn_all() {
  shown_.for_each([&](EntityId& id) {
    if (id) despawned_.push_back(std::exchange(id, {}));
  });
}

}  // namespace tb
