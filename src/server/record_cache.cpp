#include "server/record_cache.hpp"

namespace tb {

RecordCache::RecordCache(const Slots& slots, const History& seen, const Terms& terms)
    : slots_(&slots), seen_(&seen) {
  // At most 64 ticks of any second are baselines, and one client seldom has more than a few in use.
  const auto rows = static_cast<std::size_t>(std::min(64 + 2, 8 * terms.max_clients));
  ages_.reserve(rows);
  live_.reserve(slots.count());
  coded_.reserve(rows * slots.count());
  bytes_.reserve(rows * slots.seen_size() * 2);
}

void RecordCache::begin(Tick tick) {
  tick_ = tick;
  frame_ = seen_->find(tick);
  ages_.clear();
  coded_.clear();
  bytes_.clear();
  row_ = 0;
  live_.clear();
  for (Slot slot = 0; slot < slots_->count(); ++slot) {
    if (is_live(slots_->seen(frame_, slot))) live_.push_back(slot);
  }
}

void RecordCache::choose_row(std::int64_t age) {
  row_ = static_cast<std::size_t>(std::ranges::find(ages_, age) - ages_.begin());
  if (row_ < ages_.size()) return;
  ages_.push_back(age);
  coded_.resize(ages_.size() * slots_->count());
}

void RecordCache::encode(Slot slot, std::int64_t age, Coded& coded) {
  std::array<std::uint8_t, max_datagram_size> buffer;
  BitWriter out(buffer);
  write_record(slots_->type_of(slot).seen, record(slot, age), slots_->seen(frame_, slot), out);
  coded = {static_cast<std::uint32_t>(bytes_.size()), static_cast<std::uint32_t>(out.bits())};
  bytes_.insert(bytes_.end(), out.bytes().begin(), out.bytes().end());
}

}  // namespace tb
