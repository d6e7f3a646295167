#include "net/channel/bulk_sender.hpp"

#include <utility>

namespace tb {
namespace {

/// In bytes: roughly what a datagram adds to its block.
constexpr std::size_t block_overhead = 38;

}  // namespace

std::optional<ByteRange> BulkSender::next(Time now, const Limits& limits, CongestionController& congestion) {
  if (!in_flight_.empty()) {
    const InFlight oldest = in_flight_.front();
    if (newest_acked_sent_at_ > oldest.sent_at + limits.reordering ||
        now >= oldest.sent_at + limits.timeout) {
      if (is_accepted_) congestion.on_fate(now, oldest.sent_at, true, true);
      in_flight_.pop_front();
      in_flight_.push_back({oldest.range, now, true});
      return oldest.range;
    }
    if (!is_accepted_ || bytes_in_flight_ >= limits.most_in_flight) return std::nullopt;
  }
  if (std::exchange(has_begun_, true) && sent_ == size_) return std::nullopt;
  const ByteRange range{sent_, std::min(size_, sent_ + limits.block_size)};
  in_flight_.push_back({range, now, false});
  sent_ = range.end;
  bytes_in_flight_ += range.size();
  return range;
}

void BulkSender::acknowledge(Time now, const BulkAck& ack, CongestionController& congestion) {
  is_accepted_ = true;
  std::erase_if(in_flight_, [&](const InFlight& block) {
    if (!ack.covers(block.range)) return false;
    if (!block.is_repeat) newest_acked_sent_at_ = std::max(newest_acked_sent_at_, block.sent_at);
    bytes_in_flight_ -= block.range.size();
    congestion.on_delivered(block.range.size() + block_overhead, true);
    congestion.on_fate(now, block.sent_at, false, true);
    return true;
  });
}

}  // namespace tb
