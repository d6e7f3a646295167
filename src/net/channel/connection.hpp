#pragma once

#include "net/channel/acks.hpp"
#include "net/channel/bulk_stream.hpp"
#include "net/channel/noise.hpp"
#include "net/channel/pacer.hpp"
#include "net/channel/reliable.hpp"
#include "net/channel/send_queue.hpp"

namespace tb {

/// Room for one decrypted packet.
using PacketBuffer = std::array<std::uint8_t, max_datagram_size>;

/// A packet that has been authenticated but not yet accepted. It points into its PacketBuffer.
struct Packet {
  Sequence sequence = 0;
  Acks acks;
  Bytes payload;
  std::optional<BitReader> bulk_acks;
  BitReader messages{{}};
  std::optional<Disconnect> goodbye;

  [[nodiscard]] bool has_messages() const { return BitReader(messages).read_flag(); }
};

/// Returns the connection id in a data, bulk or finish datagram.
[[nodiscard]] ConnectionId connection_of(Bytes datagram);

/// One end of an encrypted connection. Each packet carries acks, one unreliable payload and any reliable
/// messages that are due. Bulk transfers have datagrams and sequence numbers of their own, so that thousands
/// of blocks a second do not push packets out of the windows of acks and replays. One congestion controller
/// paces it all.
class Connection {
 public:
  static constexpr std::size_t max_payload_size = max_packet_size - 41;

  Connection(Time now, const Address& peer, ConnectionId id, const SessionKeys& keys,
             Memory memory = default_memory());

  /// Decrypts and parses a datagram, and changes nothing. `accept` is a separate step so that a packet whose
  /// payload proves bad is not even acknowledged.
  [[nodiscard]] ReceiveResult open(Bytes datagram, PacketBuffer& buffer, Packet& packet) const;
  /// Records an opened packet and delivers its messages. Returns the sent packets that it newly acknowledges.
  Acks accept(Time now, const Packet& packet, MessageSink& sink);

  /// Decrypts and parses a bulk datagram. The block points into `buffer`.
  [[nodiscard]] ReceiveResult open_bulk(Bytes datagram, PacketBuffer& buffer, BulkBlock& block);
  [[nodiscard]] BulkStream& bulk(BulkKind kind);
  /// False if `bulk` has never been called.
  [[nodiscard]] bool has_bulk() const { return bulk_ != nullptr; }
  [[nodiscard]] bool is_sending_bulk() const;

  /// These are `ReliableSender::push` and `push_low_priority`.
  [[nodiscard]] bool queue(Bytes message, Order order = Order::in_order) {
    return sender_.push(message, order);
  }
  void queue_low_priority(Bytes message) { sender_.push_low_priority(message); }

  /// What may be sent at `now`. It is for the caller to hold its payloads to that.
  [[nodiscard]] const Pacer& pacer(Time now);
  Sequence send(Time now, Bytes payload, SendQueue& send_queue);
  /// Sends the messages, acks and keep-alives that are due and that no payload has carried. Then it sends
  /// blocks of bulk transfers, at no more than `most_bulk_rate` bytes a second.
  void flush(Time now, SendQueue& send_queue, double most_bulk_rate = 0);
  /// Sends a goodbye. Nothing acknowledges a goodbye, so by default several copies are sent.
  void close(Time now, const Disconnect& why, SendQueue& send_queue, int copies = 6);
  void move_to(const Address& peer) { peer_ = peer; }
  /// For a server's end. Packets then carry less of the connection id, and time the other way less often.
  void send_short_headers() { sends_short_headers_ = true; }
  void protect_from_loss(double bytes_per_second) { congestion_.protect_from_loss(bytes_per_second); }
  /// Restarts the count of silence, after a time in which this end was not listening.
  void forgive_silence(Time now) { last_received_at_ = heard_at_ = now; }
  /// Call it regularly.
  [[nodiscard]] bool has_timed_out(Time now, Duration timeout);

  void prefetch_queues() const {
    sent_.prefetch_records();
    sender_.prefetch_queue();
  }

  [[nodiscard]] const Address& peer() const { return peer_; }
  [[nodiscard]] ConnectionId id() const { return id_; }
  [[nodiscard]] Duration silence(Time now) const { return now - last_received_at_; }
  [[nodiscard]] const SentPackets& sent() const { return sent_; }
  [[nodiscard]] Sequence newest_received() const { return received_.newest(); }
  [[nodiscard]] const ReliableSender& sender() const { return sender_; }
  [[nodiscard]] const ReliableReceiver& receiver() const { return receiver_; }
  [[nodiscard]] LinkStats stats() const;
  /// What the path is thought to carry, in bytes a second.
  [[nodiscard]] double send_rate() const { return congestion_.rate(); }

 private:
  /// It is allocated on first use, since most connections seldom have any.
  struct Bulk {
    explicit Bulk(Memory memory) : streams{{{BulkKind::level, memory}, {BulkKind::game, memory}}} {}

    std::array<BulkStream, 2> streams;
    Sequence next_sent = 0, newest_received = 0;
    TokenBucket limit;
    Time limited_at;
  };

  /// Authenticates a datagram, and puts its body in `buffer`. Returns nothing if it is forged.
  [[nodiscard]] std::optional<Bytes> decrypt(Bytes datagram, std::size_t header_size, std::uint64_t nonce,
                                             PacketBuffer& buffer) const;
  /// Seals a datagram in place. Returns its size, with the tag.
  [[nodiscard]] std::size_t encrypt(std::span<std::uint8_t> datagram, std::size_t header_size,
                                    std::size_t body_size, std::uint64_t nonce) const;
  [[nodiscard]] bool owes_bulk_ack() const;
  [[nodiscard]] bool is_playing(Time now) const;
  void send_bulk(Time now, SendQueue& send_queue, double most_bulk_rate);
  void send_block(const BulkBlock& block, SendQueue& send_queue);
  Sequence seal(Time now, Bytes payload, const Disconnect* goodbye, SendQueue& send_queue);

  Address peer_;
  ConnectionId id_;
  SessionKeys keys_;
  SentPackets sent_;
  ReceivedPackets received_;
  ReliableSender sender_;
  ReliableReceiver receiver_;
  CongestionController congestion_;
  Pacer pacer_;
  Memory memory_;
  Owned<Bulk> bulk_;
  /// While it is false, sending a packet need not load `bulk_` into the cache.
  bool may_have_bulk_work_ = false;
  Time last_received_at_, last_sent_at_, heard_at_;
  Time next_echo_at_;
  bool sends_short_headers_ = false;
  bool has_heard_ = false;    ///< A packet has come since `heard_at_`.
  Duration usual_silence_{};  ///< The longest recent gap between packets, which slow frames make long.
  Time payload_sent_at_ = Time::min();
  int acks_owed_ = 0;
};

}  // namespace tb
