#pragma once

#include "base/paged.hpp"
#include "protocol/snapshot/entity_deltas.hpp"

namespace tb {

/// Chooses which entities are deferred when a snapshot has no room for all. A deferred entity's priority
/// grows by its weight, and the highest priorities go first, so none is deferred for ever. Baseline snapshots
/// use separate, more even priorities, because an entity that missed them all would be costly to send.
class PriorityAccumulator {
 public:
  explicit PriorityAccumulator(std::size_t slots, Memory memory = default_memory())
      : waits_(slots, memory), queue_(memory) {}

  /// Marks as deferred the entries that do not fit in `bits`. The three spans are parallel. If `weights` is
  /// empty, every weight is 1.
  void defer(std::span<Entry> entries, std::span<const EncodedDelta> deltas, std::span<const float> weights,
             bool is_baseline, std::int64_t bits);

 private:
  struct Wait {
    float weight;
    float baselines;
  };

  Paged<Wait> waits_;  ///< By slot.
  Vector<std::pair<float, std::uint32_t>> queue_;
};

}  // namespace tb
