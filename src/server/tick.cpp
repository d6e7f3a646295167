#include "server/server_impl.hpp"

namespace tb {
namespace {

/// After a longer stall the ticks in between are skipped, so that ticks keep to the clock that clients
/// follow.
constexpr Duration longest_catch_up = 250ms;

}  // namespace

void Server::Impl::update(Server& server, Time now) {
  now_ = now;
  const Tick due = terms_.rate.moment_at(now - started_).tick();
  const Tick first = std::max(simulation_.tick() + 1, due - terms_.ticks_in(longest_catch_up));
  if (first > due) return;
  stats_.ticks_skipped += static_cast<std::uint64_t>(first - simulation_.tick() - 1);
  for (Tick tick = first; tick <= due; ++tick) run_tick(server, tick);

  for (Peer* peer : roster_.peers()) {
    peer->send_level_blocks(now, level_, port_);
    peer->connection().flush(now, port_);
  }
}

void Server::Impl::run_tick(Server& server, Tick tick) {
  simulation_.begin_tick(tick);
  ++stats_.ticks;
  stats_.client_time +=
      std::ssize(roster_.peers()) * (terms_.rate.time_of(tick) - terms_.rate.time_of(tick - 1));
  for (Peer* peer : roster_.peers()) {
    if (peer->connection().silence(now_) > timeout_) peer->end({Disconnect::Reason::timed_out, {}});
    if (peer->state() == Peer::State::ready && !peer->ending()) join(server, *peer);
    peer->messages_this_tick = 0;
  }

  game_.tick_world(server);
  for (Peer* peer : roster_.peers()) {
    Player* player = peer->player();
    if (player == nullptr) continue;
    player->guard.follow(peer->connection().stats());
    simulation_.run_commands(*player);
  }
  game_.resolve(server);
  messages_.clear();
  remove_ended(server);
  for (const Listener::Arrival& arrival : arrivals_) admit(arrival);
  arrivals_.clear();

  for (Peer* peer : roster_.peers()) {
    if (Player* player = peer->player()) simulation_.record(*player);
  }
  simulation_.end_tick();
  if (terms_.has_snapshot(tick)) send_snapshots();
}

void Server::Impl::join(Server& server, Peer& peer) {
  if (!peer.has_joined()) ++stats_.clients_joined;
  peer.play(std::make_unique<Player>(catalog_, slots_, terms_, peer.id(), simulation_.tick()));
  game_.join(server, peer.id());
}

void Server::Impl::remove_ended(Server& server) {
  // The game's `leave` may end other connections, or change the level, so start over after each.
  for (std::size_t i = 0; i < roster_.peers().size();) {
    Peer& peer = *roster_.peers()[i++];
    if (!peer.ending()) continue;
    const Disconnect why = *peer.ending();
    const bool lost = why.reason != Disconnect::Reason::left && why.reason != Disconnect::Reason::shut_down;
    if (lost && peer.has_joined()) ++stats_.clients_lost;
    if (lost && peer.player() != nullptr)
      peer.player()->counts.starved += peer.player()->commands.take_neutral_count();
    if (why.reason != Disconnect::Reason::left) peer.connection().close(now_, why, port_);

    if (peer.has_joined()) game_.leave(server, peer.id(), why);
    entities_.despawn_all_of(peer.id());
    stats_.commands += peer.counts();
    roster_.remove(peer.id());
    i = 0;
  }
}

void Server::Impl::send_snapshots() {
  FieldMeter* meter = meter_ ? &*meter_ : nullptr;
  const SnapshotFeed::Source source{now_, simulation_.tick(), level_.offer.epoch, cache_, port_, meter};
  cache_.begin(source.tick);
  for (Peer* peer : roster_.peers()) {
    if (Player* player = peer->player()) send_snapshot(source, *peer, *player);
  }
  simulation_.event_feed().clear();
  if (meter != nullptr) cache_.for_each([&](const auto&... record) { meter->add(record...); });
}

void Server::Impl::send_events(Peer& peer) {
  if (!simulation_.event_feed().send(level_.offer.epoch, peer.id(), peer.connection(),
                                     meter_ ? &*meter_ : nullptr)) {
    peer.end({Disconnect::Reason::overflow, {}});
  }
}

void Server::Impl::send_snapshot(const SnapshotFeed::Source& source, Peer& peer, Player& player) {
  send_events(peer);
  if (peer.ending()) return;
  Report report;
  player.commands.report(report);
  report.allowance = player.guard.allowance();
  report.messages_sent = peer.connection().sender().pushed();
  report.starved = static_cast<std::uint32_t>(player.counts.starved);
  report.clamped = static_cast<std::uint32_t>(player.counts.clamped);
  player.snapshots.send(source, report, player.own_frame, peer.connection());
}

}  // namespace tb
