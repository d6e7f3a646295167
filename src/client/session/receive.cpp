#include "client/session/client_impl.hpp"

namespace tb {
namespace {

/// After this many messages in a frame, packets with messages are refused, and the server sends them again.
constexpr int max_messages_per_frame = 4096;
/// In bytes a second: enough for commands with all of their copies.
constexpr double rate_for_commands = 64'000;

}  // namespace

ReceiveResult Client::Impl::receive(Time now, const Address& from, Bytes datagram) {
  now_ = std::max(now_, now);
  if (from != config_.server) return ReceiveResult::stranger;
  if (state_ == State::disconnected) return ReceiveResult::stale;
  const DatagramKind kind = kind_of(datagram);
  if (kind == DatagramKind::probe) return receive_probe(datagram);
  if (kind == DatagramKind::bulk) return receive_bulk(datagram);
  if (kind != DatagramKind::short_data) return receive_handshake(datagram);
  return connection_ ? receive_packet(datagram) : ReceiveResult::stranger;
}

ReceiveResult Client::Impl::receive_handshake(Bytes datagram) {
  const ReceiveResult result = handshake_.receive(datagram);
  if (handshake_.failure()) disconnect(*handshake_.failure(), false);
  if (const auto& session = handshake_.session(); session && !connection_) {
    connection_.emplace(now_, config_.server, session->id, session->keys, registry_.memory);
    connection_->protect_from_loss(rate_for_commands);
  }
  return result;
}

ReceiveResult Client::Impl::receive_probe(Bytes datagram) {
  const std::optional<PathToken> token =
      connection_ ? PathCheck::read(datagram, connection_->id()) : std::nullopt;
  if (!token) return ReceiveResult::stranger;
  if (now_ < echoed_at_ + PathCheck::interval / 2) return ReceiveResult::busy;
  echoed_at_ = now_;
  std::array<std::uint8_t, 1 + sizeof(PathToken)> message;
  BitWriter out(message);
  out.write_enum(MessageKind::path_echo);
  out.write_enum(*token);
  return connection_->queue(out.bytes(), Order::on_arrival) ? ReceiveResult::taken : ReceiveResult::busy;
}

ReceiveResult Client::Impl::receive_bulk(Bytes datagram) {
  if (!connection_) return ReceiveResult::stranger;
  PacketBuffer buffer;
  BulkBlock block;
  const ReceiveResult result = connection_->open_bulk(datagram, buffer, block);
  if (result != ReceiveResult::taken) return result;
  BulkStream& stream = connection_->bulk(block.kind);
  if (block.kind == BulkKind::level && stream.is_new(block) && !loader_.wants(block))
    return ReceiveResult::stale;
  return stream.receive(block) ? ReceiveResult::taken : ReceiveResult::stale;
}

ReceiveResult Client::Impl::receive_packet(Bytes datagram) {
  PacketBuffer buffer;
  Packet packet;
  ReceiveResult result = connection_->open(datagram, buffer, packet);
  if (result != ReceiveResult::taken) return result;
  if (arriving_count_ >= max_messages_per_frame && packet.has_messages()) return ReceiveResult::busy;

  if (!packet.payload.empty()) {
    BitReader in(packet.payload);
    const PayloadHeader header = PayloadHeader::read(in);
    if (header.kind != PayloadKind::snapshot && header.kind != PayloadKind::snapshot_fragment) {
      result = ReceiveResult::malformed;
    } else if (world_ && !world_is_stale_ && header.epoch == world_->epoch()) {
      result = header.kind == PayloadKind::snapshot ? world_->receive_snapshot(now_, packet.sequence, in)
                                                    : world_->receive_fragment(now_, packet.sequence, in);
    }
    if (result != ReceiveResult::taken) return result;
  }
  connection_->accept(now_, packet, *this);
  // Answer a goodbye, so that the server can stop repeating it.
  if (packet.goodbye) disconnect(*packet.goodbye, welcome_.has_value());
  return ReceiveResult::taken;
}

void Client::Impl::on_message(Bytes message) {
  ++arriving_count_;
  BitReader in(message);
  if (!take_message(in)) send_queue_.count(ReceiveResult::malformed);
}

bool Client::Impl::take_message(BitReader& in) {
  const auto kind = in.read_enum<MessageKind>();
  if (!welcome_) return kind == MessageKind::welcome && take_welcome(in);

  if (kind == MessageKind::compression_model) return models_->receive(in);
  if (kind == MessageKind::policy) return take_policy(in);
  if (kind == MessageKind::tuning) return tunings_.read(in);
  if (kind == MessageKind::level) {
    const std::optional<LevelOffer> offer = LevelOffer::read(in);
    if (!offer) return false;
    loader_.on_offer(now_, *offer);
    world_is_stale_ = true;
    if (state_ == State::playing) state_ = State::loading;
    return true;
  }
  if (kind == MessageKind::time_scale) {
    const std::optional<GameClock::Change> change = GameClock::Change::read(in);
    if (change) game_clock_.add(*change);
    return change.has_value();
  }
  if (kind == MessageKind::events || kind == MessageKind::effect || kind == MessageKind::sleepers)
    return take_message_for_level(kind, in);
  const std::optional<Item> message = kind == MessageKind::game ? message_codec_.read(in) : std::nullopt;
  if (!message || !in.finished()) return false;
  arriving_messages_.add(message->type, {}, message->codes);
  return true;
}

bool Client::Impl::take_message_for_level(MessageKind kind, BitReader& in) {
  const auto epoch = in.read_enum<Epoch>();
  if (!world_ || world_is_stale_ || epoch != world_->epoch()) return true;
  if (kind == MessageKind::events) return events_.receive(world_->rough_tick(now_), in);
  return kind == MessageKind::effect ? world_->receive_effect(now_, in) : world_->receive_sleepers(now_, in);
}

bool Client::Impl::take_welcome(BitReader& in) {
  const std::optional<Welcome> welcome = Welcome::read(in);
  if (!welcome) return false;
  Result<Slots> slots = Slots::create(registry_, welcome->params.max_clients);
  if (!slots) return false;

  welcome_ = welcome;
  logon_ = welcome->logon;
  slots_ = std::move(*slots);
  models_.emplace(registry_.entities, welcome->params.rate, registry_.memory);
  spawn_lists_.emplace(*slots_);
  corrections_.reserve(slots_->predicted_size());
  if (state_ == State::connecting) state_ = State::loading;
  return true;
}

bool Client::Impl::take_policy(BitReader& in) {
  const std::optional<Policy> policy = Policy::read(in);
  if (!policy) return false;
  policy_ = *policy;
  if (!policy_.allow_switches) switches_ = {.dead_reckon = switches_.dead_reckon};
  return true;
}

}  // namespace tb
