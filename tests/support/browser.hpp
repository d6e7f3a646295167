#pragma once

#include <openssl/ssl.h>

#include <string>
#include <tickback/webrtc.hpp>

#include "net/webrtc/dtls.hpp"
#include "support/usrsctp_peer.hpp"

namespace tb::test {

/// Stands for a browser's end of a data channel, with no socket between it and the gateway.
class Browser {
 public:
  using Message = std::vector<std::uint8_t>;

  explicit Browser(const Address& its_address);

  /// Gives the gateway what this end has to send.
  void send_to(Time now, Endpoint& gateway);
  /// Takes those of a gateway's datagrams that are for it.
  void receive(std::span<const Datagram> datagrams);
  /// Talks with a gateway that has no other peer, for long enough to open the channel.
  void exchange(Time now, WebRtcGateway& gateway, int round_trips = 8);

  void send_message(Bytes message) { sctp_->send(message); }
  /// Sends any bytes in place of an SCTP packet.
  void send_record(Bytes record);
  [[nodiscard]] bool is_open() const { return sctp_ != nullptr && !is_closed_; }

  Address address;
  std::vector<Message> sent, received;  ///< Datagrams that it has sent, and messages that it has been sent.
  Message last_record;                  ///< The last SCTP packet that it has sent.

 private:
  void read();

  webrtc::OpenSslOwned<SSL_CTX> context_;
  webrtc::OpenSslOwned<SSL> ssl_;
  std::unique_ptr<UsrsctpPeer> sctp_;
  std::vector<Message> outgoing_;
  bool is_closed_ = false;
};

/// A STUN binding request as a browser makes it, for the gateway that gave this description.
[[nodiscard]] Browser::Message binding_request(const std::string& description, std::size_t padding = 16);

/// Stands for a server. It sends back what it is sent.
class Mirror final : public Endpoint {
 public:
  void receive(Time now, const Address& from, Bytes datagram) override;
  std::span<const Datagram> drain() override { return drained_ = std::exchange(waiting_, {}); }

  int heard = 0;

 private:
  std::vector<Datagram> waiting_, drained_;
};

}  // namespace tb::test
