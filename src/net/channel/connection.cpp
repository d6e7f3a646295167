#include "net/channel/connection.hpp"

namespace tb {
namespace {

/// With short headers, packets that are closer together than this do not all carry an echo.
constexpr Duration echo_interval = 12ms;
constexpr Duration keep_alive_interval = 100ms;
/// Acks ride on other packets unless those are further apart than this, in time or in packets received.
constexpr Duration ack_delay = 60ms;
constexpr int most_unacknowledged = Acks::span / 4;
constexpr Duration deaf_after = 1s;
constexpr int packets_per_flush = 8;
/// During a bulk transfer, packets go at least this often each way, to carry its acks and measure its queue.
constexpr Duration bulk_feedback_interval = 12ms;

constexpr std::size_t max_detail_size = 512;

/// How many bits of the connection id a packet's header has.
constexpr int id_bits(bool is_short) { return is_short ? 8 : 32; }
/// In bytes: the kind, the connection id and the sequence number.
constexpr std::size_t packet_header_size(bool is_short) {
  return 1 + static_cast<std::size_t>(id_bits(is_short)) / 8 + 2;
}

std::optional<Disconnect> read_goodbye(BitReader& in) {
  if (!in.read_flag()) return std::nullopt;
  const auto reason = in.read_enum<Disconnect::Reason>();
  const Bytes detail = in.read_sized();
  if (reason > Disconnect::Reason::displaced) in.fail();
  return Disconnect{reason, {detail.begin(), detail.end()}};
}

void write_goodbye(BitWriter& out, const Disconnect* goodbye) {
  out.write_flag(goodbye != nullptr);
  if (goodbye == nullptr) return;
  out.write_enum(goodbye->reason);
  out.write_sized(bytes_of(std::string_view(goodbye->detail).substr(0, max_detail_size)));
}

}  // namespace

ConnectionId connection_of(Bytes datagram) {
  return BitReader(datagram.subspan(1)).read_enum<ConnectionId>();
}

Connection::Connection(Time now, const Address& peer, ConnectionId id, const SessionKeys& keys, Memory memory)
    : peer_(peer),
      id_(id),
      keys_(keys),
      sent_(memory),
      sender_(memory),
      receiver_(memory),
      memory_(memory),
      last_received_at_(now),
      last_sent_at_(now),
      heard_at_(now) {}

// A secure transport proves only who is at its other end. That peer could have forwarded the handshake from a
// player to a server, so the tag stays: it proves that a packet is from the holder of the player's key.
std::optional<Bytes> Connection::decrypt(Bytes datagram, std::size_t header_size, std::uint64_t nonce,
                                         PacketBuffer& buffer) const {
  const std::size_t body_size = datagram.size() - header_size - Cipher::tag_size;
  const Bytes clear = datagram.first(header_size + (keys_.encrypts ? 0 : body_size));
  if (!keys_.receiving.open(nonce, clear, datagram.subspan(clear.size()), buffer.data())) return std::nullopt;
  copy_all(clear.subspan(header_size), buffer.begin());
  return Bytes(buffer).first(body_size);
}

std::size_t Connection::encrypt(std::span<std::uint8_t> datagram, std::size_t header_size,
                                std::size_t body_size, std::uint64_t nonce) const {
  const Bytes written = datagram.first(header_size + body_size);
  const Bytes clear = keys_.encrypts ? written.first(header_size) : written;
  keys_.sending.seal(nonce, clear, written.subspan(clear.size()), &datagram[clear.size()]);
  return written.size() + Cipher::tag_size;
}

ReceiveResult Connection::open(Bytes datagram, PacketBuffer& buffer, Packet& packet) const {
  const bool is_short = kind_of(datagram) == DatagramKind::short_data;
  const std::size_t header_size = packet_header_size(is_short);
  if ((!is_short && kind_of(datagram) != DatagramKind::data) ||
      datagram.size() < header_size + Cipher::tag_size)
    return ReceiveResult::malformed;
  BitReader header(datagram.subspan(1));
  if (header.read(id_bits(is_short)) != (static_cast<std::uint32_t>(id_) & low_mask(id_bits(is_short))))
    return ReceiveResult::stranger;
  packet.sequence = header.read_near(received_.newest(), 16);
  if (!received_.is_fresh(packet.sequence)) return ReceiveResult::stale;

  const std::optional<Bytes> body =
      decrypt(datagram, header_size, static_cast<std::uint64_t>(packet.sequence), buffer);
  if (!body) return ReceiveResult::forged;

  BitReader in(*body);
  packet.acks = Acks::read(in, sent_.next());
  packet.goodbye = read_goodbye(in);
  packet.bulk_acks.reset();
  if (in.read_flag()) {
    packet.bulk_acks = in;
    BulkStream::check_ack(in);
    BulkStream::check_ack(in);
  }
  packet.messages = in;
  receiver_.check(in);
  packet.payload = in.read_rest();
  return in.failed() ? ReceiveResult::malformed : ReceiveResult::taken;
}

Acks Connection::accept(Time now, const Packet& packet, MessageSink& sink) {
  usual_silence_ = std::max(std::min(silence(now), deaf_after), usual_silence_ - usual_silence_ / 64);
  last_received_at_ = std::max(last_received_at_, now);
  has_heard_ = true;
  received_.add(now, packet.sequence);
  // A packet with only acks needs no prompt ack, or two idle ends would keep answering each other.
  if (!packet.payload.empty() || packet.has_messages()) ++acks_owed_;
  if (packet.bulk_acks && bulk_) {
    BitReader in = *packet.bulk_acks;
    for (BulkStream& stream : bulk_->streams) stream.read_ack(now, in, congestion_);
  }
  const Acks fresh = sent_.acknowledge(now, packet.acks, congestion_);
  sender_.acknowledge(fresh);
  receiver_.deliver(packet.messages, sink);
  return fresh;
}

bool Connection::is_playing(Time now) const { return now < payload_sent_at_ + 1s; }

const Pacer& Connection::pacer(Time now) {
  pacer_.refill(now, congestion_, is_playing(now));
  return pacer_;
}

Sequence Connection::send(Time now, Bytes payload, SendQueue& send_queue) {
  if (!payload.empty()) payload_sent_at_ = now;
  return seal(now, payload, nullptr, send_queue);
}

void Connection::flush(Time now, SendQueue& send_queue, double most_bulk_rate) {
  // An end that is blocked reads nothing. Repeats would be wasted, and could use up the sequence numbers that
  // it can tell apart.
  if (const Duration silent_for = silence(now); silent_for > deaf_after) {
    if (now - last_sent_at_ >= std::min(silent_for / 10, deaf_after)) send(now, {}, send_queue);
    return;
  }
  for (int i = 0; i < packets_per_flush && sender_.has_due(now) && pacer(now).message_credit() > 0; ++i)
    send(now, {}, send_queue);
  const bool sends_bulk = is_sending_bulk() && pacer(now).bulk_credit() > 0;
  Duration quiet_for = acks_owed_ > 0 ? ack_delay : keep_alive_interval;
  if (sends_bulk || owes_bulk_ack()) quiet_for = bulk_feedback_interval;
  if (now - last_sent_at_ >= quiet_for || acks_owed_ >= most_unacknowledged) send(now, {}, send_queue);
  if (sends_bulk) send_bulk(now, send_queue, most_bulk_rate);
  may_have_bulk_work_ = is_sending_bulk() || owes_bulk_ack();
}

void Connection::close(Time now, const Disconnect& why, SendQueue& send_queue, int copies) {
  for (int i = 0; i < copies; ++i) seal(now, {}, &why, send_queue);
}

Sequence Connection::seal(Time now, Bytes payload, const Disconnect* goodbye, SendQueue& send_queue) {
  assert(payload.size() <= max_payload_size);
  const Sequence sequence = sent_.next();
  const std::span<std::uint8_t> datagram = send_queue.reserve(peer_);
  const std::size_t header_size = packet_header_size(sends_short_headers_);
  BitWriter header(datagram.first(header_size));
  header.write_enum(sends_short_headers_ ? DatagramKind::short_data : DatagramKind::data);
  header.write(static_cast<std::uint32_t>(id_), id_bits(sends_short_headers_));
  header.write_low(sequence, 16);

  // The payload comes last, so that it needs no length.
  BitWriter out(
      datagram.subspan(header_size, max_packet_size - header_size - Cipher::tag_size - payload.size()));
  Acks acks = received_.acks(now);
  if (now < next_echo_at_) acks.echo_held.reset();
  if (acks.echo_held && sends_short_headers_) next_echo_at_ = now + echo_interval;
  acks.write(out);
  write_goodbye(out, goodbye);
  const bool has_bulk_acks = owes_bulk_ack();
  out.write_flag(has_bulk_acks);
  if (has_bulk_acks) {
    for (BulkStream& stream : bulk_->streams) stream.write_ack(out);
  }
  const std::size_t before_messages = out.size();
  sender_.write(now, sent_.retransmit_timeout(), sequence, pacer(now).message_credit(), out);
  assert(!out.overflowed());

  copy_all(payload, datagram.subspan(header_size + out.size()).begin());
  const std::size_t size =
      encrypt(datagram, header_size, out.size() + payload.size(), static_cast<std::uint64_t>(sequence));
  send_queue.commit(size);
  sent_.add(now, size);
  congestion_.on_sent(size);
  pacer_.spend_on_messages(out.size() - before_messages);
  pacer_.spend_on_payload(size - (out.size() - before_messages));
  last_sent_at_ = now;
  acks_owed_ = 0;
  return sequence;
}

bool Connection::has_timed_out(Time now, Duration timeout) {
  // After a stall, a socket's buffer holds only the oldest datagrams. So what counts is when they were read.
  if (std::exchange(has_heard_, false)) heard_at_ = now;
  return now - heard_at_ > timeout;
}

LinkStats Connection::stats() const {
  return {sent_.round_trip(), sent_.jitter(), sent_.loss(), received_.loss()};
}

}  // namespace tb
