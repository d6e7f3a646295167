#pragma once

#include "net/udp/nat_wire.hpp"

namespace tb::nat {

/// Finds a client's way to a server that may be behind NAT. If the server does not answer at once, it asks
/// the master for an introduction, and then tries the direct way and the relay in turn. It keeps to the way
/// by which the first answer comes. It does no I/O.
class NatClient {
 public:
  /// Nobody else should be able to guess `nonce`.
  NatClient(const Address& server, const Address& master, std::uint64_t nonce)
      : server_(server), master_(master), nonce_(nonce), direct_peer_(server) {}

  /// Returns the server's packet, if that is what the datagram holds. It points into `datagram`.
  [[nodiscard]] std::optional<Bytes> receive(Time now, const Address& from, Bytes datagram);
  /// A request for the master, if one is due.
  [[nodiscard]] std::optional<Datagram> poll_request(Time now);
  /// The datagram that takes a packet to the server.
  [[nodiscard]] Datagram wrap(Time now, Datagram packet);

  [[nodiscard]] bool is_relayed() const { return has_answer_ && uses_relay_; }

 private:
  void take(Time now, const Address& from, const Signal& signal);

  Address server_, master_;
  std::uint64_t nonce_;
  Address direct_peer_;  ///< Some NATs give the server another port for each peer. Its punch shows which.
  RouteId route_{};
  std::optional<Time> request_at_, introduced_at_;
  bool uses_relay_ = false, has_answer_ = false;
};

}  // namespace tb::nat
