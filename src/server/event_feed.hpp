#pragma once

#include "channel/connection.hpp"
#include "server/field_meter.hpp"
#include "sim/control.hpp"
#include "sim/items.hpp"

namespace tb {

/// The events since the last snapshot, each coded once. They go reliably but unordered, so that one lost
/// datagram holds up nobody else's shots.
class EventFeed {
 public:
  /// `types` must outlive it.
  EventFeed(const std::vector<Type>& types, int max_clients);

  [[nodiscard]] ItemCodec& codec() { return codec_; }
  void add(const EventHeading& heading, const Item& event);
  /// A client far behind gets only its own events. False if even those do not fit. `meter` may be null.
  [[nodiscard]] bool send(Epoch epoch, ClientId client, Connection& connection, FieldMeter* meter) const;
  void clear();

 private:
  struct Entry {
    ClientId source;
    std::size_t type, size;
  };

  ItemCodec codec_;
  Tick first_;
  std::vector<Entry> entries_;
  std::vector<std::uint8_t> bytes_;
};

}  // namespace tb
