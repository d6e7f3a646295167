#pragma once

#include "net/channel/bulk_receiver.hpp"
#include "net/channel/congestion_controller.hpp"

namespace tb {

/// Chooses which block of one transfer to send next, and finds those that were lost.
class BulkSender {
 public:
  /// What the path allows now.
  struct Limits {
    std::uint32_t block_size;
    std::size_t most_in_flight;  ///< In bytes.
    Duration reordering;         ///< A block is lost once one that was sent this much later has arrived.
    Duration timeout;            ///< It is lost after this long in any case.
  };

  /// Unless the receiver `expects` the transfer, only one block is sent until it answers.
  BulkSender(std::uint32_t size, bool expects, Memory memory)
      : size_(size), is_accepted_(expects), in_flight_(memory) {}

  /// Returns the block to send now, if any. Both calls tell `congestion` what became of earlier blocks.
  [[nodiscard]] std::optional<ByteRange> next(Time now, const Limits& limits,
                                              CongestionController& congestion);
  void acknowledge(Time now, const BulkAck& ack, CongestionController& congestion);

  [[nodiscard]] std::uint32_t arrived() const { return sent_ - bytes_in_flight_; }
  [[nodiscard]] bool is_complete() const { return has_begun_ && sent_ == size_ && in_flight_.empty(); }

 private:
  struct InFlight {
    ByteRange range;
    Time sent_at;
    bool is_repeat;
  };

  std::uint32_t size_;
  std::uint32_t sent_ = 0, bytes_in_flight_ = 0;
  bool is_accepted_;
  bool has_begun_ = false;                   ///< An empty transfer still takes one block.
  Deque<InFlight> in_flight_;                ///< In the order sent.
  Time newest_acked_sent_at_ = Time::min();  ///< Repeats do not count, since either copy may have arrived.
};

}  // namespace tb
