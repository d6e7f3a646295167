#pragma once

#include "net/channel/connection.hpp"
#include "protocol/control/items.hpp"
#include "protocol/control/messages.hpp"
#include "server/replication/field_meter.hpp"

namespace tb {

/// Holds the events since the last were sent, each encoded once for all clients. They are sent reliably but
/// unordered, so that one lost datagram does not hold up later events.
class EventQueue {
 public:
  /// `types` must outlive it.
  EventQueue(const std::vector<Type>& types, int max_clients, Memory memory);

  [[nodiscard]] ItemCodec& codec() { return codec_; }
  void add(const EventHeader& header, ClientId about, const Item& event);
  /// Queues on `connection` the events for which `may_know(audience, about)` is true. A client that is about
  /// a second behind gets only the events about itself. Returns how many there was no room for. `meter` may
  /// be null.
  template <class MayKnow>
  [[nodiscard]] std::uint64_t send(Time now, Epoch epoch, ClientId client, MayKnow may_know,
                                   Connection& connection, FieldMeter* meter) const;
  void clear();

 private:
  struct Entry {
    ClientId about;
    Audience audience;
    std::uint16_t type, size;
  };

  const std::vector<Type>* types_;
  ItemCodec codec_;
  Tick first_;
  Vector<Entry> entries_;
  Vector<std::uint8_t> bytes_;
};

template <class MayKnow>
std::uint64_t EventQueue::send(Time now, Epoch epoch, ClientId client, MayKnow may_know,
                               Connection& connection, FieldMeter* meter) const {
  if (entries_.empty()) return 0;
  const ReliableSender& sender = connection.sender();
  // Messages are sure of half of the rate. One that is silent is sent no more than a window's worth.
  const bool keeps_up = static_cast<double>(sender.bytes_unsent()) < connection.send_rate() / 2 &&
                        (connection.silence(now) < 1s || sender.bytes_waiting() < reliable_window_bytes);
  std::array<std::uint8_t, max_message_size> message;
  BitWriter out(message);
  out.write_enum(MessageKind::events);
  out.write_enum(epoch);
  out.write_low(first_.number, tick_bits);
  const std::size_t header_end = out.bits();

  // There is always room for a few more messages than a burst.
  const auto queue_message = [&] { static_cast<void>(connection.queue(out.bytes(), Order::on_arrival)); };
  std::uint64_t skipped = 0;
  Bytes rest = bytes_;
  for (const Entry& entry : entries_) {
    const Bytes event = std::exchange(rest, rest.subspan(entry.size)).first(entry.size);
    if (!may_know(entry.audience, entry.about)) continue;
    if ((!keeps_up && entry.about != client) || !sender.has_room_for_burst()) {
      ++skipped;
      continue;
    }
    if (event.size() * 8 > out.bits_left()) {
      queue_message();
      out.rewind(header_end);
    }
    out.write_bytes(event);
    if (meter != nullptr) meter->add_event(entry.type, entry.size);
  }
  if (out.bits() > header_end) queue_message();
  return skipped;
}

}  // namespace tb
