#include "server/input/lag_compensation_limits.hpp"

namespace tb {

/// Every rule is applied, in this order, and the first that is broken names the violation. Each has a test of
/// the same name in tests/server/input/limits_test.cpp. docs/guarantees.md says what a cheat can still gain.
const std::array<LagCompensationLimits::Rule, 11> LagCompensationLimits::rules{{
    // A view is never older than the one before. This stops a cheat from backdating only its shots.
    {&LagCompensationLimits::time_order, Violation::backdated},
    // A view is no older than the round trip and the buffers explain. This stops a slow slide into the past.
    {&LagCompensationLimits::view_age, Violation::too_old},
    // A view advances with the commands, and is never ahead of them. This stops freezing the targets.
    {&LagCompensationLimits::pace, Violation::frozen},
    // The shooter's own pose keeps that pace too. This stops shooting from where one used to be.
    {&LagCompensationLimits::own_pose, Violation::frozen},
    // Blends are recent and in order, and the display mode is fixed. This stops picking between two views.
    {&LagCompensationLimits::well_formed, Violation::backdated},
    // Named packets were sent, and do not go back. This stops backdating by packet under an honest time.
    {&LagCompensationLimits::packet_order, Violation::backdated},
    // One snapshot is shown for half a second at most. This stops feigning an outage to freeze the targets.
    {&LagCompensationLimits::longest_held, Violation::frozen},
    // So is the state that it predicts from, which was sent and does not go back. This stops ignoring a
    // knock.
    {&LagCompensationLimits::predicted_state, Violation::frozen},
    // Sleepers were sent, do not go back, and include those acknowledged. This stops ignoring new cover.
    {&LagCompensationLimits::sleepers, Violation::backdated},
    // Held snapshots and late commands are rare. This stops living off the allowance for outages.
    {&LagCompensationLimits::staleness_budget, Violation::frozen},
    // The round trip is within `max_rewind`. This stops a cheat from buying age by delaying its acks.
    {&LagCompensationLimits::round_trip, Violation::too_old},
}};

namespace {

/// How much older than usual a view may be for no reason that the server can see.
constexpr Duration lag_slack = 50ms;
/// A view must advance by at least half a tick for each command.
constexpr std::int64_t lag_creep = Moment::per_tick / 2;
/// A held snapshot and a late command both make a view older than its stamp says. A bad link does that now
/// and then, so `usual_staleness` is allowed on average, and `staleness_burst` more for one second.
constexpr Duration usual_staleness = 50ms;
constexpr Duration staleness_burst = 300ms;
/// When the round trip rises, a client's clocks follow at no less than this share of real time.
constexpr std::int64_t adapting_per_mille = 100;
/// When a snapshot has no room for every entity, an entity may be deferred for this long.
constexpr Duration longest_deferral = 150ms;
/// A deferred entity is in only one snapshot of several, so a few lost packets leave it without an update for
/// longer than `longest_hold`. This is the limit for such an entity, while the rest of the view moves on.
constexpr Duration longest_hold_when_deferred = 1s;
/// A client that has just joined holds its first snapshot until its interpolation delay has built up, and the
/// packets of split snapshots may arrive out of order. The rules on pace and order allow that for this long.
constexpr Duration settling_in = 1s;

}  // namespace

LagCompensationLimits::LagCompensationLimits(const SessionParameters& params, const Slots& slots)
    : params_(params),
      rewind_extra_(params.rewind_extra()),
      convergence_(slots.convergence()),
      shows_present_{slots.shows_present(false), slots.shows_present(true)},
      required_sleepers_(slots.memory()) {}

void LagCompensationLimits::follow_link(const LinkStats& link, const Policy& policy) {
  may_switch_ = policy.allow_switches;
  const Duration wanted = std::min(link.round_trip + 4 * link.jitter, policy.max_rewind) + rewind_extra_;
  const Duration decay = params_.rate.time_of(Tick{1}) * allowance_decay_per_mille / 1000;
  allowance_ = std::max(wanted, allowance_ - decay);
  longest_frame_ = std::max(Duration{}, longest_frame_ - decay);
  const Duration frame = has_settled_in() ? longest_frame_ : slowest_honest_frame;
  const Duration path = link.round_trip - link.jitter - params_.polling_delay(frame);
  excess_round_trip_ = std::max(Duration{}, path - policy.max_rewind);

  const Duration adapted = params_.rate.time_of(Tick{1}) * adapting_per_mille / 1000;
  settled_round_trip_ = std::min(link.round_trip, settled_round_trip_.value_or(link.round_trip) + adapted);
  round_trip_rise_ =
      std::max(Duration{}, std::min(link.round_trip, policy.max_rewind) - *settled_round_trip_);
}

LagCompensationLimits::AllowedView LagCompensationLimits::check(const CommandQueue::Command& command,
                                                                const SnapshotLog& sent) {
  if (command.stamp == nullptr) {
    // A neutral command has no stamp, and sees the last tick.
    if (usual_lag_) *usual_lag_ += lag_creep;
    const Moment latest = Moment::at(command.due - 1);
    raise_sleepers_to(command.due - params_.ticks_in(allowance_));
    return {{.others = latest, .own = latest, .packets = {}, .sleepers = sleepers_}, true, latest};
  }
  if (++commands_ == 1) own_ = Moment::at(command.due - 1);
  if (may_switch_ && dead_reckons_ != command.stamp->dead_reckons) {
    dead_reckons_ = command.stamp->dead_reckons;
    present_ = others_;
  }

  // The commands of one long frame arrive together, and honestly share one view.
  const std::int64_t slack = (params_.ticks_in(lag_slack) + 2 + command.place_in_batch) * Moment::per_tick;
  Claim claim{command, *command.stamp, sent, {*command.stamp, false, {}}, Moment::at(command.due), slack};
  AllowedView& allowed = claim.allowed;
  for (const Rule& rule : rules) {
    if (!(this->*rule.holds)(claim) && !std::exchange(allowed.clamped, true))
      allowed.violation = rule.violation;
  }
  allowed.shows = !allowed.clamped && held_ > 0s ? Moment::at(oldest_shown_) : allowed.stamp.others;
  return allowed;
}

bool LagCompensationLimits::time_order(Claim& claim) {
  const Moment claimed = claim.stamp.others;
  claim.allowed.stamp.others = std::max(claimed, others_);
  // A view that only trails where the server moved the last view has not gone back. A later rule counts it.
  return claimed >= std::exchange(last_claimed_, claimed) || claimed >= others_;
}

bool LagCompensationLimits::view_age(Claim& claim) {
  const Moment oldest{claim.due.units - allowed_lag()};
  claim.allowed.stamp.others = std::max(claim.allowed.stamp.others, oldest);
  return claim.stamp.others >= oldest;
}

bool LagCompensationLimits::pace(Claim& claim) {
  ViewStamp& stamp = claim.allowed.stamp;
  if (usual_lag_ && has_settled_in())
    stamp.others = std::max(stamp.others, Moment{claim.due.units - *usual_lag_ - claim.slack});
  stamp.others = others_ = std::min(stamp.others, claim.due);
  present_ = std::clamp(claim.stamp.present(), std::max(present_, others_), claim.due);
  stamp.ahead = present_.units - others_.units;
  usual_lag_ = std::min(usual_lag_.value_or(allowed_lag()) + lag_creep, claim.due.units - others_.units);
  return stamp.others == claim.stamp.others && stamp.ahead == claim.stamp.ahead;
}

bool LagCompensationLimits::own_pose(Claim& claim) {
  const Moment oldest{claim.due.units -
                      std::min(claim.slack, params_.predicted_history_ticks() * Moment::per_tick)};
  const Moment own = std::clamp(claim.stamp.own, std::max(own_, oldest), Moment::at(claim.command.due - 1));
  claim.allowed.stamp.own = own;

  // The pose advances once for each frame drawn, which tells `follow_link` how long frames are.
  const Duration frame = params_.rate.time_of(Moment{own.units - std::exchange(own_, own).units});
  longest_frame_ = std::min(std::max(longest_frame_, frame), slowest_honest_frame);
  return own == claim.stamp.own;
}

bool LagCompensationLimits::well_formed(Claim& claim) {
  const ViewStamp& stamp = claim.stamp;
  if (!dead_reckons_) dead_reckons_ = stamp.dead_reckons;
  const bool shows_present = shows_present_.at(stamp.dead_reckons ? 1 : 0);
  if (stamp.dead_reckons != dead_reckons_ || (!shows_present && (stamp.dead_reckons || stamp.ahead != 0)))
    return false;

  ExtrapolationBlend before{-1, {stamp.others.units - params_.rate.moment_at(convergence_).units}};
  for (const ExtrapolationBlend& blend : stamp.blends) {
    if (blend.last <= before.last || blend.began < before.began || blend.began > stamp.others) return false;
    before = blend;
  }
  claim.is_well_formed = true;
  return true;
}

bool LagCompensationLimits::packet_order(Claim& claim) {
  if (!claim.is_well_formed) return true;
  // Any named packet may be the one that shows the victim, so the oldest is what counts.
  const Tick time = claim.stamp.others.tick();
  const SnapshotPacket* oldest = nullptr;
  bool all_were_sent = true;
  claim.stamp.for_each_packet([&](PacketId id) {
    oldest = claim.sent.find(id);
    all_were_sent = all_were_sent && oldest != nullptr;
    if (oldest == nullptr || oldest->tick > time) return;
    claim.newest_shown = std::max(claim.newest_shown, oldest->tick);
    claim.has_deferred = claim.has_deferred || oldest->defers_some;
  });
  if (!all_were_sent || oldest == nullptr || oldest->tick > time) return false;
  // A newcomer that has only parts of snapshots fills the gaps from any older packet that arrives late.
  const bool may_fill_gaps = !has_settled_in() && !(is_oldest_whole_ && oldest->is_whole);
  if (oldest->tick < oldest_shown_ && !may_fill_gaps) return false;
  oldest_shown_ = oldest->tick;
  is_oldest_whole_ = oldest->is_whole;
  claim.oldest = oldest;
  return true;
}

bool LagCompensationLimits::longest_held(Claim& claim) {
  if (claim.oldest == nullptr) return true;
  const auto since_oldest = [&](Tick tick) {
    return params_.rate.time_of(tick) - params_.rate.time_of(claim.oldest->tick);
  };
  const Duration age =
      since_oldest(claim.stamp.others.tick()) - (claim.stamp.blends.size() > 0 ? convergence_ : 0s);
  // In a split snapshot an entity may be deferred, which is the server's doing and not the client's.
  const Duration turn =
      claim.oldest->is_whole ? 0s : std::max(longest_deferral, since_oldest(claim.newest_shown));
  held_ = age - 2 * params_.snapshot_interval() - turn;
  if (!claim.has_deferred) return age <= longest_hold;
  return age - since_oldest(claim.newest_shown) <= longest_hold && age <= longest_hold_when_deferred;
}

bool LagCompensationLimits::predicted_state(Claim& claim) {
  const SnapshotPacket* packet = claim.sent.find(claim.stamp.state_packet);
  if (packet == nullptr || !packet->has_command_ack || packet->id < state_packet_) return false;
  state_packet_ = packet->id;
  claim.allowed.state_tick = packet->tick;
  claim.allowed.state_command = packet->tick - packet->commands_behind;
  const Duration age = params_.rate.time_of(claim.stamp.others.tick()) - params_.rate.time_of(packet->tick);
  state_held_ = age - 2 * params_.snapshot_interval();
  return age <= longest_hold;
}

void LagCompensationLimits::raise_sleepers_to(Tick tick) {
  for (; !required_sleepers_.empty() && required_sleepers_.front().first <= tick;
       required_sleepers_.pop_front())
    sleepers_ = std::max(sleepers_, required_sleepers_.front().second);
}

bool LagCompensationLimits::sleepers(Claim& claim) {
  const Sleepers* sent = claim.sent.sleepers();
  if (sent == nullptr) return std::exchange(claim.allowed.stamp.sleepers, 0) == 0;
  raise_sleepers_to(claim.allowed.stamp.others.tick());
  claim.allowed.stamp.sleepers = sleepers_ = std::clamp(claim.stamp.sleepers, sleepers_, sent->newest());
  return sleepers_ == claim.stamp.sleepers;
}

bool LagCompensationLimits::staleness_budget(Claim& claim) {
  const Duration late = params_.rate.time_of(Tick{claim.command.late_ticks});
  const Duration held = std::clamp(std::max(held_, state_held_), Duration{}, longest_hold);
  // Until the client's clocks have followed a longer path, it holds snapshots and its commands are late.
  const Duration staleness = std::max(Duration{}, held + late - round_trip_rise_);
  const Duration most = staleness_burst * params_.rate.hz;
  staleness_debt_ = std::clamp(staleness_debt_ + staleness - usual_staleness, Duration{}, most);
  if (staleness_debt_ < most) return true;
  claim.allowed.stamp.others.units += claim.command.late_ticks * Moment::per_tick;
  claim.allowed.forfeited_ticks = claim.command.late_ticks;
  return false;
}

// NOLINTNEXTLINE(readability-make-member-function-const): every rule has the same signature.
bool LagCompensationLimits::round_trip(Claim& claim) {
  claim.allowed.stamp.others.units += params_.rate.moment_at(excess_round_trip_).units;
  return excess_round_trip_ == 0s;
}

bool LagCompensationLimits::has_settled_in() const { return commands_ > params_.ticks_in(settling_in); }

}  // namespace tb
