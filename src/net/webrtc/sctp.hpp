#pragma once

#include <functional>
#include <optional>
#include <tickback/datagram.hpp>

namespace tb::webrtc {

/// As much of SCTP (RFC 9260) as one unordered, unreliable data channel needs, for the end that is connected
/// to.
///
/// A full stack treats each loss as congestion, and gives up only one lost message a round trip, so on a
/// lossy link it soon holds packets back. Tickback has its own acks and congestion control. So this never
/// waits or repeats, and it acknowledges all up to the newest message, which keeps the browser's stack from
/// seeing loss.
class SctpAssociation {
 public:
  using Sink = std::function<void(Bytes)>;

  /// `write` takes each packet for the browser, and `deliver` each of its messages. Bytes last for the call.
  SctpAssociation(Sink write, Sink deliver) : write_(std::move(write)), deliver_(std::move(deliver)) {}

  /// DTLS has authenticated the packet, so its checksum is not tested. Returns false if it is malformed.
  bool receive(Bytes packet);
  /// Takes up to `max_packet_size` bytes. They are dropped unless the browser has connected.
  void send(Bytes message);
  /// Sends an acknowledgement that no message has carried.
  void flush();

  [[nodiscard]] bool has_ended() const { return has_ended_; }

 private:
  /// Numbers the messages of one direction, and wraps around.
  using Tsn = std::uint32_t;

  class Packet;

  bool take_chunk(Bytes chunk);
  bool take_init(Bytes value);
  bool take_sack(Bytes value);
  void note_received(Tsn tsn);
  void add_sack(Packet& packet);

  Sink write_, deliver_;
  std::uint32_t peer_tag_ = 0;  ///< It heads each packet to the browser.
  Tsn newest_received_ = 0, next_sent_ = 1;
  std::optional<Tsn>
      skip_to_;  ///< The browser has lost messages before this, and is to stop waiting for them.
  bool is_connected_ = false, owes_sack_ = false, has_ended_ = false;
};

}  // namespace tb::webrtc
