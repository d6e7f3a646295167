#pragma once

#include <optional>
#include <tickback/datagram.hpp>
#include <vector>

struct socket;

namespace tb::test {

/// A browser's end of SCTP, from a full stack that shares no code with the gateway's. Its timers never run.
class UsrsctpPeer {
 public:
  using Message = std::vector<std::uint8_t>;

  /// Starts to connect.
  UsrsctpPeer();
  UsrsctpPeer(const UsrsctpPeer&) = delete;
  UsrsctpPeer& operator=(const UsrsctpPeer&) = delete;
  ~UsrsctpPeer();

  void receive(Bytes packet);
  [[nodiscard]] std::optional<Message> next_message();
  /// Unordered, and never sent twice.
  void send(Bytes message);

  std::vector<Message> packets;  ///< Those that it has sent.

 private:
  struct socket* socket_;
};

}  // namespace tb::test
