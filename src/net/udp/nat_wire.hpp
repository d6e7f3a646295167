#pragma once

#include <optional>
#include <tickback/datagram.hpp>

// The datagrams by which a master introduces a client to a server behind NAT, and relays between them.
// docs/protocol.md tells the whole exchange.

namespace tb::nat {

/// Starts each of them. The game's own datagrams and queries start otherwise.
inline constexpr std::uint8_t marker = 0xFE;

/// Names one client's introduction to one server. Only they and the master know it.
enum class RouteId : std::uint64_t {};

/// All signals have one size, so no answer to one can amplify a flood.
struct Signal {
  enum class Kind : std::uint8_t {
    request = 1,   ///< From a client to the master. `address` is the server's.
    challenge,     ///< Back to the client, which proves its address by asking again with this `route`.
    introduced,    ///< Back to a client that has.
    introduction,  ///< From the master to the server. `address` is the client's.
    punch,         ///< From the server to the client, which opens the server's NAT to it.
    info_request,  ///< From a server browser to the master, about a server that it cannot reach.
  };

  Kind kind = Kind::request;
  /// A client's nonce, or in an introduction the token that the server gave the master.
  std::uint64_t secret = 0;
  RouteId route{};
  Address address = {};

  [[nodiscard]] static std::optional<Signal> read(Bytes datagram);
  [[nodiscard]] Datagram to(const Address& peer) const;
};

/// One of the game's packets, on its way to or from the relay.
struct Relayed {
  RouteId route{};
  Bytes packet;

  /// The result points into `datagram`. It refuses a packet that no Server or Client would send.
  [[nodiscard]] static std::optional<Relayed> read(Bytes datagram);
  [[nodiscard]] Datagram to(const Address& peer) const;
};

[[nodiscard]] inline bool is_marked(Bytes datagram) { return !datagram.empty() && datagram[0] == marker; }

}  // namespace tb::nat
