#include "client/input/clocks.hpp"

#include <algorithm>

namespace tb {
namespace {

/// Small errors are corrected at 0.2% of real time, which leaves drawn speeds true; larger errors at 1.5%,
/// which nobody sees; and errors over `hurry_from` at 20 to 35%.
constexpr std::int64_t idle_per_mille = 2;
constexpr Duration gentle_from = 8ms;
constexpr std::int64_t gentle_per_mille = 15;
constexpr std::int64_t hurried_gain_per_mille = 200;
constexpr std::int64_t hurried_shed_per_mille = 350;
/// A delay that is this much too long puts shots past the limits, so it is shed faster still.
constexpr Duration far_out = 200ms;
constexpr std::int64_t far_out_shed_per_mille = 750;
constexpr Duration hurry_from = 30ms;
/// A target falls in steps as bad samples expire, so fast correction lasts this long after a large error.
constexpr Duration hurry_length = 500ms;
constexpr Duration jump_from = 1s;

/// Both buffers have this much more than was measured, since a measurement seldom catches the very worst
/// case.
constexpr Duration guard = 400us;
/// A gap in snapshots that is longer than both of these is an outage, which no buffer should be sized for.
constexpr Duration longest_buffered_gap = 50ms;
constexpr int most_buffered_losses = 3;
/// The server waits for a late command, so the lead allows at most this much for jitter.
constexpr Duration longest_command_buffer = 120ms;
/// Views stay this far inside the server's allowance, which may fall while a view stamp is in flight.
constexpr Duration allowance_margin = 30ms;
constexpr Duration steering_room = 15ms;
/// How far a view may run past its newest snapshot. The server would clamp a view that ran further, and a
/// view cannot go back.
constexpr Duration longest_overrun = 100ms;

/// The guess is limited because a command that is far too early cannot be taken back, and its view grows old.
Duration guessed_lead(const LinkStats& link) {
  return std::min<Duration>(link.round_trip, 600ms) + std::min<Duration>(2 * link.jitter, 80ms) + 20ms;
}

}  // namespace

void SteeredDelay::steer(Duration target, Duration elapsed) {
  const Duration error = target - value_;
  const Duration size = std::chrono::abs(error);
  hurry_left_ = size > hurry_from ? hurry_length : std::max(Duration{}, hurry_left_ - elapsed);
  const bool hurrying = hurry_left_ > 0s;
  const std::int64_t unhurried = is_precise_ || size > gentle_from ? gentle_per_mille : idle_per_mille;
  const Duration gain = elapsed * (hurrying ? hurried_gain_per_mille : unhurried) / 1000;
  const std::int64_t hurried_shed = size > far_out ? far_out_shed_per_mille : hurried_shed_per_mille;
  const Duration shed = elapsed * (hurrying ? hurried_shed : unhurried) / 1000;
  value_ += size > jump_from ? error : std::clamp(error, -shed, gain);
}

Clocks::Clocks(const SessionParameters& params, const GameClock& game_clock, Time now, Tick snapshot,
               const LinkStats& link)
    : params_(params),
      game_clock_(game_clock),
      zero_(now - time_of(snapshot).value_or(0s)),
      now_(now),
      last_frame_at_(now),
      lead_(guessed_lead(link)),
      view_delay_(params.snapshot_interval() + 2 * link.jitter + 10ms, false),
      to_present_(link.round_trip / 2, false) {
  on_snapshot(now, snapshot);
}

void Clocks::on_snapshot(Time now, Tick tick) {
  const std::optional<Duration> ran_at = time_of(tick);
  if (!ran_at) return;
  newest_snapshot_ = std::max(newest_snapshot_, tick);
  const Duration lateness = local(now) - *ran_at;
  // The game has sped up again, and the message that says so is late.
  if (game_clock_.scale_at(local(now)) < 1 && !lateness_.empty() && lateness < lateness_.low() - far_out)
    return;
  lateness_.add(now, lateness);
  mean_lateness_ += (lateness - mean_lateness_) / 16;
}

void Clocks::on_command_arrived(Time now, Tick command, Time last_chance, Duration spare) {
  const std::optional<Duration> due_at = time_of(command);
  if (!due_at) return;
  // A command that falls due just after one frame has to wait for the next, so the lead includes that frame.
  const Duration needed = *due_at - spare - local(last_chance);
  const RecentSamples& recent = needed_lead_.recent();
  needed_lead_.add(now, needed, recent.empty() ? needed : std::min(needed, recent.low()));
}

void Clocks::sample_view_delay() {
  const Duration interval = params_.snapshot_interval();
  const std::optional<Duration> next_at =
      game_clock_.real_time(params_.rate.time_of(newest_snapshot_) + interval);
  if (!next_at) return;
  const Duration needed = local(now_) + interval - *next_at;
  if (needed - lateness_.high() <= interval + std::max(longest_buffered_gap, most_buffered_losses * interval))
    needed_view_delay_.add(now_, needed, lateness_.low());
}

Duration Clocks::wanted_view_delay() const {
  const Duration interval = params_.snapshot_interval();
  // Every frame waits for snapshots while the path grows longer, and then only their lateness shows the need.
  Duration wanted = std::max(needed_view_delay_.needed(interval), mean_lateness_ + interval);
  if (now_ < defers_until_) wanted = std::max(wanted, lateness_.high() + Duration{1s} / baselines_per_second);
  return wanted + guard;
}

void Clocks::steer_lead(const LinkStats& link, Duration elapsed) {
  // Reset a command clock that is behind the snapshots, as after a pause. No command ack would correct it.
  if (lead() < -lateness_.low()) {
    lead_ = SteeredDelay(guessed_lead(link) - lateness_.low());
    needed_lead_ = {};
  }
  if (needed_lead_.recent().empty()) return;
  // A lost command comes again with the next, which is a tick later and in another frame.
  const Duration needed = needed_lead_.needed(params_.rate.time_of(Tick{1}) + mean_frame_) + guard;
  lead_.steer(std::min(needed, needed_lead_.recent().low() + longest_command_buffer), elapsed);
}

void Clocks::advance(Time now, const LinkStats& link, Duration allowance, Duration max_rewind) {
  const Duration elapsed = now - now_;
  now_ = now;
  // The lead is not meant to cover a hitch.
  last_frame_at_ = now - std::min(elapsed, slowest_honest_frame);
  frames_.add(now, std::min(elapsed, longest_own_pose_lag));
  mean_frame_ += (std::min(elapsed, slowest_honest_frame) - mean_frame_) / 16;
  sample_view_delay();
  steer_lead(link, elapsed);
  to_present_.steer(link.round_trip / 2 - mean_lateness_, elapsed);

  // Keep the view within the allowance, since being clamped is worse than sometimes running out of snapshots.
  // If the round trip is over `max_rewind`, the view is clamped whatever the client does.
  const Duration stamp_wait = frames_.high() + params_.rate.time_of(Tick{1});
  const bool can_fit =
      link.round_trip - link.jitter - params_.polling_delay(frames_.high()) <= max_rewind + steering_room;
  const Duration longest_view_delay = can_fit ? std::max(allowance - allowance_margin - stamp_wait - lead(),
                                                         lateness_.low() - longest_overrun)
                                              : Duration::max();
  view_delay_.steer(std::min(wanted_view_delay(), longest_view_delay - steering_room), elapsed);
  view_delay_.cap(longest_view_delay);
}

Moment Clocks::view_time() const {
  // The wait for the next snapshot is in game time, so it grows at once when the game slows down.
  const Duration interval = params_.snapshot_interval();
  return params_.rate.moment_at(game_clock_.game_time(local(now_) - view_delay_.value() + interval) -
                                interval);
}

Duration Clocks::age_of(Tick tick, const LinkStats& link) const {
  return local(now_) - time_of(tick).value_or(local(now_)) - mean_lateness_ + link.round_trip / 2;
}

Duration Clocks::command_delay(const LinkStats& link) const {
  return lead() + mean_lateness_ - link.round_trip / 2;
}

Duration Clocks::command_buffer(const LinkStats& link) const {
  // On average, a command is made half a frame after its time on the command clock.
  return std::max(Duration{}, lead() - mean_frame_ / 2 + mean_lateness_ - link.round_trip);
}

}  // namespace tb
