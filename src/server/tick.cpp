#include "server/server_impl.hpp"

namespace tb {
namespace {

/// After a longer stall the ticks in between are skipped, so that ticks keep to the clock that clients
/// follow.
constexpr Duration longest_catch_up = 250ms;
/// In ticks. A pass over every client is not free, and a timeout is in no hurry.
constexpr int overdue_period = 8;

}  // namespace

void Server::Impl::update(Server& server, Time now) {
  now_ = now;
  const Tick due = terms_.rate.moment_at(now - started_).tick();
  const Tick first = std::max(simulation_.tick() + 1, due - terms_.ticks_in(longest_catch_up));
  if (first > due) return;
  stats_.ticks_skipped += static_cast<std::uint64_t>(first - simulation_.tick() - 1);
  for (Tick tick = first; tick <= due; ++tick) run_tick(server, tick);

  // With a snapshot it has been done already, while each client was in the cache.
  for (Peer* peer : terms_.has_snapshot(due) ? std::span<Peer* const>{} : roster_.peers())
    peer->flush(now, level_, port_);
  for (Peer* zombie : roster_.zombies()) zombie->flush(now, level_, port_);
}

void Server::Impl::run_tick(Server& server, Tick tick) {
  simulation_.begin_tick(tick);
  ++stats_.ticks;
  stats_.client_time +=
      std::ssize(roster_.peers()) * (terms_.rate.time_of(tick) - terms_.rate.time_of(tick - 1));

  if (std::exchange(anyone_is_ready_, false) || tick.number % overdue_period == 0) {
    for (Peer* peer : roster_.peers()) {
      peer->end_if_overdue(now_);
      if (peer->is_ready_to_play()) join(server, *peer);
    }
  }
  game_.tick_world(server);
  roster_.for_each_peer(
      [&](const Peer& /*peer*/, const Player& player) { simulation_.prefetch_for_step(player); },
      [&](Peer& peer) {
        peer.messages_this_tick = 0;
        if (peer.player() == nullptr) return;
        peer.player()->guard.follow(peer.connection().stats(), policy());
        simulation_.run_commands(*peer.player(), peer.rewind());
      });
  game_.resolve(server);
  messages_.clear();
  change_seats(server);

  for (Peer* peer : roster_.peers()) {
    if (Player* player = peer->player()) simulation_.record(*player);
  }
  simulation_.end_tick();
  if (terms_.has_snapshot(tick)) send_snapshots(server);
}

}  // namespace tb
