#include "server/stamp_guard.hpp"

namespace tb {
namespace {

/// How much older than usual a view may be for no reason that the server can see.
constexpr Duration lag_slack = 50ms;
/// A view must advance by at least half a tick for each command.
constexpr std::int64_t lag_creep = Moment::per_tick / 2;
/// A held snapshot and a late command both make a view older than its stamp says. A bad link does that now
/// and then, so it is allowed on average up to the first of these, and in a burst up to the second for a
/// whole second.
constexpr Duration usual_staleness = 50ms;
constexpr Duration staleness_burst = 300ms;

}  // namespace

void StampGuard::follow(const LinkStats& link) {
  const Duration wanted = std::min(link.round_trip + 4 * link.jitter, terms_.max_rewind) + rewind_extra;
  const Duration decay = terms_.rate.time_of(Tick{1}) * allowance_decay_per_mille / 1000;
  allowance_ = std::max(wanted, allowance_ - decay);
  excess_ = std::max(Duration{}, link.round_trip - link.jitter - terms_.max_rewind);
}

StampGuard::Ruling StampGuard::rule(const CommandQueue::Command& command, const LayerLog& sent) {
  if (command.stamp == nullptr) {
    if (usual_lag_) *usual_lag_ += lag_creep;
    const Moment latest = Moment::at(command.due - 1);
    return {{.others = latest, .own = latest, .layers = {}}, true, latest};
  }
  Ruling ruling{*command.stamp, false, {}};
  const Breach of_times = check_times(command, ruling.stamp);
  const Breach of_layers = check_layers(*command.stamp, sent);
  const Duration held =
      terms_.rate.time_of(others_) - terms_.rate.time_of(reached_) - 2 * terms_.snapshot_interval();
  const Duration late = terms_.rate.time_of(Tick{command.late_ticks});
  const bool affordable = can_afford(std::clamp(held, Duration{}, longest_hold) + late);

  for (const Breach breach : {excess_ > 0s ? Breach::too_old : Breach::none,
                              affordable ? Breach::none : Breach::frozen, of_layers, of_times}) {
    if (breach != Breach::none) ruling.breach = breach;
  }
  ruling.clamped = ruling.breach != Breach::none;
  ruling.stamp.others.units += terms_.rate.moment_at(excess_ + (affordable ? 0s : late)).units;
  ruling.shows = !ruling.clamped && held > 0s ? Moment::at(reached_) : ruling.stamp.others;
  return ruling;
}

StampGuard::Breach StampGuard::check_times(const CommandQueue::Command& command, Stamp& stamp) {
  const Stamp claimed = stamp;
  const Moment due = Moment::at(command.due);
  const Moment newest_own = Moment::at(command.due - 1);
  if (!usual_lag_) own_ = std::max(own_, newest_own);
  const bool goes_back = claimed.others < std::exchange(claimed_, claimed.others);

  const std::int64_t slack = (terms_.ticks_in(lag_slack) + 2 + command.place_in_batch) * Moment::per_tick;
  const std::int64_t allowed_lag = terms_.rate.moment_at(allowance_).units;
  const std::int64_t longest_lag = usual_lag_ ? std::min(allowed_lag, *usual_lag_ + slack) : allowed_lag;
  const Moment oldest_own{due.units - std::min(slack, terms_.own_reach() * Moment::per_tick)};
  stamp.others = others_ =
      std::clamp(claimed.others, std::max(others_, Moment{due.units - longest_lag}), due);
  present_ = std::clamp(claimed.present(), std::max(present_, others_), due);
  stamp.ahead = present_.units - others_.units;
  stamp.own = own_ = std::clamp(claimed.own, std::max(own_, oldest_own), newest_own);
  usual_lag_ = std::min(usual_lag_.value_or(longest_lag) + lag_creep, due.units - others_.units);

  if (stamp == claimed) return Breach::none;
  if (goes_back) return Breach::backdated;
  return due.units - claimed.others.units > allowed_lag ? Breach::too_old : Breach::frozen;
}

bool StampGuard::can_afford(Duration staleness) {
  const Duration most = staleness_burst * terms_.rate.hz;
  stale_debt_ = std::clamp(stale_debt_ + staleness - usual_staleness, Duration{}, most);
  return stale_debt_ < most;
}

StampGuard::Breach StampGuard::check_layers(const Stamp& stamp, const LayerLog& sent) {
  // The oldest stage of a handover is the oldest world that the view shows any of.
  for (int age = 0; age < Stamp::span; ++age) {
    if (!stamp.layers[static_cast<std::size_t>(age)]) continue;
    const Layer* layer = sent.find(stamp.newest - age);
    if (layer == nullptr) return Breach::backdated;
    if (layer->tick > stamp.others.tick() || layer->id > stamp.last_of_stage(0)) continue;
    if (layer->tick < reached_) return Breach::backdated;
    reached_ = layer->tick;
    return stamp.others.tick() - reached_ <= terms_.ticks_in(longest_hold) ? Breach::none : Breach::frozen;
  }
  return Breach::backdated;
}

}  // namespace tb
