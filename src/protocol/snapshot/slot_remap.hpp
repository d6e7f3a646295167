#pragma once

#include "protocol/control/session_parameters.hpp"
#include "protocol/snapshot/snapshot_log.hpp"

namespace tb {

/// Assigns each slot that is listed a place in snapshot states. Few of a large game's slots are awake and
/// relevant at once, so a new slot reuses the place of a slot that no kept snapshot has, and states stay
/// small.
class SlotRemap {
 public:
  /// How many codes of a snapshot state are allocated before any slot has a place.
  static constexpr std::size_t first_size = 256;

  /// `slots` must outlive it. The places that `slots` had assigned are discarded. `snapshot_rate` is how
  /// often `count_snapshot` is called.
  SlotRemap(Slots& slots, const SessionParameters& params, int snapshot_rate);

  /// Gives every entry's slot a place. Call it before a packet's records are read.
  void assign(Entries entries);
  /// Absence is counted in snapshots, so an outage frees no place.
  void count_snapshot() { ++snapshots_; }

 private:
  struct Occupant {
    Slot slot;
    std::int64_t listed_in;  ///< The value of `snapshots_` when a packet last listed the slot.
  };

  [[nodiscard]] bool is_assigned(Slot slot) const {
    return slots_.is_placed(slot) && occupants_[slots_.snapshot_rank(slot)].slot == slot;
  }

  Slots& slots_;
  std::int64_t longest_absence_;  ///< After this many snapshots without a slot, its place may be reused.
  std::int64_t snapshots_ = 0;
  Vector<Occupant> occupants_;  ///< Indexed by snapshot rank.
};

}  // namespace tb
