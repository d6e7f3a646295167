#pragma once

#include "entity/store/entities.hpp"
#include "entity/store/sleepers.hpp"
#include "protocol/snapshot/snapshot_log.hpp"

namespace tb {

/// Puts the server's entities to sleep, and wakes those that the game changes.
///
/// | State | `asleep_` | `unlisted_` | In snapshots | Has a record |
/// |---|---|---|---|---|
/// | Awake | | | Yes | |
/// | Falling asleep, until the clients have acknowledged its record | Yes | | Yes | Yes |
/// | Asleep | Yes | Yes | | Yes |
///
/// So it never vanishes from a screen. One that wakes is in the next snapshot, which takes precedence over a
/// record that a client still has.
class SleepingEntities {
 public:
  /// `entities` must outlive it.
  SleepingEntities(Entities& entities, TickRate rate);

  /// The slot must be live and unowned.
  void sleep(Slot slot);
  void wake(Slot slot);
  /// Call it when a slot's entity is despawned.
  void remove(Slot slot);
  [[nodiscard]] bool is_asleep(Slot slot) const { return asleep_.contains(slot); }
  void clear();

  /// The game has been handed a pointer to this entity, or to all of a type, so it may have changed them.
  void check_later(Slot slot) {
    if (asleep_.contains(slot) && !suspected_.contains(slot)) {
      suspected_.insert(slot);
      suspects_.push_back(slot);
    }
  }
  void check_type_later(std::size_t type) { suspected_types_[type] = 1; }

  /// `listed` has the entities of the tick before. Every client has acknowledged the changes up to
  /// `acknowledged`.
  void end_tick(Tick tick, Entries listed, Tick acknowledged);

  /// The entities that snapshots leave out.
  [[nodiscard]] const SlotSet& unlisted() const { return unlisted_; }
  [[nodiscard]] const Sleepers& records() const { return records_; }
  /// The slots whose record clients must be told of since the last `end_tick`.
  [[nodiscard]] std::span<const Slot> changes() const { return changes_; }

 private:
  struct Waiting {
    Slot slot;
    Tick since;
  };

  /// Wakes a sleeper if it has changed.
  void check(Slot slot);
  void check_suspects();
  void update_record(Slot slot, Tick tick, Entries listed);
  void put(Slot slot, Codes record, Tick tick);
  void finish_falling_asleep(Slot slot);
  void unlist(Slot slot);
  /// Rounds the entity, and returns its record as others see it. That lasts until the next call.
  [[nodiscard]] Codes pack(Slot slot);

  Entities& entities_;
  TickRate rate_;
  Sleepers records_;
  SlotSet asleep_, unlisted_, suspected_;
  SlotSet just_asleep_;     ///< `sleep` was called for these in this tick, so no change wakes them.
  Vector<Slot> to_update_;  ///< These have been put to sleep, woken or despawned in this tick.
  Vector<Slot> suspects_, changes_;
  Vector<std::uint8_t> suspected_types_;
  std::size_t next_word_ = 0;  ///< Where the sweep of `asleep_` goes on.
  Paged<Tick> recorded_at_;    ///< By slot: when its record last changed.
  Deque<Waiting> falling_asleep_, woken_;
  std::optional<Tick> last_version_at_;
  Vector<Code> scratch_;
};

}  // namespace tb
