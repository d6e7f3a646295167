#pragma once

#include <tickback/connection.hpp>

#include "client/input/delay_estimate.hpp"
#include "protocol/control/game_clock.hpp"
#include "protocol/control/session_parameters.hpp"

namespace tb {

/// A delay that approaches its target gradually, so that a clock runs a little fast or slow. It jumps only
/// when it is more than a second out.
class SteeredDelay {
 public:
  /// If `is_precise` is false, errors of a few milliseconds are corrected much more slowly.
  explicit SteeredDelay(Duration value, bool is_precise = true) : value_(value), is_precise_(is_precise) {}

  void steer(Duration target, Duration elapsed);
  void cap(Duration most) { value_ = std::min(value_, most); }
  [[nodiscard]] Duration value() const { return value_; }

 private:
  Duration value_;
  bool is_precise_;
  Duration hurry_left_{};
};

/// A client's readings of the server's clock. Commands run ahead of it by just enough to arrive in time,
/// and the view runs behind it by just enough to have a snapshot on either side.
class Clocks {
 public:
  /// Starts the clocks from the first snapshot, whose tick is `snapshot`. `game_clock` must reach that tick,
  /// and outlive it.
  Clocks(const SessionParameters& params, const GameClock& game_clock, Time now, Tick snapshot,
         const LinkStats& link);

  void on_snapshot(Time now, Tick tick);
  /// Call it when a snapshot has deferred entities. For a second, the view allows for longer gaps in updates.
  void on_deferral(Time now) { defers_until_ = now + 1s; }
  /// Notes that a command reached the server `spare` before its tick. `last_chance` is what `last_frame_at`
  /// was when it was made.
  void on_command_arrived(Time now, Tick command, Time last_chance, Duration spare);
  /// Call it once a frame. `allowance` is the greatest age of a view that the server accepts.
  void advance(Time now, const LinkStats& link, Duration allowance, Duration max_rewind);

  [[nodiscard]] Moment command_time() const { return moment_at(local(now_) + lead()); }
  [[nodiscard]] Moment view_time() const;
  /// The server's present, if the path is as long each way.
  [[nodiscard]] Moment present_time() const { return moment_at(local(now_) + to_present_.value()); }
  [[nodiscard]] double time_scale() const { return game_clock_.scale_at(local(now_) + lead()); }
  /// How far the command clock runs ahead of the local clock.
  [[nodiscard]] Duration lead() const { return lead_.value(); }
  /// When the frame before this one ran.
  [[nodiscard]] Time last_frame_at() const { return last_frame_at_; }

  /// How far the view runs behind the earliest-arriving snapshots. It is zero if long frames have used up the
  /// allowance, and the view then shows each snapshot as it arrives.
  [[nodiscard]] Duration interpolation_delay() const {
    return std::max(Duration{}, view_delay_.value() - lateness_.low());
  }
  /// How long ago the server was at `tick`, if the path is as long each way.
  [[nodiscard]] Duration age_of(Tick tick, const LinkStats& link) const;
  [[nodiscard]] Duration command_delay(const LinkStats& link) const;
  /// These are the members of `ClientStats`.
  [[nodiscard]] Duration command_buffer(const LinkStats& link) const;
  [[nodiscard]] Duration view_buffer() const {
    return std::max(Duration{}, view_delay_.value() - mean_lateness_);
  }

 private:
  /// The local clock, set so that the first snapshot arrived at its own tick.
  [[nodiscard]] Duration local(Time time) const { return time - zero_; }
  [[nodiscard]] Moment moment_at(Duration local_time) const {
    return params_.rate.moment_at(game_clock_.game_time(local_time));
  }
  /// When a tick ran, in the server's real time. Nothing if the end of a pause before it is not known yet.
  [[nodiscard]] std::optional<Duration> time_of(Tick tick) const {
    return game_clock_.real_time(params_.rate.time_of(tick));
  }
  /// How far the view should run behind the local clock to have a snapshot on either side.
  [[nodiscard]] Duration wanted_view_delay() const;
  /// Notes the view delay with which this frame would just have had a snapshot on either side.
  void sample_view_delay();
  void steer_lead(const LinkStats& link, Duration elapsed);

  SessionParameters params_;
  const GameClock& game_clock_;
  Time zero_, now_, last_frame_at_;
  Tick newest_snapshot_;
  Time defers_until_ = Time::min();
  RecentSamples lateness_;  ///< How late snapshots arrive, on the local clock.
  RecentSamples frames_;
  DelayEstimate needed_lead_, needed_view_delay_;
  Duration mean_lateness_{}, mean_frame_{};
  SteeredDelay lead_, view_delay_, to_present_;
};

}  // namespace tb
