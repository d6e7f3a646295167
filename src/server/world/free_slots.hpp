#pragma once

#include "base/paged.hpp"
#include "entity/store/slots.hpp"

namespace tb {

/// Queues the vacant unowned slots of each type, in the order in which they became vacant. Reusing the oldest
/// first spreads generations over all the slots, which delays the day when an old id names a new entity.
class FreeSlots {
 public:
  /// `slots` must outlive it.
  explicit FreeSlots(const Slots& slots) : slots_(slots), queues_(slots.memory()) {
    for (std::size_t type = 0; type < slots.types().size(); ++type)
      queues_.push_back({0, unowned(type).size(), {unowned(type).size(), slots.memory()}});
  }

  /// Marks every slot as vacant, with the lowest to be taken first.
  void reset() {
    for (std::size_t type = 0; type < queues_.size(); ++type) {
      queues_[type].oldest = 0;
      queues_[type].size = unowned(type).size();
    }
  }

  [[nodiscard]] std::size_t count(std::size_t type) const {
    return static_cast<std::size_t>(queues_[type].size);
  }

  [[nodiscard]] std::optional<Slot> take(std::size_t type) {
    Queue& queue = queues_[type];
    if (queue.size == 0) return std::nullopt;
    --queue.size;
    const std::uint64_t place = queue.oldest++;
    // In the ring's first lap no slot has been used yet, so they need not be listed.
    const SlotRange range = unowned(type);
    return place < range.size() ? range.first + place : queue.ring.get(place % range.size());
  }

  void give_back(Slot slot) {
    const std::size_t type = slots_.type_index(slot);
    Queue& queue = queues_[type];
    queue.ring.at((queue.oldest + queue.size++) % unowned(type).size()) = static_cast<std::uint32_t>(slot);
  }

 private:
  struct Queue {
    std::uint64_t oldest, size;
    Paged<std::uint32_t> ring;
  };

  [[nodiscard]] SlotRange unowned(std::size_t type) const { return slots_.owned_by({}, type); }

  const Slots& slots_;
  Vector<Queue> queues_;  ///< By type.
};

}  // namespace tb
