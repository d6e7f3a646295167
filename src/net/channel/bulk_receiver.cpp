#include "net/channel/bulk_receiver.hpp"

#include <tickback/bulk.hpp>
#include <utility>

namespace tb {
namespace {

constexpr std::size_t most_gaps_kept = 8192;
/// Memory follows what has arrived. It may run this far ahead, and at twice this size it is reserved whole.
constexpr std::uint32_t most_missing = 4 << 20;
constexpr int length_order = 10;

}  // namespace

bool BulkAck::covers(ByteRange range) const {
  const ByteRange* gap = std::ranges::upper_bound(gaps, range.begin, {}, &ByteRange::end);
  return range.end <= end && (gap == gaps.end() || gap->begin >= range.end);
}

void BulkAck::write(BitWriter& out) const {
  out.write_varying(static_cast<std::uint32_t>(gaps.size()));
  std::uint32_t at = 0;
  const auto step_to = [&](std::uint32_t offset) {
    out.write_varying(offset - std::exchange(at, offset), length_order);
  };
  for (const ByteRange gap : gaps) {
    step_to(gap.begin);
    step_to(gap.end);
  }
  step_to(end);
}

BulkAck BulkAck::read(BitReader& in) {
  BulkAck ack;
  std::uint64_t at = 0;
  const auto next = [&] { return static_cast<std::uint32_t>(at += in.read_varying(length_order)); };
  for (std::uint32_t left = in.read_varying(); left > 0 && !in.failed(); --left) {
    if (!ack.gaps.push_back({next(), next()})) in.fail();
  }
  ack.end = next();
  if (at > max_bulk_size) in.fail();
  return ack;
}

bool BulkReceiver::add(std::uint32_t offset, Bytes block) {
  if (offset > size_ || block.size() > size_ - offset) return false;
  const ByteRange range{offset, offset + static_cast<std::uint32_t>(block.size())};
  const auto old_end = static_cast<std::uint32_t>(bytes_.size());
  auto gap = std::ranges::upper_bound(gaps_, range.begin, {}, &ByteRange::end);
  const bool adds_gap = range.begin > (gap != gaps_.end() ? gap->begin : old_end);
  if ((adds_gap && gaps_.size() >= most_gaps_kept) || offset > arrived_ + most_missing) return false;
  if (range.end > old_end) {
    if (range.end > 2 * most_missing) bytes_.reserve(size_);
    bytes_.resize(range.end);
    gaps_.push_back({old_end, range.end});
    gap = std::ranges::upper_bound(gaps_, range.begin, {}, &ByteRange::end);
  }

  while (gap != gaps_.end() && gap->begin < range.end) {
    const ByteRange filled{std::max(gap->begin, range.begin), std::min(gap->end, range.end)};
    copy_all(block.subspan(filled.begin - offset, filled.size()), bytes_.data() + filled.begin);
    arrived_ += filled.size();
    const std::array rests{ByteRange{gap->begin, filled.begin}, ByteRange{filled.end, gap->end}};
    gap = gaps_.erase(gap);
    for (const ByteRange rest : rests) {
      if (rest.size() > 0) gap = gaps_.insert(gap, rest) + 1;
    }
  }
  return true;
}

BulkAck BulkReceiver::ack() const {
  BulkAck ack{static_cast<std::uint32_t>(bytes_.size())};
  for (const ByteRange gap : gaps_) {
    if (ack.gaps.push_back(gap)) continue;
    ack.end = gap.begin;
    break;
  }
  return ack;
}

}  // namespace tb
