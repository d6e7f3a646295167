#pragma once

#include "entity/store/history.hpp"
#include "protocol/snapshot/snapshot_log.hpp"
#include "sim/view/broad_phase.hpp"

namespace tb {

/// The `BroadPhase::coarse_position` of each record in a history of snapshot states. They lie side by side,
/// so that a search need not touch the records at all.
class CoarsePositions {
 public:
  /// `slots` must outlive it.
  CoarsePositions(const Slots& slots, std::int64_t ticks)
      : slots_(&slots), places_(ticks, first_size, slots.memory()) {}

  void add(Tick tick, Codes state, Entries entries) {
    places_.widen(slots_->snapshot_ranks());
    const std::span<Code> places = places_.claim(tick);
    for (const Entry entry : entries) {
      if (entry.is_deferred()) continue;
      const Slot slot = entry.slot();
      places[slots_->snapshot_rank(slot)] = BroadPhase::coarse_position(
          slots_->type_of(slot).for_others, scalars_of(slots_->record_in(state, slot)));
    }
  }

  void release(Tick tick) { places_.release(tick); }
  void lengthen(std::int64_t ticks) { places_.lengthen(ticks); }

  /// The coarse positions at `tick`, indexed by `Slots::snapshot_rank`. Empty if the tick is not kept.
  [[nodiscard]] Codes at(Tick tick) const { return places_.find(tick); }

 private:
  static constexpr std::size_t first_size = 64;

  const Slots* slots_;
  History places_;
};

}  // namespace tb
