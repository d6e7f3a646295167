#pragma once

#include <functional>
#include <optional>
#include <tickback/datagram.hpp>
#include <vector>

struct socket;

namespace tb::webrtc {

/// The SCTP association under one browser's data channel, which is unordered and never retransmits. It takes
/// and gives SCTP packets, for DTLS to carry. Associations may be used from different threads.
class SctpAssociation {
 public:
  /// Starts to connect, as the browser does too.
  SctpAssociation();
  SctpAssociation(const SctpAssociation&) = delete;
  SctpAssociation& operator=(const SctpAssociation&) = delete;
  ~SctpAssociation();

  /// Runs the timers of every association in the process, by the real clock.
  static void run_timers();

  void receive(Bytes packet);
  /// The next message that has arrived. It points into `buffer`, and one that is longer is skipped.
  [[nodiscard]] std::optional<Bytes> next_message(std::span<std::uint8_t> buffer);
  /// A message that cannot leave now is dropped, as on a full link.
  void send(Bytes message);
  /// Hands over the packets that are waiting. Each fits in a DTLS record.
  void drain(const std::function<void(Bytes)>& write);

  [[nodiscard]] bool has_ended() const { return has_ended_; }

 private:
  struct Stack;

  /// Keeps a packet for `drain`, as several if it is too long.
  void queue(Bytes packet);
  [[nodiscard]] bool configure();

  std::uintptr_t id_ = 0;
  struct socket* socket_ = nullptr;
  std::vector<std::uint8_t> outgoing_, draining_;  ///< Packets, each after two bytes of its size.
  bool is_skipping_ = false;                       ///< The rest of a message that is too long.
  bool has_ended_ = false;
};

}  // namespace tb::webrtc
