#pragma once

#include <optional>
#include <tickback/connection.hpp>

#include "base/bits.hpp"
#include "base/memory.hpp"
#include "base/prefetch.hpp"
#include "net/channel/congestion_controller.hpp"
#include "net/channel/wire.hpp"

namespace tb {

/// The acknowledgements that every packet carries for the packets that came the other way.
struct Acks {
  static constexpr int span = 32;

  Sequence newest = -1;
  std::uint32_t received = 0;  ///< Bit i stands for `newest - i`.
  /// The packet that arrived last, and how long ago, for measuring the round trip. Using the highest-numbered
  /// packet instead would underestimate it on a link that reorders.
  Sequence echo = -1;
  std::optional<Duration> echo_held;
  /// When it arrived: the low bits of the receiver's clock, in milliseconds.
  std::uint32_t echo_arrived = 0;

  [[nodiscard]] bool covers(Sequence sequence) const {
    const Sequence age = newest - sequence;
    return age >= 0 && age < span && (received >> age & 1) != 0;
  }

  void write(BitWriter& out) const;
  [[nodiscard]] static Acks read(BitReader& in, Sequence next_to_send);
};

/// The share of recent packets that were lost.
class LossMeter {
 public:
  void add(bool lost) {
    count_ = std::min(count_ + 1, 128.F);
    share_ += ((lost ? 1.F : 0.F) - share_) / count_;
  }
  [[nodiscard]] float share() const { return share_; }

 private:
  float share_ = 0;
  float count_ = 16;  ///< Starts as if 16 packets had arrived, so that one early loss is not 100%.
};

/// Which packets have arrived: the replay window, and the source of acks.
class ReceivedPackets {
 public:
  [[nodiscard]] Sequence newest() const { return newest_; }
  /// False for a packet that has already arrived, or is too old for the replay window.
  [[nodiscard]] bool is_fresh(Sequence sequence) const;
  /// Records a packet's arrival. The packet must be fresh and authenticated.
  void add(Time now, Sequence sequence);
  [[nodiscard]] Acks acks(Time now) const;
  [[nodiscard]] float loss() const { return loss_.share(); }

 private:
  static constexpr int window = 64;

  Sequence newest_ = -1;
  std::uint64_t seen_ = 0;  ///< Bit i stands for `newest_ - i`.
  Sequence last_ = -1;
  Time last_at_;
  LossMeter loss_;
};

/// Remembers when each packet was sent, and measures the round trip, jitter and loss from acknowledgements.
class SentPackets {
 public:
  explicit SentPackets(Memory memory = default_memory()) : records_(kept, memory) {}

  [[nodiscard]] Sequence next() const { return next_; }
  void add(Time now, std::size_t bytes);
  /// Prefetches the records of the next packet to be sent and of the next to be acknowledged.
  void prefetch_records() const {
    for (const Sequence sequence : {next_, last_acks_.newest + 1, judged_})
      prefetch_line(&records_[static_cast<std::size_t>(sequence) % kept]);
  }

  /// Updates the measurements and `congestion`. Returns `acks` without the packets that were acknowledged
  /// before.
  [[nodiscard]] Acks acknowledge(Time now, const Acks& acks, CongestionController& congestion);

  [[nodiscard]] Duration round_trip() const { return round_trip_; }
  [[nodiscard]] Duration jitter() const { return jitter_; }
  [[nodiscard]] float loss() const { return loss_.share(); }
  /// How long to wait for an acknowledgement before sending again.
  [[nodiscard]] Duration retransmit_timeout() const;

 private:
  static constexpr std::size_t kept = 512;

  struct Record {
    Time sent_at;
    std::uint16_t bytes = 0;
    bool acked = false;
    bool timed = false;
  };

  [[nodiscard]] Record* find(Sequence sequence);
  void add_sample(Time now, Duration round_trip);

  Vector<Record> records_;
  Sequence next_ = 0;
  Acks last_acks_;
  Sequence judged_ = 0;  ///< Packets before this one count as delivered or lost.
  int samples_ = 0;
  Time sampled_at_;
  Duration round_trip_{}, jitter_{};
  /// The last one-way delay in milliseconds, plus the difference between the two clocks.
  std::int64_t delay_ms_ = 0;
  LossMeter loss_;
};

}  // namespace tb
