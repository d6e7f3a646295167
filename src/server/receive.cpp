#include "server/server_impl.hpp"

namespace tb {
namespace {

/// Past this, a client's packets with messages are refused until the next tick; it then sends them again.
constexpr int max_messages_per_tick = 64;

}  // namespace

Fate Server::Impl::receive(Time now, const Address& from, Bytes datagram) {
  now_ = now;
  if (kind_of(datagram) != DatagramKind::data) return receive_handshake(from, datagram);
  Peer* peer = roster_.find(connection_of(datagram));
  if (peer == nullptr || peer->connection().peer() != from) return Fate::stranger;
  return peer->ending() ? Fate::stale : receive_packet(*peer, datagram);
}

Fate Server::Impl::receive_handshake(const Address& from, Bytes datagram) {
  if (kind_of(datagram) == DatagramKind::finish && roster_.find(connection_of(datagram)) != nullptr)
    return Fate::stale;
  std::optional<Listener::Arrival> arrival;
  const Fate fate = listener_.receive(now_, from, datagram, port_, arrival);
  if (!arrival) return fate;
  Peer* earlier = roster_.find(from);
  if (earlier != nullptr && earlier->began() > arrival->began) return Fate::stale;
  if (earlier != nullptr) earlier->end({Disconnect::Reason::replaced, {}});
  arrivals_.push_back(std::move(*arrival));
  return fate;
}

void Server::Impl::admit(const Listener::Arrival& arrival) {
  const auto refuse = [&](Disconnect::Reason reason, const char* detail) {
    Connection(now_, arrival.address, arrival.id, arrival.keys).close(now_, {reason, detail}, port_);
  };
  BitReader greeting(arrival.greeting);
  if (greeting.read_u64() != fingerprint_) {
    return refuse(Disconnect::Reason::wrong_game, "the client and the server describe different types");
  }
  const ClientId seat = roster_.vacant_seat();
  if (!seat) return refuse(Disconnect::Reason::server_full, "");

  level_.offer.tick = simulation_.tick();
  roster_.add(std::make_unique<Peer>(now_, seat, arrival, terms_)).offer(level_);
}

Fate Server::Impl::receive_packet(Peer& peer, Bytes datagram) {
  PacketBuffer buffer;
  Packet packet;
  if (const Fate fate = peer.connection().open(datagram, buffer, packet); fate != Fate::taken) return fate;
  if (peer.messages_this_tick >= max_messages_per_tick && packet.has_messages()) return Fate::busy;

  const Tick next = simulation_.tick() + 1;
  Player* player = peer.player();
  std::optional<CommandLog::Run> run;
  if (!packet.payload.empty()) {
    BitReader in(packet.payload);
    const PayloadHeading heading = PayloadHeading::read(in);
    if (heading.kind != PayloadKind::commands) return Fate::malformed;
    if (player != nullptr && heading.epoch == level_.offer.epoch) {
      run = incoming_.read(terms_.rate.moment_at(now_ - started_).tick(), player->snapshots.sent().newest(),
                           in);
      if (!run) return Fate::malformed;
    }
  }

  speaker_ = &peer;
  peer.acknowledge(peer.connection().accept(now_, packet, *this));
  if (run) player->commands.add(next, incoming_, *run);
  if (packet.goodbye) {
    // A client may say why it goes, but not that the server sent it away.
    const bool bad_level = packet.goodbye->reason == Disconnect::Reason::bad_level;
    peer.end({bad_level ? Disconnect::Reason::bad_level : Disconnect::Reason::left, packet.goodbye->detail});
  }
  return Fate::taken;
}

void Server::Impl::on_message(Bytes message) {
  ++speaker_->messages_this_tick;
  BitReader in(message);
  if (!take_message(*speaker_, in)) port_.count(Fate::malformed);
}

bool Server::Impl::take_message(Peer& peer, BitReader& in) {
  const auto kind = in.read_enum<MessageKind>();
  if (kind == MessageKind::game) {
    const std::optional<Item> message = message_codec_.read(in);
    if (!message || !in.finished()) return false;
    messages_.add(message->type, peer.id(), message->codes);
    return true;
  }
  const auto epoch = in.read_enum<Epoch>();
  if (!in.finished()) return false;
  if (kind == MessageKind::want_level) peer.on_want_level(now_, epoch, level_);
  if (kind == MessageKind::level_ready) peer.on_level_ready(epoch, level_);
  return kind == MessageKind::want_level || kind == MessageKind::level_ready;
}

}  // namespace tb
