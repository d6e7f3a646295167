#pragma once

#include "base/paged.hpp"
#include "entity/store/entities.hpp"
#include "entity/store/history.hpp"
#include "protocol/snapshot/snapshot_log.hpp"

namespace tb {

/// Finds the live entities near a point, and lists those that have spawned, despawned or teleported since the
/// last snapshot.
class RelevancyGrid {
 public:
  /// `entities` must outlive it, and is asked only where attached entities are.
  explicit RelevancyGrid(const Entities& entities);

  /// Call it once for each snapshot. `state` and `live` must last until the next call.
  void update(Tick tick, Codes state, Entries live);

  [[nodiscard]] Entries live() const { return live_; }
  /// The slots whose entity has spawned, despawned, respawned or teleported since the last snapshot, sorted.
  [[nodiscard]] Entries changed() const { return changed_; }
  [[nodiscard]] bool is_alive(Slot slot) const { return slot_info_.get(slot).alive_in == update_number_; }
  /// Whether the last snapshot had this life code and these teleport counters in a live slot.
  [[nodiscard]] bool has(Slot slot, Code life, std::uint32_t teleports) const {
    return slot_info_.get(slot).life == life && slot_info_.get(slot).teleports == teleports;
  }
  /// The tick from which this live slot has been occupied in every snapshot.
  [[nodiscard]] Tick alive_since(Slot slot) const { return slot_info_.get(slot).since; }
  [[nodiscard]] bool has_changed(Slot slot) const {
    return slot_info_.get(slot).changed_in == update_number_;
  }
  /// Whether the slot's entity is within `radius` of `centre`. An entity with no location always is.
  [[nodiscard]] bool is_within(Slot slot, Vec3 centre, float radius) const;
  /// The live entities for which `is_within` is true, sorted by slot. The list may be kept in `found`.
  [[nodiscard]] Entries within(Vec3 centre, float radius, Vector<Entry>& found);
  /// Sorts the entities into a grid over the two axes along which they are most spread out. `within` does
  /// that on demand, so call this before several threads call that.
  void build_grid();

 private:
  struct SlotInfo {
    std::uint64_t alive_in = 0, changed_in = 0;  ///< Values of `update_number_`, which numbers the updates.
    Code life = 0;
    std::uint32_t teleports = 0;
    Tick since;
  };
  struct Located {
    Vec3 place;
    Entry entry;
  };

  [[nodiscard]] std::size_t cell_along(std::size_t axis, Vec3 place) const;

  [[nodiscard]] Vec3 location_of(Slot slot) const;

  const Entities* entities_;
  const Slots* slots_;
  Codes state_;
  Entries live_;
  std::uint64_t update_number_ = 1;
  Paged<SlotInfo> slot_info_;
  Vector<Entry> live_before_{slots_->memory()}, changed_{slots_->memory()};

  bool has_grid_ = false;
  std::array<float Vec3::*, 2> axes_{};
  Vec3 corner_;
  float cells_per_unit_ = 0;
  Vector<Located> unsorted_{slots_->memory()}, located_{slots_->memory()};  ///< `located_` is sorted by cell.
  Vector<Entry> everywhere_{slots_->memory()};
  Vector<std::uint32_t> cell_starts_;
};

}  // namespace tb
