#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tickback/time.hpp>

namespace tb {

/// Why a connection ended. Both ends learn it, unless the link is dead.
struct Disconnect {
  enum class Reason : std::uint8_t {
    left,           ///< The client said goodbye.
    timed_out,      ///< The other end fell silent.
    kicked,         ///< The game called `Server::kick`.
    shut_down,      ///< The server stopped.
    server_full,    ///< Every seat is taken.
    replaced,       ///< A newer connection came from the same address.
    wrong_version,  ///< The two ends speak different versions of the protocol.
    wrong_game,     ///< The two ends describe different types.
    wrong_key,      ///< The server is not the one that the client pinned.
    bad_level,      ///< The client could not load the level.
    overflow,       ///< Reliable messages piled up faster than the link took them.
  };

  Reason reason = Reason::left;
  std::string detail;  ///< May come from the other end: show it as text, and nothing more.
};

[[nodiscard]] std::string_view to_string(Disconnect::Reason reason);

/// The state of the path to the other end, as one end measures it.
struct LinkStats {
  Duration round_trip{};  ///< Smoothed over acknowledged packets, less the time that the other end held them.
  Duration jitter{};      ///< Mean deviation of the round trip.
  float loss_out = 0;     ///< Share of recent packets lost on the way there.
  float loss_in = 0;      ///< The same, on the way here.
};

/// All that an endpoint sent and was fed, in UDP payload bytes. A dropped datagram changes nothing else.
struct Traffic {
  std::uint64_t bytes_sent = 0;
  std::uint64_t bytes_received = 0;
  std::uint64_t largest_sent = 0;
  std::uint64_t largest_received = 0;

  std::uint64_t dropped_malformed = 0;  ///< Of no known shape.
  std::uint64_t dropped_forged = 0;     ///< Failed authentication, or bore a bad cookie.
  std::uint64_t dropped_stale = 0;      ///< Seen before, or too late to use.
  std::uint64_t dropped_stranger = 0;   ///< For no connection that this endpoint has with that address.
  std::uint64_t dropped_busy = 0;       ///< Over the rate of handshakes or of messages.

  [[nodiscard]] std::uint64_t dropped() const {
    return dropped_malformed + dropped_forged + dropped_stale + dropped_stranger + dropped_busy;
  }
};

}  // namespace tb
