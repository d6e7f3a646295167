#pragma once

#include "sim/terms.hpp"
#include "state/history.hpp"
#include "state/slots.hpp"

namespace tb {

/// Codes each entity against each baseline in use once a snapshot, for every client that shares it to copy.
class RecordCache {
 public:
  struct Coded {
    std::uint32_t offset = 0;
    std::uint32_t bits = 0;  ///< 0 until it is coded.
    std::uint32_t copies = 0;
  };

  /// `slots` and `seen` must outlive it.
  RecordCache(const Slots& slots, const History& seen, const Terms& terms);

  /// Few ticks may serve as baselines, so that many clients share each.
  [[nodiscard]] static bool is_baseline(const Terms& terms, Tick tick) {
    return terms.snapshots_until(tick) % std::max(1, terms.snapshot_rate / 32) == 0;
  }

  /// Forgets the last snapshot.
  void begin(Tick tick);
  /// The slots that hold an entity in this snapshot, in order.
  [[nodiscard]] std::span<const Slot> live() const { return live_; }
  /// `age` is that of a baseline that `seen` holds, or 0 for none.
  [[nodiscard]] Coded& find(Slot slot, std::int64_t age);
  void copy(Coded& coded, BitWriter& out) const;

  /// Calls `visit(layout, base lanes, lanes, copies)` for each record that this snapshot used.
  template <class Visit>
  void for_each(Visit visit) const {
    for (std::size_t i = 0; i < ages_.size() * slots_->count(); ++i) {
      if (coded_[i].copies == 0) continue;
      const Slot slot = i % slots_->count();
      const Layout& layout = slots_->type_of(slot).seen;
      visit(layout, base_lanes(layout, record(slot, ages_[i / slots_->count()])),
            lanes_of(slots_->seen(frame_, slot)), coded_[i].copies);
    }
  }

 private:
  [[nodiscard]] Codes record(Slot slot, std::int64_t age) const {
    return age == 0 ? Codes{} : slots_->seen(seen_->find(tick_ - age), slot);
  }
  void choose_row(std::int64_t age);
  void encode(Slot slot, std::int64_t age, Coded& coded);

  const Slots* slots_;
  const History* seen_;
  Tick tick_;
  Codes frame_;
  std::vector<Slot> live_;
  std::vector<std::int64_t> ages_;  ///< The baselines in use. Each has a row of `coded_`.
  std::vector<Coded> coded_;
  std::size_t row_ = 0;  ///< The last that was asked for.
  std::vector<std::uint8_t> bytes_;
};

inline RecordCache::Coded& RecordCache::find(Slot slot, std::int64_t age) {
  if (row_ == ages_.size() || ages_[row_] != age) choose_row(age);
  Coded& coded = coded_[row_ * slots_->count() + slot];
  if (coded.bits == 0) encode(slot, age, coded);
  return coded;
}

inline void RecordCache::copy(Coded& coded, BitWriter& out) const {
  ++coded.copies;
  out.write_bits(Bytes(bytes_).subspan(coded.offset), coded.bits);
}

}  // namespace tb
