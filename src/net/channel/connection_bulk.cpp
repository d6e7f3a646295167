#include "net/channel/connection.hpp"

// The part of a connection that carries bulk transfers.

namespace tb {
namespace {

constexpr std::size_t bulk_header_size = 1 + sizeof(ConnectionId) + 4;
/// This keeps the nonces of blocks apart from those of packets, which share their key.
constexpr std::uint64_t bulk_nonce_bit = std::uint64_t{1} << 63;
/// A block that arrives twice changes nothing, so only very old ones need to be refused as replays.
constexpr Sequence bulk_replay_window = 16384;

constexpr double largest_block = max_packet_size - 48;
/// During play a block takes about this long on the path, since a snapshot may have to wait behind it.
constexpr Duration block_time = 10ms;
constexpr double smallest_block = 160;

}  // namespace

BulkStream& Connection::bulk(BulkKind kind) {
  if (!bulk_) bulk_ = make_owned<Bulk>(memory_, memory_);
  may_have_bulk_work_ = true;
  return bulk_->streams.at(static_cast<std::size_t>(kind));
}

bool Connection::is_sending_bulk() const {
  return may_have_bulk_work_ && std::ranges::any_of(bulk_->streams, &BulkStream::is_sending);
}

bool Connection::owes_bulk_ack() const {
  return may_have_bulk_work_ && std::ranges::any_of(bulk_->streams, &BulkStream::owes_ack);
}

ReceiveResult Connection::open_bulk(Bytes datagram, PacketBuffer& buffer, BulkBlock& block) {
  if (kind_of(datagram) != DatagramKind::bulk || datagram.size() < bulk_header_size + Cipher::tag_size)
    return ReceiveResult::malformed;
  BitReader header(datagram.subspan(1));
  if (header.read_enum<ConnectionId>() != id_) return ReceiveResult::stranger;
  const Sequence newest = bulk_ ? bulk_->newest_received : 0;
  const Sequence sequence = header.read_near(newest, 32);
  if (sequence < std::max<Sequence>(0, newest - bulk_replay_window)) return ReceiveResult::stale;

  const std::optional<Bytes> body =
      decrypt(datagram, bulk_header_size, bulk_nonce_bit | static_cast<std::uint64_t>(sequence), buffer);
  if (!body) return ReceiveResult::forged;
  BitReader in(*body);
  const std::optional<BulkBlock> read = BulkBlock::read(in);
  if (!read) return ReceiveResult::malformed;
  block = *read;
  static_cast<void>(bulk(block.kind));
  bulk_->newest_received = std::max(newest, sequence);
  return ReceiveResult::taken;
}

void Connection::send_bulk(Time now, SendQueue& send_queue, double most_bulk_rate) {
  const Duration feedback_time = sent_.retransmit_timeout() + usual_silence_;
  const double rate = std::min(pacer_.spare_rate(), most_bulk_rate);
  bulk_->limit.refill(most_bulk_rate, now - std::exchange(bulk_->limited_at, now), 0);
  const double block_size = is_playing(now)
                                ? std::clamp(rate * to_seconds(block_time), smallest_block, largest_block)
                                : largest_block;
  const BulkSender::Limits limits{
      .block_size = static_cast<std::uint32_t>(block_size),
      .most_in_flight = static_cast<std::size_t>(rate * to_seconds(feedback_time) + 2 * block_size),
      .reordering = 4 * sent_.jitter() + 10ms,
      .timeout = 2 * feedback_time};
  for (BulkStream& stream : bulk_->streams) {
    while (pacer_.bulk_credit() > 0 && bulk_->limit.credit() > 0) {
      const std::optional<BulkBlock> block = stream.next_block(now, limits, congestion_);
      if (!block) break;
      send_block(*block, send_queue);
    }
  }
}

void Connection::send_block(const BulkBlock& block, SendQueue& send_queue) {
  const Sequence sequence = bulk_->next_sent++;
  const std::span<std::uint8_t> datagram = send_queue.reserve(peer_);
  BitWriter header(datagram.first(bulk_header_size));
  header.write_enum(DatagramKind::bulk);
  header.write_enum(id_);
  header.write_low(sequence, 32);
  BitWriter out(datagram.subspan(bulk_header_size, max_packet_size - bulk_header_size - Cipher::tag_size));
  block.write(out);
  assert(!out.overflowed());

  const std::size_t size =
      encrypt(datagram, bulk_header_size, out.size(), bulk_nonce_bit | static_cast<std::uint64_t>(sequence));
  send_queue.commit(size);
  congestion_.on_sent(size);
  pacer_.spend_on_bulk(size);
  bulk_->limit.spend(size);
}

}  // namespace tb
