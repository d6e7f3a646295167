#pragma once

#include "base/bits.hpp"
#include "net/channel/noise.hpp"
#include "net/channel/send_queue.hpp"
#include "net/channel/wire.hpp"

namespace tb {

/// The client's half of a handshake. It repeats its last datagram, byte for byte, until that is answered.
class ClientHandshake {
 public:
  struct Config {
    Address server;
    SecretKey identity;
    std::optional<PublicKey> pinned;
    Buffer greeting;  ///< Sent to the server encrypted, in the handshake's last message.
    std::function<bool(const PublicKey&)> trusts = {};
    bool encrypts = true;
    bool offers_aes = has_aes_hardware();
  };

  /// Everything that a Connection needs.
  struct Session {
    ConnectionId id;
    SessionKeys keys;
    PublicKey server_key;
  };

  ClientHandshake(Config config, const Entropy& entropy, Memory memory = default_memory());

  [[nodiscard]] ReceiveResult receive(Bytes datagram);
  /// Sends the current datagram if it is due. Call it until the server's first packet is decrypted, since the
  /// handshake's last message has no reply of its own.
  void send(Time now, SendQueue& send_queue);

  [[nodiscard]] const std::optional<Session>& session() const { return session_; }
  [[nodiscard]] const std::optional<Disconnect>& failure() const { return failure_; }

 private:
  [[nodiscard]] ReceiveResult take_refusal(BitReader& in);
  [[nodiscard]] ReceiveResult take_cookie(Bytes cookie);
  [[nodiscard]] ReceiveResult take_answer(BitReader& in);
  void repeat(Bytes datagram);

  Config config_;
  AttemptId attempt_;
  KeyPair ephemeral_;
  Buffer repeated_;
  std::optional<Time> sent_at_;
  std::optional<Session> session_;
  std::optional<Disconnect> failure_;
};

}  // namespace tb
