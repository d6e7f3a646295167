#include "server/record_cache.hpp"

namespace tb {
namespace {

/// More are made on the first tick that needs them.
constexpr std::size_t usual_rows = 32;
constexpr std::size_t room_for_one = Catalog::max_item_size + 16;

}  // namespace

RecordCache::RecordCache(const Slots& slots, const History& seen, Editions& editions)
    : slots_(&slots),
      seen_(&seen),
      editions_(&editions),
      rows_(slots.memory()),
      bytes_(slots.seen_size() * 8 + room_for_one, slots.memory()) {
  while (rows_.size() < usual_rows) rows_.push_back(Row(slots));
}

void RecordCache::begin(Tick tick) {
  tick_ = tick;
  frame_ = seen_->find(tick);
  rows_used_ = bytes_used_ = 0;
  if (++snapshot_ != 0) return;
  for (Row& row : rows_) row = Row(*slots_);
  snapshot_ = 1;
}

RecordCache::Row& RecordCache::row(Edition edition, Baseline baseline) {
  for (Row& row : std::span(rows_).first(rows_used_)) {
    if (row.past_.baseline == baseline && row.edition_ == edition) return row;
  }
  if (rows_used_ == rows_.size()) rows_.push_back(Row(*slots_));
  Row& row = rows_[rows_used_++];
  row.edition_ = edition;
  row.past_ = PastFrames(*seen_, tick_, baseline);
  assert(row.past_.are_kept());
  return row;
}

void RecordCache::encode(const Row& row, Entry entry, Row::Cell& cell) {
  if (bytes_.size() < bytes_used_ + room_for_one) bytes_.resize(2 * bytes_.size());
  BitWriter out({&bytes_[bytes_used_], room_for_one});
  const std::size_t offset = slots_->seen_offset(entry.slot());
  const Heading heading =
      editions_->write(row.edition_, kind_for(*slots_, entry), row.past_.at(offset), &frame_[offset], out);
  cell = {snapshot_, static_cast<std::uint32_t>(bytes_used_), static_cast<std::uint16_t>(out.bits()),
          heading == Heading::as_forecast};
  bytes_used_ += out.size();
}

}  // namespace tb
