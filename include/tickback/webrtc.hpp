#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <tickback/datagram.hpp>
#include <tickback/export.hpp>
#include <tickback/keys.hpp>
#include <tickback/result.hpp>

namespace tb {

/// Lets browsers reach a server through WebRTC data channels, on the UDP port that native clients use. It
/// does no I/O, and stands in front of the server:
///
///     socket.receive(now, *gateway);
///     server.update(now);
///     gateway->update(now);
///     socket.send(gateway->drain());
///
/// A browser's packets reach the server under its real address, and it proves its key as any client does.
/// OpenSSL repeats lost handshake messages by the real clock. `HostConfig::web` sets
/// one up for a `Host`.
class TB_API WebRtcGateway : public Endpoint {
 public:
  struct Stats {
    std::size_t browsers = 0;   ///< Those that have an open channel, or are opening one.
    std::uint64_t dropped = 0;  ///< Datagrams that were bad, or over a limit. The server counts its own.
  };

  /// Makes a certificate for this run. `server` must outlive the gateway, and has `max_clients` seats.
  [[nodiscard]] static Result<std::unique_ptr<WebRtcGateway>> create(Endpoint& server, int max_clients);

  /// The JSON from which a page opens its channel. It holds no secret, and is served as /tickback.json.
  /// Browsers will send to `host`, or if that is empty to the host that served the JSON. It fails unless
  /// `host` looks like a name or an IP address.
  [[nodiscard]] virtual Result<std::string> describe(std::string_view host, std::uint16_t port,
                                                     const PublicKey& server_key) const = 0;

  /// Repeats lost handshake messages, and forgets browsers that have gone. Call it every tick.
  virtual void update(Time now) = 0;
  [[nodiscard]] virtual Stats stats() const = 0;
};

}  // namespace tb
