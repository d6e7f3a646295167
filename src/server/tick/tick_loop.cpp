#include "server/tick/tick_loop.hpp"

#include <tickback/random.hpp>

#include "base/logging.hpp"
#include "base/scoped.hpp"

namespace tb {
namespace {

/// After a longer stall the ticks in between are skipped, so that ticks keep to the clock that clients
/// follow.
constexpr Duration longest_catch_up = 250ms;
/// A player runs one command in each tick, or two while it catches up.
constexpr int most_commands_per_tick = 2;
/// After a change in the speed of game time, views are back at a steady distance behind their commands by
/// then.
constexpr Duration pace_settles_in = 2s;
/// On a steady link, an honest client's commands arrive at most this long before they are due.
constexpr Duration longest_command_wait = 150ms;

}  // namespace

// NOLINTNEXTLINE(readability-function-cognitive-complexity): the phases are meant to be read in one place.
CallbackLoop<TickLoop> TickLoop::run() {
  while (true) {
    const Tick due = sessions_.due_tick();
    const Tick first = first_tick_up_to(due);
    // While the game is paused, phases 4 and 5 still run once in each tick of real time.
    const bool is_idle = first > due && is_idle_work_due();
    const bool is_paused = is_idle && sessions_.clock().scale_at(sessions_.uptime()) == 0;
    if (is_paused) begin_paused_work();
    for (Tick tick = is_paused ? due : first; tick <= due; ++tick) {
      sessions_.bulk().begin_tick();
      sessions_.update_policy();
      if (!is_paused) {
        begin_tick(tick);

        // 1. Clients that have loaded the level join the game.
        for (Peer* peer : sessions_.peers_to_check(tick)) {
          if (sessions_.join_if_ready(*peer, tick))
            co_yield GameCallback{GameCallback::Kind::join, peer->id()};
        }

        // 2. The game moves whatever no client owns.
        co_yield GameCallback{GameCallback::Kind::tick_world};

        // 3. Each player's commands are validated and stepped. Shots are rewound here. Then shared entities
        // move.
        for (std::size_t i = 0; i < roster_.peers().size(); ++i) {
          Peer& peer = prepare_commands(i);
          for (int count = 0; take_command(peer, count); ++count) {
            // If the client's prediction was wrong, it is reproduced first, to find where its screen had it.
            while (const GameCallback replay = simulation_.begin_replay()) {
              co_yield replay;
              simulation_.end_replay();
            }
            co_yield simulation_.begin_command();
            simulation_.end_command();
          }
        }
        simulation_.move_shared_entities();
      }

      // 4. The game acts on the steps' events and the clients' messages.
      co_yield GameCallback{GameCallback::Kind::resolve};
      sessions_.messages().clear();
      sessions_.bulk().end_tick();

      // 5. Clients leave, and new ones take seats.
      sessions_.admit_arrivals();
      while (const Peer* leaver = sessions_.next_leaver())
        co_yield GameCallback{
            .kind = GameCallback::Kind::leave, .client = leaver->id(), .why = leaver->ending()};
      sessions_.seat_pending(tick);
      if (is_paused) {
        send_events_alone();
        break;
      }

      // 6. The tick goes into the history, and out to the clients.
      record_history();
      if (params_.has_snapshot(tick)) send_snapshots();
    }
    if (first <= due || is_idle) flush_connections(first <= due && params_.has_snapshot(due));
    co_yield GameCallback{};
  }
}

TickLoop::TickLoop(const Context& context)
    : config_(context.config),
      params_(context.params),
      sessions_(context.sessions),
      roster_(context.sessions.roster()),
      simulation_(context.simulation),
      replication_(context.replication),
      observers_(context.observers),
      stats_(context.stats),
      snapshot_phase_(config_, params_, sessions_, replication_),
      players_(memory()),
      worked_at_(context.sessions.now()),
      loop_(run()) {
  players_.reserve(static_cast<std::size_t>(params_.max_clients));
  simulation_.use_relevancy(
      [this](Slot slot, const Player& player) { return replication_.may_predict(slot, player.replication); });
}

void TickLoop::begin_update(Time now) {
  sessions_.set_time(now);
  if (loop_.is_updating()) loop_ = run();
  loop_.begin_update();
}

GameCallback TickLoop::next_callback(Server& server) {
  server_ = &server;
  return loop_.next();
}

Time TickLoop::next_work_at() const {
  const Duration tick = params_.rate.time_of(Tick{1});
  const std::optional<Time> next_tick = sessions_.time_of(simulation_.tick() + 1);
  return next_tick && *next_tick < worked_at_ + tick * 3 / 2 ? *next_tick : worked_at_ + tick;
}

bool TickLoop::is_idle_work_due() const { return sessions_.now() >= next_work_at(); }

void TickLoop::begin_paused_work() {
  sessions_.check_timeouts();
  for (Peer* peer : roster_.peers()) peer->messages_this_tick = 0;
}

Tick TickLoop::first_tick_up_to(Tick due) {
  const Tick first = std::max(simulation_.tick() + 1, due - params_.ticks_in(longest_catch_up));
  if (const std::int64_t skipped = first - simulation_.tick() - 1; skipped > 0) {
    stats_.ticks_skipped += static_cast<std::uint64_t>(skipped);
    log(config_.hooks, LogLevel::warning, "skipped ", skipped, " ticks, since update was not called in time");
  }
  return first;
}

void TickLoop::begin_tick(Tick tick) {
  // The history may only move between ticks, since a view that a hook holds points into it.
  if (config_.max_rewind > params_.rewind_kept) lengthen_history();
  simulation_.begin_tick(tick);
  if (const int per_mille = sessions_.clock().at(sessions_.uptime()).per_mille;
      per_mille != 0 && per_mille != per_mille_) {
    per_mille_ = per_mille;
    for (ReplayObserver* observer : observers_) observer->on_time_scale(tick, per_mille);
  }
  ++stats_.ticks;
  stats_.client_time +=
      std::ssize(roster_.peers()) * (params_.rate.time_of(tick) - params_.rate.time_of(tick - 1));
}

void TickLoop::lengthen_history() {
  params_.rewind_kept = config_.max_rewind;
  simulation_.lengthen_history();
  for (Peer* peer : roster_.peers()) {
    if (Player* player = peer->player())
      player->replication.baselines.sent().lengthen(params_.history_ticks());
  }
}

Peer& TickLoop::prepare_commands(std::size_t peer_index) {
  // Of two players who reach for one entity in a tick, each is first half of the time.
  const bool is_reversed = simulation_.has_contested_entities() &&
                           (Random(static_cast<std::uint64_t>(simulation_.tick().number)).next() & 1) != 0;
  Peer& peer = prefetching_peer_at(
      roster_.peers(), peer_index, is_reversed, &Player::prefetch_for_step,
      [&](const Peer& /*next*/, const Player& player) { simulation_.prefetch_for_step(player); });
  peer.messages_this_tick = 0;
  // Just after its ping has dropped, a client's commands come earlier than usual.
  const Tick newest_command =
      std::max(simulation_.tick() + params_.ticks_in(longest_command_wait),
               peer.player() != nullptr ? peer.player()->commands.newest_seen() : Tick{});
  peer.tuning_delivery.update(peer.connection().sender(), newest_command);
  if (Player* player = peer.player()) {
    player->limits.follow_link(peer.connection().stats(), sessions_.policy());
    const Duration changed_at = sessions_.clock().at(sessions_.uptime()).real;
    if (changed_at > 0s && sessions_.uptime() - changed_at < pace_settles_in) player->limits.forget_pace();
  }
  return peer;
}

bool TickLoop::take_command(Peer& peer, int already_run) {
  if (peer.player() == nullptr || already_run == most_commands_per_tick) return false;
  return simulation_.take_command(*peer.player(), peer.rewind(), peer.tuning_delivery, already_run == 0);
}

void TickLoop::record_history() {
  const Zone zone(config_.hooks, "tickback history");
  players_.clear();
  for (Peer* peer : roster_.peers()) {
    if (Player* player = peer->player()) players_.push_back(player);
  }
  simulation_.end_tick(players_);
}

void TickLoop::send_snapshots() {
  const Zone zone(config_.hooks, "tickback snapshots");
  const Scoped read_only(simulation_.world().is_read_only, true);
  snapshot_phase_.run(*server_, simulation_.tick(), simulation_.live());
}

void TickLoop::send_events_alone() {
  for (Peer* peer : roster_.peers()) {
    if (Player* player = peer->player()) {
      replication_.send_events(sessions_.now(), sessions_.level().offer.epoch, peer->id(),
                               player->replication, peer->connection());
    }
  }
  simulation_.event_queue().clear();
}

void TickLoop::flush_connections(bool has_sent_snapshots) {
  worked_at_ = sessions_.now();
  if (!has_sent_snapshots) {
    for (Peer* peer : roster_.peers()) sessions_.flush(*peer);
  }
  for (Peer* zombie : roster_.zombies()) sessions_.flush(*zombie);
}

}  // namespace tb
