#pragma once

#include <tickback/connection.hpp>

#include "server/input/command_queue.hpp"

namespace tb {

/// Decides how much of one client's view stamps to believe. A stamp that breaks a rule is moved to the
/// nearest view that is allowed, so the shot is never lost. The rules are listed at the top of the .cpp file.
class LagCompensationLimits {
 public:
  /// How a broken rule is counted in `CommandCounts`.
  enum class Violation : std::uint8_t { none, too_old, backdated, frozen };

  struct AllowedView {
    ViewStamp stamp;
    bool clamped = false;  ///< If true, the packets that the client named must not be used.
    /// The time that the view really shows. That is before the stamp's if the client held an old snapshot.
    Moment shows;
    Violation violation = Violation::none;
    /// History lookups add these ticks, so delaying commands cannot deepen the rewind.
    std::int64_t forfeited_ticks = 0;
    /// The snapshot that the client predicted its own entities from, and the last command that it covers.
    Tick state_tick{}, state_command{};
    bool has_exact_own_pose = true;  ///< The simulation sets it, from `ClientPrediction::is_exact`.
  };

  LagCompensationLimits(const SessionParameters& params, const Slots& slots);

  /// Adjusts the limits to the client's measured round trip. Call it once a tick.
  void follow_link(const LinkStats& link, const Policy& policy);
  /// Call it while game time speeds up, since views then honestly fall behind their commands.
  void forget_pace() { usual_lag_.reset(); }
  /// Views at `tick` or later must show this version of the client's sleepers, or a newer one.
  void require_sleepers(Tick tick, Sleepers::Version version) {
    required_sleepers_.push_back({tick, version});
  }

  /// Call it for every command in order, whether or not its step uses the view.
  [[nodiscard]] AllowedView check(const CommandQueue::Command& command, const SnapshotLog& sent);

  /// The greatest age that a view may have. The client is told, and keeps its views within it.
  [[nodiscard]] Duration allowance() const { return allowance_; }

 private:
  /// One command on its way through the rules.
  struct Claim {
    const CommandQueue::Command& command;
    const ViewStamp& stamp;  ///< The view stamp as the client sent it.
    const SnapshotLog& sent;
    AllowedView allowed;  ///< Each rule may move this view.
    Moment due;
    std::int64_t slack;  ///< In a Moment's units: how far the view may fall behind its usual pace.

    bool is_well_formed = false;
    /// The oldest packet that the stamp names, or null if its packets are not to be believed.
    const SnapshotPacket* oldest = nullptr;
    Tick newest_shown{};        ///< The tick of the newest named packet that is not after the view's time.
    bool has_deferred = false;  ///< Whether a named packet that is not after that time defers an entity.
  };

  /// `holds` returns false if the claim breaks the rule.
  struct Rule {
    bool (LagCompensationLimits::*holds)(Claim&);
    Violation violation;
  };
  static const std::array<Rule, 11> rules;

  bool time_order(Claim& claim);
  bool view_age(Claim& claim);
  bool pace(Claim& claim);
  bool own_pose(Claim& claim);
  bool well_formed(Claim& claim);
  bool packet_order(Claim& claim);
  bool longest_held(Claim& claim);
  bool predicted_state(Claim& claim);
  bool sleepers(Claim& claim);
  bool staleness_budget(Claim& claim);
  bool round_trip(Claim& claim);

  [[nodiscard]] bool has_settled_in() const;
  void raise_sleepers_to(Tick tick);
  [[nodiscard]] std::int64_t allowed_lag() const { return params_.rate.moment_at(allowance_).units; }

  // These are fixed for the level.
  SessionParameters params_;
  Duration rewind_extra_;
  Duration convergence_;
  std::array<bool, 2> shows_present_;  ///< `Slots::shows_present`, without and with dead reckoning.

  // These follow the link and the policy.
  Duration allowance_{};
  Duration excess_round_trip_{};  ///< How far the round trip is over `max_rewind`.
  /// The round trip that the client's clocks have had time to adapt to. It trails a rising round trip.
  std::optional<Duration> settled_round_trip_;
  Duration round_trip_rise_{};  ///< How far the round trip is above that.
  bool may_switch_ = false;

  Deque<std::pair<Tick, Sleepers::Version>> required_sleepers_;  ///< Oldest first.

  // These follow the commands checked so far.
  Sleepers::Version sleepers_ = 0;  ///< The oldest version that the next view may show.
  std::int64_t commands_ = 0;
  std::optional<bool> dead_reckons_;  ///< The first command's choice stands, unless switches are allowed.
  Duration longest_frame_{};          ///< The client's longest recent frame, going by its view stamps.
  Moment last_claimed_;
  Moment others_, present_, own_;  ///< The times of the last allowed view.
  Tick oldest_shown_;              ///< The oldest snapshot that the last view drew from.
  bool is_oldest_whole_ = true;    ///< Whether the packet that it drew from was a whole snapshot.
  Duration held_{};                ///< How much longer than necessary the last view showed that snapshot.
  PacketId state_packet_ = 0;      ///< The packet that the last view's own entities were predicted from.
  Duration state_held_{};          ///< How much older than necessary that packet was.
  /// The least that recent views have lagged behind their commands, in a Moment's units. It creeps up, so
  /// that a view can slow down but not stop.
  std::optional<std::int64_t> usual_lag_;
  Duration staleness_debt_{};  ///< Staleness beyond the usual, summed over recent commands.
};

}  // namespace tb
