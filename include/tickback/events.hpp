#pragma once

#include <cstdint>
#include <tickback/ids.hpp>
#include <tickback/time.hpp>

namespace tb {

/// Ties the reports of one event together, on one client.
enum class EventId : std::uint64_t {};

/// One report of an event. A client reports each event as started once, however often it replays, and later
/// as either confirmed or cancelled. What it did not predict is started and confirmed together.
struct Event {
  enum class Status : std::uint8_t {
    started,    ///< Play the sound and draw the tracer.
    confirmed,  ///< The server agrees. This report bears the server's payload.
    cancelled,  ///< It never happened on the server.
  };

  EventId id{};
  Status status = Status::started;
  ClientId source;  ///< Whose step emitted it; nobody if the server did.
  Tick tick;        ///< Of that step.
  /// If this client predicted it: the `Client::frame` that its command was aimed in. Otherwise 0.
  std::uint64_t frame = 0;
  Moment seen{};  ///< On the server: up to when the frame of its command knew the world.

  [[nodiscard]] bool started() const { return status == Status::started; }
  [[nodiscard]] bool confirmed() const { return status == Status::confirmed; }
  [[nodiscard]] bool cancelled() const { return status == Status::cancelled; }
};

}  // namespace tb
