#include "net/webrtc/sctp.hpp"

#include <algorithm>

#include "net/webrtc/big_endian.hpp"
#include "net/webrtc/crc.hpp"
#include "net/webrtc/dtls.hpp"

namespace tb::webrtc {
namespace {

enum class Chunk : std::uint8_t {
  data = 0,
  init = 1,
  init_ack = 2,
  sack = 3,
  heartbeat = 4,
  heartbeat_ack = 5,
  abort = 6,
  shutdown = 7,
  cookie_echo = 10,
  cookie_ack = 11,
  forward_tsn = 192,  ///< RFC 3758.
};

constexpr std::size_t common_header_size = 12, chunk_header_size = 4;
/// The fixed parts of these chunks' values.
constexpr std::size_t data_header_size = 12, init_size = 16, sack_size = 12, forward_tsn_size = 4;
static_assert(common_header_size + 3 * chunk_header_size + sack_size + forward_tsn_size + data_header_size +
                  padded(max_packet_size) <=
              max_record_size);

/// The flags of a DATA chunk.
constexpr std::uint8_t ends_message = 1, begins_message = 2, is_unordered = 4;
constexpr std::uint8_t whole_message = begins_message | ends_message;

constexpr std::uint16_t sctp_port = 5000, state_cookie = 7, forward_tsn_supported = 0xC000;
/// Marks a data channel's message as binary (RFC 8831).
constexpr std::uint32_t binary_message = 53;
/// Tags and cookies guard against forged addresses, which DTLS has ruled out. So these need not be secret.
constexpr std::uint32_t own_tag = 0x7469636B;
/// In bytes. Messages are handed on at once, so the window never shrinks.
constexpr std::uint32_t receive_window = 1 << 20;
constexpr std::uint16_t stream_count = 16;
constexpr std::size_t longest_heartbeat = 256;

}  // namespace

class SctpAssociation::Packet {
 public:
  explicit Packet(std::uint32_t peer_tag) {
    write_u16(bytes_, 0, sctp_port);
    write_u16(bytes_, 2, sctp_port);
    write_u32(bytes_, 4, peer_tag);
  }

  /// Appends a chunk, and returns the zeroed room for its value.
  std::span<std::uint8_t> add(Chunk type, std::size_t size, std::uint8_t flags = 0) {
    const std::span<std::uint8_t> chunk = std::span(bytes_).subspan(size_, chunk_header_size + size);
    chunk[0] = static_cast<std::uint8_t>(type);
    chunk[1] = flags;
    write_u16(chunk, 2, chunk.size());
    size_ += padded(chunk.size());
    return chunk.subspan(chunk_header_size);
  }

  /// The checksum alone has its least significant byte first.
  [[nodiscard]] Bytes finish() {
    const std::uint32_t checksum = crc32<castagnoli_polynomial>(Bytes(bytes_).first(size_));
    std::memcpy(&bytes_[8], &checksum, sizeof checksum);
    return Bytes(bytes_).first(size_);
  }

