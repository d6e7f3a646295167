#pragma once

#include "sim/view/interpolator.hpp"

namespace tb {

/// Lists the entities that enter and leave a client's view with each frame, in the order of their slots.
class SpawnLists {
 public:
  /// `slots` must outlive it.
  explicit SpawnLists(const Slots& slots);

  void begin_frame();
  /// Call it for each frame, with its finished view.
  void compare_with(const Interpolator& view);
  /// For when the level or the connection ends.
  void despawn_all();

  [[nodiscard]] std::span<const EntityId> spawned() const { return spawned_; }
  [[nodiscard]] std::span<const EntityId> despawned() const { return despawned_; }

 private:
  Paged<EntityId> shown_;  ///< By slot.
  Vector<EntityId> spawned_, despawned_;
};

}  // namespace tb
