#include "server/record_cache.hpp"

namespace tb {

RecordCache::RecordCache(const Slots& slots, const History& seen, const Terms& terms)
    : slots_(&slots), seen_(&seen) {
  for (Slot slot = 0; slot < slots.count(); ++slot) {
    longest_row_ += (max_record_bits(slots.type_of(slot).seen) + RecordFraming::max_bits + 7) / 8;
  }
  // At most twice `baselines_a_second` can be in use, and one client seldom has more than a few.
  const auto rows = static_cast<std::size_t>(std::min(2 * baselines_a_second + 2, 8 * terms.max_clients));
  live_.reserve(slots.count());
  ages_.reserve(rows);
  marks_.reserve(rows * (slots.count() + 1));
  bytes_.reserve(rows * longest_row_);
}

void RecordCache::begin(Tick tick) {
  tick_ = tick;
  frame_ = seen_->find(tick);
  ages_.clear();
  marks_.clear();
  used_bytes_ = 0;
  live_.clear();
  for (Slot slot = 0; slot < slots_->count(); ++slot) {
    if (is_live(slots_->seen(frame_, slot))) live_.push_back(slot);
  }
}

std::size_t RecordCache::copy(std::size_t first, std::size_t end, std::int64_t age, RecordFraming& framing,
                              BitWriter& out) {
  const std::span<Mark> row = row_for(age);
  const std::size_t start = row[first].record;
  while (end > first && row[end].framing - start + RecordFraming::max_bits > out.bits_left()) --end;
  if (end == first) return first;

  framing.introduce(live_[first], age, out);
  out.write_bits(bytes_, start, row[end].framing - start);
  framing.skip_to(live_[end - 1]);
  ++row[first].more_copies;
  --row[end].more_copies;
  return end;
}

std::span<RecordCache::Mark> RecordCache::row_for(std::int64_t age) {
  const auto row = static_cast<std::size_t>(std::ranges::find(ages_, age) - ages_.begin());
  if (row == ages_.size()) encode_row(age);
  return std::span(marks_).subspan(row * (live_.size() + 1), live_.size() + 1);
}

void RecordCache::encode_row(std::int64_t age) {
  ages_.push_back(age);
  bytes_.resize(std::max(bytes_.size(), used_bytes_ + longest_row_));
  BitWriter out(bytes_);
  out.rewind(used_bytes_ * 8);
  RecordFraming framing(0, out);
  const Codes baseline = age == 0 ? Codes{} : seen_->find(tick_ - age);
  for (const Slot slot : live_) {
    const std::size_t start = out.bits();
    framing.introduce(slot, age, out);
    marks_.push_back({start, out.bits()});
    write_record(slots_->type_of(slot).seen, age == 0 ? baseline : slots_->seen(baseline, slot),
                 slots_->seen(frame_, slot), out);
  }
  marks_.push_back({out.bits(), out.bits()});
  used_bytes_ = out.size();
}

}  // namespace tb
