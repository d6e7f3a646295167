#include "protocol/snapshot/slot_remap.hpp"

namespace tb {

namespace {

/// A packet may come as late as the longest history is long, and its baseline is older still.
std::int64_t ticks_to_keep_a_place(SessionParameters params) {
  params.rewind_kept = longest_rewind;
  return params.history_ticks() + params.ticks_in(oldest_baseline);
}

}  // namespace

SlotRemap::SlotRemap(Slots& slots, const SessionParameters& params, int snapshot_rate)
    : slots_(slots),
      longest_absence_(ticks_to_keep_a_place(params) * snapshot_rate / params.rate.hz),
      occupants_(slots.memory()) {
  slots.place_on_demand();
  occupants_.reserve(slots.usual_count());
}

void SlotRemap::assign(Entries entries) {
  bool any_is_new = false;
  for (const Entry entry : entries) {
    if (is_assigned(entry.slot())) {
      occupants_[slots_.snapshot_rank(entry.slot())].listed_in = snapshots_;
    } else {
      any_is_new = true;
    }
  }
  if (!any_is_new) return;

  // Entries are grouped by type, so each type takes one pass over the occupants.
  std::size_t type = 0, rank = 0;
  for (const Entry entry : entries) {
    const Slot slot = entry.slot();
    if (is_assigned(slot)) continue;
    if (std::exchange(type, slots_.type_index(slot)) != slots_.type_index(slot)) rank = 0;
    const auto has_left = [&](const Occupant& occupant) {
      return snapshots_ - occupant.listed_in > longest_absence_ && slots_.type_index(occupant.slot) == type;
    };
    while (rank < occupants_.size() && !has_left(occupants_[rank])) ++rank;
    if (rank < occupants_.size()) {
      slots_.share_place(slot, occupants_[rank].slot);
    } else {
      slots_.place_in_snapshots(slot);
      occupants_.emplace_back();
    }
    occupants_[rank++] = {slot, snapshots_};
  }
}

}  // namespace tb
