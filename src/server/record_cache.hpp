#pragma once

#include "sim/snapshot.hpp"

namespace tb {

/// Codes the entities once for each baseline in use, for every client that shares it to copy. They are coded
/// end to end with their framing, so that a run of them is one copy.
class RecordCache {
 public:
  /// `slots` and `seen` must outlive it.
  RecordCache(const Slots& slots, const History& seen, const Terms& terms);

  /// Few ticks may serve as baselines, so that many clients share each.
  [[nodiscard]] static bool is_baseline(const Terms& terms, Tick tick) {
    return terms.snapshots_until(tick) % std::max(1, terms.snapshot_rate / baselines_a_second) == 0;
  }

  /// Forgets the last snapshot.
  void begin(Tick tick);
  /// The slots that hold an entity in this snapshot, in order.
  [[nodiscard]] std::span<const Slot> live() const { return live_; }

  /// Writes as many as fit of the live entities from place `first` to `end` of that list, and returns where
  /// it stopped. `age` is that of a baseline that `seen` holds, or 0 for none.
  std::size_t copy(std::size_t first, std::size_t end, std::int64_t age, RecordFraming& framing,
                   BitWriter& out);

  /// Calls `visit(layout, base lanes, lanes, copies)` for each record of this snapshot.
  template <class Visit>
  void for_each(Visit visit) const {
    for (std::size_t row = 0; row < ages_.size(); ++row) {
      std::int64_t copies = 0;
      for (std::size_t place = 0; place < live_.size(); ++place) {
        copies += marks_[row * (live_.size() + 1) + place].more_copies;
        const Layout& layout = slots_->type_of(live_[place]).seen;
        visit(layout, base_lanes(layout, base(live_[place], ages_[row])),
              lanes_of(slots_->seen(frame_, live_[place])), static_cast<std::uint64_t>(copies));
      }
    }
  }

 private:
  static constexpr int baselines_a_second = 16;

  /// Where one entity lies in `bytes_`, in bits. Each row has a last mark for its end.
  struct Mark {
    std::size_t framing = 0, record = 0;
    std::int64_t more_copies = 0;  ///< Than were made of the entity before.
  };

  [[nodiscard]] Codes base(Slot slot, std::int64_t age) const {
    return age == 0 ? Codes{} : slots_->seen(seen_->find(tick_ - age), slot);
  }
  [[nodiscard]] std::span<Mark> row_for(std::int64_t age);
  void encode_row(std::int64_t age);

  const Slots* slots_;
  const History* seen_;
  std::size_t longest_row_ = 0;  ///< In bytes.
  Tick tick_;
  Codes frame_;
  std::vector<Slot> live_;
  std::vector<std::int64_t> ages_;  ///< The baselines in use. Each has a row of marks.
  std::vector<Mark> marks_;
  std::vector<std::uint8_t> bytes_;
  std::size_t used_bytes_ = 0;
};

}  // namespace tb
