#pragma once

#include "net/channel/flood_guards.hpp"
#include "net/channel/noise.hpp"
#include "net/channel/send_queue.hpp"
#include "net/channel/wire.hpp"

namespace tb {

/// The server's half of every handshake. It keeps nothing, and does no key exchange, for an address that has
/// not shown that it can receive.
class ServerHandshake {
 public:
  /// A client that has finished its handshake.
  struct Arrival {
    Address address;
    ConnectionId id;
    SessionKeys keys;
    PublicKey client_key;
    Buffer greeting;
    /// Orders the attempts from one address, so that a delayed old attempt cannot replace a newer one.
    Time began;
  };

  ServerHandshake(const SecretKey& identity, const Entropy& entropy, std::size_t max_pending,
                  bool encrypts = true, Memory memory = default_memory());

  /// Handles a hello, offer or finish datagram. A valid finish sets `arrival`.
  [[nodiscard]] ReceiveResult receive(Time now, const Address& from, Bytes datagram, SendQueue& send_queue,
                                      std::optional<Arrival>& arrival);

  [[nodiscard]] const PublicKey& public_key() const { return identity_.public_key; }

 private:
  struct Pending {
    Address address;
    AttemptId attempt;
    ConnectionId id;
    Time began;
    NoiseHandshake noise;
    Buffer answer;
    int failures = 0;
  };

  [[nodiscard]] ReceiveResult take_hello(Time now, const Address& from, Bytes datagram,
                                         SendQueue& send_queue) const;
  [[nodiscard]] ReceiveResult take_offer(Time now, const Address& from, Bytes datagram,
                                         SendQueue& send_queue);
  [[nodiscard]] ReceiveResult take_finish(Time now, const Address& from, Bytes datagram,
                                          std::optional<Arrival>& arrival);
  void make_room(const Address& address);

  KeyPair identity_;
  Entropy entropy_;
  std::size_t max_pending_;
  bool encrypts_;
  Memory memory_;
  Vector<Pending> pending_{memory_};  ///< Oldest first.
  Cookies cookies_;
  HandshakeLimiter limiter_;
};

}  // namespace tb
