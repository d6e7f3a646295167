#pragma once

#include <optional>
#include <utility>

#include "net/channel/congestion_controller.hpp"
#include "net/channel/token_bucket.hpp"

namespace tb {

/// Shares out one direction's rate by priority. Payloads, which are commands and snapshots, may use all of
/// it. Reliable messages and then bulk transfers get what is spare, and each has a share that payloads cannot
/// take from it.
class Pacer {
 public:
  void refill(Time now, const CongestionController& congestion, bool is_playing) {
    if (refilled_at_ == now) return;
    const Duration elapsed = now - refilled_at_.value_or(now);
    refilled_at_ = now;
    const double rate = congestion.rate();
    // What can wait gets little more than the path is known to carry, so that a burst cannot flood it. With
    // no snapshots or commands to hold up, it may try more.
    // When frames are long, each burst earns only part of its frame, so the path has carried more than the
    // mean.
    const Duration frame = std::min({elapsed, std::exchange(last_elapsed_, elapsed), Duration{1s}});
    const double peak = congestion.peak_throughput() *
                        std::max(1.0, to_seconds(frame) / to_seconds(TokenBucket::longest_gap));
    spare_rate_ = std::min(rate, is_playing ? 1.35 * peak + 2000 : std::max(2 * peak, 32e3));
    payload_depth_ = rate / 8;
    payloads_.refill(rate, elapsed, payload_depth_);
    spare_.refill(congestion.is_queue_building() ? spare_rate_ / 2 : spare_rate_, elapsed, spare_rate_ / 50);
    messages_.refill(std::min(rate, std::max(spare_rate_, 12e3)) / 2, elapsed, std::min(rate / 16, 4096.0));
    bulk_.refill(spare_rate_ / 16, elapsed, 0);
  }

  /// These are in bytes, and are negative after overspending.
  [[nodiscard]] double payload_credit() const { return payloads_.credit(); }
  [[nodiscard]] double message_credit() const { return std::max(spare_.credit(), messages_.credit()); }
  [[nodiscard]] double bulk_credit() const { return std::max(spare_.credit(), bulk_.credit()); }
  /// Whether payloads have lately used well under their rate.
  [[nodiscard]] bool has_room() const { return payloads_.credit() > payload_depth_ / 2; }
  /// The most that a bulk transfer may get, in bytes a second.
  [[nodiscard]] double spare_rate() const { return spare_rate_; }

  void spend_on_payload(std::size_t bytes) {
    payloads_.spend(bytes);
    spare_.spend(bytes);
  }
  void spend_on_messages(std::size_t bytes) { spend_from(messages_, bytes); }
  void spend_on_bulk(std::size_t bytes) { spend_from(bulk_, bytes); }

 private:
  void spend_from(TokenBucket& share, std::size_t bytes) {
    spare_.spend(bytes);
    if (share.credit() <= 0) return;
    share.spend(bytes);
    payloads_.spend(bytes);
  }

  std::optional<Time> refilled_at_;
  Duration last_elapsed_{};
  double spare_rate_ = 0, payload_depth_ = 0;
  TokenBucket payloads_, spare_, messages_, bulk_;
};

}  // namespace tb
