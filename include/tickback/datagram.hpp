#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <tickback/export.hpp>
#include <tickback/time.hpp>

namespace tb {

using Bytes = std::span<const std::uint8_t>;

/// Who a datagram is from or for. The core only compares addresses, so a transport of your own can put any
/// name for its peer in `host`.
struct Address {
  enum class Family : std::uint8_t {
    local,  ///< The other end is in this process.
    ipv4,
    ipv6,
  };

  Family family = Family::local;
  std::array<std::uint8_t, 16> host{};  ///< In network order; IPv4 uses the first four bytes.
  std::uint16_t port = 0;
  /// Which address of this machine the peer sent to, in the form of `host`. A `UdpSocket` that listens on
  /// every address fills it in, and sends replies from it. All zeros leave the choice to the system. It is
  /// not part of the peer's identity, so `==` ignores it.
  std::array<std::uint8_t, 16> reply_from{};

  friend constexpr bool operator==(const Address& a, const Address& b) {
    return a.family == b.family && a.host == b.host && a.port == b.port;
  }
};

/// No datagram is longer, so that none is fragmented on any path that carries IPv6.
inline constexpr std::size_t max_datagram_size = 1200;
/// A Server or a Client sends none longer than this, which leaves room for the headers of WebRTC, a relay or
/// a tunnel of your own.
inline constexpr std::size_t max_packet_size = 1100;

struct Datagram {
  Address peer;
  std::size_t size = 0;
  std::array<std::uint8_t, max_datagram_size> data;

  [[nodiscard]] Bytes bytes() const { return {data.data(), size}; }
};

/// What a transport sees of a Server or a Client: datagrams go in, and datagrams come out.
class TB_API Endpoint {
 public:
  virtual ~Endpoint() = default;

  /// Feeds one datagram, of any length and content. `now` is when it arrived, if the transport knows, and
  /// else the present. Exact times let a server tell its clients to keep a smaller buffer.
  virtual void receive(Time now, const Address& from, Bytes datagram) = 0;
  /// Takes what is waiting to be sent. The datagrams last until the next call on this endpoint.
  [[nodiscard]] virtual std::span<const Datagram> drain() = 0;
};

/// Hands `to` those datagrams whose peer is local, for a server in the client's own process.
/// A socket sends the rest.
TB_API void deliver_local(Time now, std::span<const Datagram> datagrams, Endpoint& to);

}  // namespace tb
