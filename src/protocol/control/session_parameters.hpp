#pragma once

#include <algorithm>
#include <string_view>
#include <tickback/bulk.hpp>
#include <tickback/result.hpp>
#include <tickback/time.hpp>

namespace tb {

// The limits that both ends count on. docs/guarantees.md gives the reason for each.

/// The most that `max_rewind` may be.
inline constexpr Duration longest_rewind = 1s;
/// The longest frame that a client can have without being clamped for it: 8 frames a second.
inline constexpr Duration slowest_honest_frame = 125ms;
/// How fast the server may lower the allowance for view age. It is slow so that the client learns in time.
inline constexpr int allowance_decay_per_mille = 20;
/// The most that `ClientConfig::fade` may be.
inline constexpr Duration longest_smoothing = 1s;
/// How long a view may go on showing one snapshot.
inline constexpr Duration longest_hold = 500ms;
/// How far a player's own drawn pose may be behind a command.
inline constexpr Duration longest_own_pose_lag = 250ms;
/// The server waits `lateness_budget` for a late command while other commands arrive, and `longest_silence`
/// while none does.
inline constexpr Duration lateness_budget = 500ms;
inline constexpr Duration longest_silence = 250ms;
/// How far ahead of its tick a command is accepted.
inline constexpr Duration longest_lead = 1s;
inline constexpr Duration oldest_baseline = 1s;
/// About how many snapshots a second may serve as baselines. Few do, so that many clients share each.
inline constexpr int baselines_per_second = 21;
/// The most snapshot packets a second to one client, so that a view stamp's 128 packets span half a second.
inline constexpr int max_packet_rate = 256;
inline constexpr std::size_t max_level_size = max_bulk_size;

/// What a server fixes for its whole life, and tells each client.
struct SessionParameters {
  static constexpr int most_clients = 2048;

  int max_clients = 1;
  TickRate rate;
  int snapshot_rate = 128;
  Duration rewind_kept = longest_rewind;  ///< The rewind that this end's history covers. It is not sent.

  [[nodiscard]] Result<> check() const;
  friend bool operator==(const SessionParameters& a, const SessionParameters& b) {
    return a.max_clients == b.max_clients && a.rate.hz == b.rate.hz && a.snapshot_rate == b.snapshot_rate;
  }

  [[nodiscard]] std::int64_t ticks_in(Duration span) const { return rate.ticks_in(span); }
  /// How much older than the round trip a view may be. It allows for a frame and for the buffers at both
  /// ends, which grow with the tick and the snapshot interval.
  [[nodiscard]] Duration rewind_extra() const {
    return std::max<Duration>(250ms, 200ms + rate.time_of(Tick{1}) + snapshot_interval());
  }
  /// How far a measured round trip can exceed the network's. A datagram waits to be read for up to a tick at
  /// the server, and for up to a frame at the client.
  [[nodiscard]] Duration polling_delay(Duration frame) const {
    const Duration tick = rate.time_of(Tick{1});
    return tick + std::clamp(frame, tick, slowest_honest_frame);
  }
  /// How many ticks of snapshot states any allowed view can reach back over.
  [[nodiscard]] std::int64_t history_ticks() const {
    return ticks_in(rewind_kept + rewind_extra() + lateness_budget + longest_hold) + 2;
  }
  /// How many ticks of predicted states a stamp can reach back over.
  [[nodiscard]] std::int64_t predicted_history_ticks() const { return ticks_in(longest_own_pose_lag) + 2; }

  /// The number of the last snapshot at or before `tick`. Snapshots are spread as evenly as ticks allow.
  [[nodiscard]] std::int64_t snapshots_until(Tick tick) const {
    return tick.number * snapshot_rate / rate.hz;
  }
  [[nodiscard]] Tick tick_of_snapshot(std::int64_t snapshot) const {
    return {(snapshot * rate.hz + snapshot_rate - 1) / snapshot_rate};
  }
  [[nodiscard]] bool has_snapshot(Tick tick) const {
    return snapshots_until(tick) != snapshots_until(tick - 1);
  }
  /// The longest gap between two snapshots.
  [[nodiscard]] Duration snapshot_interval() const {
    return rate.time_of(Tick{(rate.hz + snapshot_rate - 1) / snapshot_rate});
  }
};

/// Fails with the setting's name unless `value` is from `least` to `most`.
[[nodiscard]] Result<> check_range(std::string_view name, std::int64_t value, std::int64_t least,
                                   std::int64_t most);
[[nodiscard]] Result<> check_range(std::string_view name, Duration value, Duration least, Duration most);

}  // namespace tb
