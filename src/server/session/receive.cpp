#include "server/session/sessions.hpp"
#include "sim/step/trace_reports.hpp"

namespace tb {
namespace {

/// After this many messages in a tick, a client's packets with messages are refused, and it sends them again.
constexpr int max_messages_per_tick = 64;
/// A client may fill a demo with 250 reports a second, and 250 at once. Any more are ignored.
constexpr Duration trace_report_interval = 4ms, longest_report_burst = 1s;

}  // namespace

void Sessions::receive(Time now, Tick tick, const Address& from, Bytes datagram) {
  // With two sources of datagrams, one can have arrived before the last.
  arrived_at_ = now;
  now_ = std::max(now_, now);
  send_queue_.count_received(datagram, route(tick, from, datagram));
}

ReceiveResult Sessions::route(Tick tick, const Address& from, Bytes datagram) {
  const bool is_bulk = kind_of(datagram) == DatagramKind::bulk;
  if (kind_of(datagram) != DatagramKind::data && !is_bulk) return receive_handshake(from, datagram);
  const ConnectionId id = connection_of(datagram);
  if (Peer* peer = roster_.find(id))
    return is_bulk ? bulk_.receive(*peer, datagram) : receive_packet(tick, *peer, from, datagram);
  return is_pending(id) ? ReceiveResult::stale : ReceiveResult::stranger;
}

bool Sessions::is_pending(ConnectionId id) const {
  return std::ranges::any_of(pending_,
                             [&](const PendingConnection& pending) { return pending.arrival.id == id; });
}

ReceiveResult Sessions::receive_handshake(const Address& from, Bytes datagram) {
  if (kind_of(datagram) == DatagramKind::finish) {
    const ConnectionId id = connection_of(datagram);
    if (roster_.find(id) != nullptr || is_pending(id)) return ReceiveResult::stale;
  }
  std::optional<ServerHandshake::Arrival> arrival;
  const ReceiveResult result = handshake_.receive(now_, from, datagram, send_queue_, arrival);
  if (arrival) arrivals_.push_back(std::move(*arrival));
  return result;
}

ReceiveResult Sessions::receive_packet(Tick tick, Peer& peer, const Address& from, Bytes datagram) {
  prefetch(peer);
  if (peer.player() != nullptr) peer.player()->prefetch_for_packet();
  peer.connection().prefetch_queues();

  PacketBuffer buffer;
  Packet packet;
  if (const ReceiveResult result = peer.connection().open(datagram, buffer, packet);
      result != ReceiveResult::taken)
    return result;
  if (peer.messages_this_tick >= max_messages_per_tick && packet.has_messages()) return ReceiveResult::busy;

  Player* player = peer.player();
  std::optional<CommandLog::Run> run;
  if (player != nullptr) {
    player->commands.prefetch_waiting();
    player->sent().prefetch_packets(player->replication.baselines.numbering().id_of(packet.acks.newest) - 1,
                                    3);
  }
  if (!packet.payload.empty()) {
    BitReader in(packet.payload);
    const PayloadHeader header = PayloadHeader::read(in);
    if (header.kind != PayloadKind::commands) return ReceiveResult::malformed;
    if (player != nullptr && header.epoch == level_.offer.epoch) {
      run = incoming_.read(due_tick(), player->sent().newest(), in);
      if (!run) return ReceiveResult::malformed;
    }
  }

  sender_ = &peer;
  senders_address_ = from;
  peer.on_packet(now_, from, packet, peer.connection().accept(arrived_at_, packet, *this), send_queue_);
  if (run) queue_commands(tick, *player, *run);
  return ReceiveResult::taken;
}

void Sessions::queue_commands(Tick tick, Player& player, CommandLog::Run run) {
  const std::optional<Tick> first_new = player.commands.add(tick + 1, incoming_, run);
  if (const std::optional<Time> due = first_new ? time_of(*first_new) : std::nullopt)
    player.commands.note_arrival(*first_new, *due - arrived_at_);
}

void Sessions::on_message(Bytes message) {
  if (sender_->state() == Peer::State::zombie) return;
  ++sender_->messages_this_tick;
  BitReader in(message);
  if (!take_message(*sender_, in)) send_queue_.count(ReceiveResult::malformed);
}

bool Sessions::take_message(Peer& peer, BitReader& in) {
  const auto kind = in.read_enum<MessageKind>();
  if (kind == MessageKind::game) {
    const std::optional<Item> message = message_codec_.read(in);
    if (!message || !in.finished()) return false;
    messages_.add(message->type, peer.id(), message->codes);
    return true;
  }
  if (kind == MessageKind::status) {
    const std::optional<Status> status = Status::read(in);
    if (status) peer.on_status(*status);
    return status.has_value();
  }
  if (kind == MessageKind::shot_report || kind == MessageKind::correction_report)
    return take_report(peer, kind, in);
  if (kind == MessageKind::path_echo) {
    peer.on_path_echo(now_, senders_address_, in.read_enum<PathToken>());
    return in.finished();
  }
  const auto epoch = in.read_enum<Epoch>();
  const float progress = kind == MessageKind::level_progress ? static_cast<float>(in.read(8)) / UINT8_MAX : 0;
  if (!in.finished()) return false;
  if (kind == MessageKind::want_level) {
    peer.on_want_level(epoch, level_);
    bulk_.note_download();
  }
  if (kind == MessageKind::level_progress) peer.on_level_progress(epoch, progress, level_);
  if (kind == MessageKind::level_ready) peer.on_level_ready(epoch, level_);
  anyone_is_ready_ = anyone_is_ready_ || peer.is_ready_to_play();
  return kind == MessageKind::want_level || kind == MessageKind::level_progress ||
         kind == MessageKind::level_ready;
}

bool Sessions::take_report(Peer& peer, MessageKind kind, const BitReader& in) const {
  // This is game time, because a paused match writes no demo, and so must not gather reports for one.
  const Duration now = context_.params.rate.time_of(due_tick());
  if (peer.player() == nullptr || peer.reports_paid_until > now + longest_report_burst) return true;
  peer.reports_paid_until = std::max(peer.reports_paid_until, now) + trace_report_interval;
  --peer.messages_this_tick;  // Within their own limit, reports take nothing from the game's.
  const ReportReader reader(context_.world.entities().slots(), peer.id(), due_tick(), context_.params.rate);
  bool is_well_formed = true;
  context_.observers.for_each_recorder([&](Tracer& recorder) {
    BitReader report = in;
    is_well_formed = kind == MessageKind::shot_report ? reader.read_shot(report, recorder)
                                                      : reader.read_correction(report, recorder);
  });
  return is_well_formed;
}

}  // namespace tb
