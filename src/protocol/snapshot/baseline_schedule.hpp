#pragma once

#include "protocol/control/session_parameters.hpp"

namespace tb {

/// Says which snapshots may serve as baselines. Baselines come at regular intervals, and each has a previous
/// baseline shortly before it, from which deltas predict how values are changing.
class BaselineSchedule {
 public:
  explicit BaselineSchedule(const SessionParameters& params)
      : params_(params),
        period_(std::max(1, params.snapshot_rate / baselines_per_second)),
        gap_snapshots_(std::clamp(params.snapshot_rate / 64, 1, period_)) {}

  /// Whether a snapshot is a baseline, a previous baseline, both or neither.
  struct Role {
    bool is_baseline = false, is_previous_baseline = false;
    std::int32_t gap = 0;  ///< For a baseline, the ticks since its previous baseline.

    [[nodiscard]] bool is_any() const { return is_baseline || is_previous_baseline; }
  };

  [[nodiscard]] std::int64_t longest_gap() const { return params_.tick_of_snapshot(gap_snapshots_).number; }
  /// An upper bound on the number of baselines and previous baselines in one second.
  [[nodiscard]] std::size_t most_in_a_second() const {
    const int baselines = params_.snapshot_rate / period_ + 3;
    return static_cast<std::size_t>(period_ == 1 ? baselines : 2 * baselines);
  }
  /// Counts the baselines up to `tick`, which must not be negative.
  [[nodiscard]] std::size_t number_of(Tick tick) const {
    return static_cast<std::size_t>(params_.snapshots_until(tick) / period_);
  }
  [[nodiscard]] Role role_of(Tick tick) const {
    const std::int64_t snapshot = params_.snapshots_until(tick);
    const bool is_baseline = snapshot % period_ == 0;
    return {is_baseline, (snapshot + gap_snapshots_) % period_ == 0,
            is_baseline
                ? static_cast<std::int32_t>(tick - params_.tick_of_snapshot(snapshot - gap_snapshots_))
                : 0};
  }

 private:
  SessionParameters params_;
  /// In snapshots: between baselines, and from a previous baseline to its baseline.
  int period_, gap_snapshots_;
};

}  // namespace tb
