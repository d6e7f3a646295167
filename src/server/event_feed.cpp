#include "server/event_feed.hpp"

namespace tb {

EventFeed::EventFeed(const std::vector<Type>& types, int max_clients) : codec_(types) {
  entries_.reserve(64 + 8 * static_cast<std::size_t>(max_clients));
  bytes_.reserve(entries_.capacity() * 32);
}

void EventFeed::add(const EventHeading& heading, const Item& event) {
  if (entries_.empty()) first_ = heading.ran;
  std::array<std::uint8_t, max_message_size> buffer;
  BitWriter out(buffer);
  heading.write(first_, out);
  codec_.write(event, out);
  entries_.push_back({heading.source, event.type, out.size()});
  bytes_.insert(bytes_.end(), out.bytes().begin(), out.bytes().end());
}

bool EventFeed::send(Epoch epoch, ClientId client, Connection& connection, FieldMeter* meter) const {
  std::array<std::uint8_t, max_message_size> message;
  BitWriter out(message);
  out.write_enum(MessageKind::events);
  out.write_enum(epoch);
  out.write_low(first_.number, tick_bits);
  const std::size_t heading_end = out.bits();

  Bytes rest = bytes_;
  for (const Entry& entry : entries_) {
    if (entry.source == client || !connection.sender().half_full()) {
      if (entry.size * 8 > out.bits_left()) {
        if (!connection.queue(out.bytes(), Order::on_arrival)) return false;
        out.rewind(heading_end);
      }
      out.write_bytes(rest.first(entry.size));
      if (meter != nullptr) meter->add_event(entry.type, entry.size);
    }
    rest = rest.subspan(entry.size);
  }
  return out.bits() == heading_end || connection.queue(out.bytes(), Order::on_arrival);
}

void EventFeed::clear() {
  entries_.clear();
  bytes_.clear();
}

}  // namespace tb
