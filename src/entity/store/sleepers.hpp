#pragma once

#include <tickback/time.hpp>

#include "base/paged.hpp"
#include "entity/store/sleeper_table.hpp"

namespace tb {

/// A set of sleeping entities, as others see them, in each of its recent versions. Snapshots leave sleepers
/// out. Each client has a set of them, which is sent reliably, and a view stamp names the version that its
/// frame showed.
class Sleepers {
 public:
  using Version = SleeperTable::Version;

  /// How long a replaced record stays, which is longer than any view can reach back.
  static constexpr Duration usual_memory = 5s;

  /// `slots` must outlive it. It begins empty, at version 0.
  explicit Sleepers(const Slots& slots);

  /// Starts a later version, for `put` to change.
  void begin_version(Version version, Tick tick);
  /// Sets a slot's record in the newest version. An empty record removes the slot.
  void put(Slot slot, Codes record);
  /// Frees the records that were replaced before `tick`. The versions from before then can no longer be asked
  /// for.
  void forget_before(Tick tick);
  void clear();
  /// Whether the changes that are kept take more memory than an honest sender could need. A reader must then
  /// stop.
  [[nodiscard]] bool is_overfull() const {
    return codes_kept_ + versions_.size() * overhead > most_codes_kept;
  }

  [[nodiscard]] Version newest() const { return versions_.empty() ? oldest_ : versions_.back().number; }
  [[nodiscard]] Version oldest() const { return oldest_; }
  /// The last version that was begun at or before `tick`.
  [[nodiscard]] Version version_at(Tick tick) const;
  /// Changes with each `clear`, after which the numbers of versions are used again.
  [[nodiscard]] std::uint32_t times_cleared() const { return times_cleared_; }

  /// Empty if that version does not have the slot. The record lasts until the next `put`.
  [[nodiscard]] Codes find(Slot slot, Version version) const;
  [[nodiscard]] Codes find(Slot slot) const { return find(slot, newest()); }
  /// Whether any version that is kept has this record in the slot.
  [[nodiscard]] bool has_had(Slot slot, Codes record) const;
  [[nodiscard]] const SleeperTable& of_type(std::size_t type) const { return tables_[type]; }
  void list_all(Version version, Vector<Slot>& out) const;

  /// Calls `visit(version, tick, slot)` for each change after version `from`, up to version `to`, in order.
  template <class Visit>
  void for_each_change(Version from, Version to, Visit visit) const {
    for (auto version = std::ranges::upper_bound(versions_, from, {}, &Changes::number);
         version != versions_.end() && version->number <= to; ++version) {
      for (std::uint64_t i = version->first; i < version->end; ++i)
        visit(version->number, version->tick, Slot{changed_[static_cast<std::size_t>(i - forgotten_)]});
    }
  }

 private:
  static constexpr std::size_t most_codes_kept = 3 * Slots::max_state_codes;
  static constexpr std::size_t overhead = 8;  ///< In codes, of a change or a version.

  [[nodiscard]] std::size_t cost_of(Slot slot) const {
    return overhead + slots_->type_of(slot).for_others.size();
  }

  /// One version. Its slots are those from `first` up to `end`, counting all that were ever put in
  /// `changed_`.
  struct Changes {
    Version number;
    Tick tick;
    std::uint64_t first, end;
  };

  const Slots* slots_;
  Vector<SleeperTable> tables_;             ///< By type.
  Paged<SleeperTable::Index> newest_rows_;  ///< By slot.
  Deque<Changes> versions_;
  Deque<std::uint32_t> changed_;
  std::uint64_t forgotten_ = 0;  ///< How many slots have left the front of `changed_`.
  std::size_t codes_kept_ = 0;   ///< For the slots in `changed_`.
  Version oldest_ = 0;
  std::uint32_t times_cleared_ = 0;
};

}  // namespace tb
