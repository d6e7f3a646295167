#include "client/input/clocks.hpp"

#include <algorithm>

namespace tb {
namespace {

constexpr Duration bucket_length = 100ms;

/// Small errors are corrected at 0.2% of real time, which leaves drawn speeds true; larger errors at 1.5%,
/// which nobody sees; and errors over `hurry_from` at 20 to 35%.
constexpr std::int64_t idle_per_mille = 2;
constexpr Duration gentle_from = 8ms;
constexpr std::int64_t gentle_per_mille = 15;
constexpr std::int64_t hurried_gain_per_mille = 200;
constexpr std::int64_t hurried_shed_per_mille = 350;
constexpr Duration hurry_from = 30ms;
/// A target falls in steps as bad samples expire, so fast correction lasts this long after a large error.
constexpr Duration hurry_length = 500ms;
constexpr Duration jump_from = 1s;

/// Commands may arrive up to this early without the clock being moved.
constexpr Duration spare_time = 10ms;
/// The server waits for a late command, so the lead allows at most this much for jitter.
constexpr Duration longest_command_buffer = 120ms;
/// Views stay this far inside the server's allowance, which may fall while a view stamp is in flight.
constexpr Duration allowance_margin = 30ms;
constexpr Duration steering_room = 15ms;
/// How far a view may run past its newest snapshot. The server would clamp a view that ran further, and a
/// view cannot go back.
constexpr Duration longest_overrun = 100ms;

Duration guessed_lead(const LinkStats& link) { return link.round_trip + 2 * link.jitter + 20ms; }

}  // namespace

void RecentSamples::add(Time now, Duration sample) {
  if (used_ == 0 || now - opened_ >= bucket_length) {
    std::shift_right(buckets_.begin(), buckets_.end(), 1);
    buckets_[0] = {sample, sample};
    used_ = std::min(used_ + 1, buckets_.size());
    opened_ = now;
  }
  buckets_[0] = {std::min(buckets_[0].low, sample), std::max(buckets_[0].high, sample)};
}

Duration RecentSamples::low() const {
  Duration low = buckets_[0].low;
  for (std::size_t i = 1; i < used_; ++i) low = std::min(low, buckets_[i].low);
  return low;
}

Duration RecentSamples::high() const {
  Duration worst = buckets_[0].high;
  Duration second = Duration::min();
  for (std::size_t i = 1; i < used_; ++i) {
    second = std::max(second, std::min(worst, buckets_[i].high));
    worst = std::max(worst, buckets_[i].high);
  }
  return used_ > 1 ? second : worst;
}

void SteeredDelay::steer(Duration target, Duration elapsed) {
  const Duration error = target - value_;
  const Duration size = std::chrono::abs(error);
  hurry_left_ = size > hurry_from ? hurry_length : std::max(Duration{}, hurry_left_ - elapsed);
  const bool hurrying = hurry_left_ > 0s;
  const std::int64_t unhurried = is_precise_ || size > gentle_from ? gentle_per_mille : idle_per_mille;
  const Duration gain = elapsed * (hurrying ? hurried_gain_per_mille : unhurried) / 1000;
  const Duration shed = elapsed * (hurrying ? hurried_shed_per_mille : unhurried) / 1000;
  value_ += size > jump_from ? error : std::clamp(error, -shed, gain);
}

Clocks::Clocks(const SessionParameters& params, const GameClock& game_clock, Time now, Tick snapshot,
               const LinkStats& link)
    : params_(params),
      game_clock_(game_clock),
      zero_(now - time_of(snapshot).value_or(0s)),
      now_(now),
      lead_(guessed_lead(link)),
      view_delay_(params.snapshot_interval() + 2 * link.jitter + 10ms, false),
      to_present_(link.round_trip / 2, false) {
  on_snapshot(now, snapshot);
}

void Clocks::on_snapshot(Time now, Tick tick) {
  const std::optional<Duration> ran_at = time_of(tick);
  if (!ran_at) return;
  const Duration lateness = local(now) - *ran_at;
  lateness_.add(now, lateness);
  mean_lateness_ += (lateness - mean_lateness_) / 16;
}

void Clocks::on_command_arrived(Time now, Duration lead, std::int64_t spare_ticks) {
  const std::int64_t tolerated = params_.rate.moment_at(spare_time).tick().number;
  const std::int64_t surplus = spare_ticks - std::clamp<std::int64_t>(spare_ticks, 0, tolerated);
  needed_lead_.add(now, lead - params_.rate.time_of(Tick{surplus}));
}

Duration Clocks::wanted_view_delay(const LinkStats& link) const {
  // Ride out one lost snapshot on a link that loses any, and up to two and a half on a bad one.
  const float losses = std::min(1.F, 100 * link.loss_in) + std::min(1.5F, 8 * link.loss_in);
  const Duration interval = params_.snapshot_interval();
  const Duration longest_gap =
      now_ < defers_until_ ? std::max(interval, Duration{1s} / baselines_per_second) : interval;
  return lateness_.high() + longest_gap + from_seconds(to_seconds(interval) * static_cast<double>(losses)) +
         2ms;
}

void Clocks::steer_lead(const LinkStats& link, Duration elapsed) {
  // Reset a command clock that is behind the snapshots, as after a pause. No command ack would correct it.
  if (lead() < -lateness_.low()) {
    lead_ = SteeredDelay(guessed_lead(link) - lateness_.low());
    needed_lead_ = {};
  }
  if (needed_lead_.empty()) return;
  lead_.steer(std::min(needed_lead_.high(), needed_lead_.low() + longest_command_buffer), elapsed);
}

void Clocks::advance(Time now, const LinkStats& link, Duration allowance, Duration max_rewind) {
  const Duration elapsed = now - now_;
  now_ = now;
  frames_.add(now, std::min(elapsed, longest_own_pose_lag));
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
  view_delay_.steer(std::min(wanted_view_delay(link), longest_view_delay - steering_room), elapsed);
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

}  // namespace tb