 private:
  std::array<std::uint8_t, max_record_size> bytes_{};
  std::size_t size_ = common_header_size;
};

bool SctpAssociation::receive(Bytes packet) {
  if (packet.size() < common_header_size + chunk_header_size) return false;
  for (std::size_t at = common_header_size; at + chunk_header_size <= packet.size();) {
    const std::size_t size = read_u16(packet, at + 2);
    if (size < chunk_header_size || size > packet.size() - at || !take_chunk(packet.subspan(at, size)))
      return false;
    // These draw an answer, and a packet full of them must not draw hundreds. Messages may follow a COOKIE
    // ECHO that comes first.
    const auto type = static_cast<Chunk>(packet[at]);
    if (type == Chunk::init || type == Chunk::heartbeat ||
        (type == Chunk::cookie_echo && at > common_header_size))
      break;
    at += padded(size);
  }
  return true;
}

bool SctpAssociation::take_chunk(Bytes chunk) {
  const Bytes value = chunk.subspan(chunk_header_size);
  switch (static_cast<Chunk>(chunk[0])) {
    case Chunk::init: return take_init(value);
    case Chunk::cookie_echo: {
      if (peer_tag_ == 0) return false;
      is_connected_ = true;
      Packet answer(peer_tag_);
      answer.add(Chunk::cookie_ack, 0);
      write_(answer.finish());
      return true;
    }
    case Chunk::data:
      if (!is_connected_ || value.size() <= data_header_size) return false;
      note_received(read_u32(value, 0));
      // A browser splits only messages that are longer than any of Tickback's.
      if ((chunk[1] & whole_message) == whole_message) deliver_(value.subspan(data_header_size));
      return true;
    case Chunk::forward_tsn:
      if (!is_connected_ || value.size() < forward_tsn_size) return false;
      note_received(read_u32(value, 0));
      return true;
    case Chunk::sack: return take_sack(value);
    case Chunk::heartbeat: {
      if (!is_connected_ || value.size() > longest_heartbeat) return false;
      Packet answer(peer_tag_);
      std::ranges::copy(value, answer.add(Chunk::heartbeat_ack, value.size()).begin());
      write_(answer.finish());
      return true;
    }
    case Chunk::abort:
    case Chunk::shutdown: has_ended_ = true; return true;
    default: return true;
  }
}

bool SctpAssociation::take_init(Bytes value) {
  if (value.size() < init_size || read_u32(value, 0) == 0) return false;
  if (is_connected_) return true;  // It is a late copy.
  peer_tag_ = read_u32(value, 0);
  newest_received_ = read_u32(value, 12) - 1;

  Packet answer(peer_tag_);
  const std::span<std::uint8_t> ack = answer.add(Chunk::init_ack, init_size + 12);
  write_u32(ack, 0, own_tag);
  write_u32(ack, 4, receive_window);
  write_u16(ack, 8, std::min(stream_count, read_u16(value, 10)));
  write_u16(ack, 10, stream_count);
  write_u32(ack, 12, next_sent_);
  // Each parameter is its type, its whole length and its value.
  write_u16(ack, 16, forward_tsn_supported);
  write_u16(ack, 18, 4);
  write_u16(ack, 20, state_cookie);
  write_u16(ack, 22, 8);
  write_u32(ack, 24, own_tag);
  write_(answer.finish());
  return true;
}

bool SctpAssociation::take_sack(Bytes value) {
  if (value.size() < sack_size) return false;
  // Each block is the offsets of the first and last messages of a run that came after a gap.
  const std::size_t blocks = read_u16(value, 8);
  if (value.size() < sack_size + 4 * blocks) return false;
  if (blocks > 0) skip_to_ = read_u32(value, 0) + read_u16(value, sack_size + 4 * blocks - 2);
  return true;
}

void SctpAssociation::note_received(Tsn tsn) {
  if (static_cast<std::int32_t>(tsn - newest_received_) > 0) newest_received_ = tsn;
  owes_sack_ = true;
}

void SctpAssociation::add_sack(Packet& packet) {
  const std::span<std::uint8_t> sack = packet.add(Chunk::sack, sack_size);
  write_u32(sack, 0, newest_received_);
  write_u32(sack, 4, receive_window);
  owes_sack_ = false;
}

void SctpAssociation::send(Bytes message) {
  if (!is_connected_ || message.empty() || message.size() > max_packet_size) return;
  Packet packet(peer_tag_);
  if (owes_sack_) add_sack(packet);
  // Sent alone, this would draw a SACK, which could draw another.
  if (const std::optional<Tsn> tsn = std::exchange(skip_to_, std::nullopt))
    write_u32(packet.add(Chunk::forward_tsn, forward_tsn_size), 0, *tsn);
  const std::span<std::uint8_t> data =
      packet.add(Chunk::data, data_header_size + message.size(), is_unordered | whole_message);
  write_u32(data, 0, next_sent_++);
  write_u32(data, 8, binary_message);
  std::copy(message.begin(), message.end(), data.subspan(data_header_size).begin());
  write_(packet.finish());
}

void SctpAssociation::flush() {
  if (!owes_sack_) return;
  Packet packet(peer_tag_);
  add_sack(packet);
  write_(packet.finish());
}

}  // namespace tb::webrtc
