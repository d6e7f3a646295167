#include "server/session/sessions.hpp"

namespace tb {

Sessions::Sessions(const Context& context, Time now)
    : context_(context),
      memory_(context.registry.memory),
      fingerprint_(context.registry.fingerprint()),
      started_(now),
      now_(now),
      send_queue_(16 + 3 * static_cast<std::size_t>(context.params.max_clients), memory_),
      handshake_(context.config.key ? *context.config.key : SecretKey::generate(context.config.entropy),
                 context.config.entropy, 256 + 2 * static_cast<std::size_t>(context.params.max_clients),
                 !context.config.transport_is_secure, memory_),
      roster_(context.params.max_clients, memory_),
      teams_(static_cast<std::size_t>(context.params.max_clients), memory_),
      incoming_(context.registry.command().exact, CommandQueue::window(context.params), memory_),
      message_codec_(context.registry.messages, memory_),
      messages_(context.registry.messages, 16, memory_) {}

void Sessions::offer_level(Tick tick, Bytes level, const LevelOptions& options) {
  const auto epoch = static_cast<Epoch>(static_cast<std::uint8_t>(level_.offer.epoch) + 1);
  level_ = {{epoch, tick, {options.name, level.size(), sha256(level)}, options.is_downloadable},
            share_copy(level, memory_)};
  for (ReplayObserver* observer : context_.observers) observer->on_level(tick, *level_.bytes);
  held_seats_.clear();
  for (Peer* peer : roster_.peers()) peer->offer(now_, level_);
}

void Sessions::send_tuning(const Tunings::Entry& tuning) {
  for (ReplayObserver* observer : context_.observers) observer->on_tuning(tuning);
  for (Peer* peer : roster_.peers()) {
    peer->tuning_delivery.note_sent(peer->connection().sender().pushed(), tuning.from);
    send_tuning(tuning, *peer);
  }
}

void Sessions::send_tuning(const Tunings::Entry& tuning, Peer& peer) const {
  std::array<std::uint8_t, max_message_size> message;
  BitWriter out(message);
  out.write_enum(MessageKind::tuning);
  context_.tunings.write(tuning, out);
  peer.queue(out.bytes());
}

void Sessions::update_policy() {
  Policy policy{context_.config.max_rewind, context_.config.allow_switches};
  // A lab hears its clients directly.
  if (context_.observers.lab_tracer == nullptr)
    context_.observers.for_each_recorder([&](const Tracer& /*recorder*/) { policy.wants_reports = true; });
  if (std::exchange(policy_, policy) == policy) return;
  for (Peer* peer : roster_.peers()) peer->send_message(policy);
}

void Sessions::set_team(ClientId client, Team team) {
  Peer* peer = roster_.find(client);
  if (peer == nullptr || std::exchange(teams_[client.seat], team) == team) return;
  peer->set_team(team);
  notify_observers(*peer);
  for (Peer* other : roster_.peers()) {
    if (other->player() != nullptr) other->player()->replication.relevancy.invalidate();
  }
}

void Sessions::hold_seat(ClientId client, Duration grace) {
  const Peer* peer = roster_.find(client);
  if (peer != nullptr && peer->player() != nullptr)
    held_seats_.hold(client, peer->key(), team_of(client), now_ + std::min<Duration>(grace, 24h));
}

void Sessions::change_time_scale(int per_mille) {
  if (clock_.changes().back().per_mille == per_mille) return;
  Duration notice{};
  for (Peer* peer : roster_.peers()) {
    if (peer->player() != nullptr) notice = std::max(notice, peer->connection().sent().round_trip());
  }
  const Duration real = std::max<Duration>(uptime() + std::min(notice, context_.config.max_rewind),
                                           clock_.changes().back().real + 1ns);
  const GameClock::Change change{real, clock_.game_time(real), per_mille};
  clock_.add(change);
  // A client that hears of it late must jump to the right time.
  for (Peer* peer : roster_.peers()) peer->send_message(change, Order::urgent);
}

void Sessions::list_clients(ReplayObserver& observer) const {
  for (const Peer* peer : roster_.peers()) {
    notify(observer, *peer);
    if (peer->player() != nullptr)
      observer.on_sleepers(peer->id(), peer->player()->replication.sleepers.sent());
  }
}

void Sessions::notify_observers(const Peer& peer) const {
  for (ReplayObserver* observer : context_.observers) notify(*observer, peer);
}

void Sessions::notify(ReplayObserver& observer, const Peer& peer) const {
  observer.on_client(peer.id(), peer.player() != nullptr, peer.name(), team_of(peer.id()));
}

}  // namespace tb
