#pragma once

#include <string>

#include "net/channel/send_queue.hpp"

namespace tb::webrtc {

/// The server's half of ICE, in its lite form (RFC 8445): it answers a browser's STUN binding requests, and
/// sends none. Every browser is given the same credentials, so it keeps nothing about any of them.
struct IceLite {
  std::string user, password;

  /// The reply is never longer than the request.
  [[nodiscard]] ReceiveResult answer(const Address& from, Bytes request, SendQueue& send_queue) const;
};

}  // namespace tb::webrtc
