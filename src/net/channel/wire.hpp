#pragma once

#include <bit>
#include <tickback/datagram.hpp>
#include <tickback/keys.hpp>

// The outer shape of every datagram. docs/protocol.md gives the layouts.

namespace tb {

inline constexpr std::uint8_t protocol_version = 2;

/// Binds a handshake to this protocol and version, and to what the client offered. Noise binds it to the
/// cipher that the server chose, so a handshake fails if anyone on the path changes either.
[[nodiscard]] constexpr std::array<std::uint8_t, 10> noise_prologue(bool offers_aes) {
  return {'t', 'i', 'c', 'k', 'b', 'a', 'c', 'k', protocol_version, static_cast<std::uint8_t>(offers_aes)};
}

/// A datagram's first byte. 0xFF is left to server queries.
enum class DatagramKind : std::uint8_t {
  hello = 1,
  cookie,
  refusal,
  offer,
  answer,
  finish,
  data,
  probe,
  bulk,
  short_data  ///< From a server. A client has one connection, so one byte of its id is enough.
};

[[nodiscard]] inline DatagramKind kind_of(Bytes datagram) {
  const bool fits = !datagram.empty() && datagram.size() <= max_datagram_size;
  return static_cast<DatagramKind>(fits ? datagram[0] : 0);
}

/// A random id that the client chooses for each handshake, so that it can ignore replies to earlier attempts.
enum class AttemptId : std::uint64_t {};

/// A random id that the server chooses. It names a handshake, and then its connection.
enum class ConnectionId : std::uint32_t {};
/// A random token that is sent only to a client's new address. Its echo proves that the client is there.
enum class PathToken : std::uint64_t {};

/// Counts one direction's packets from 0, and is their nonce.
using Sequence = std::int64_t;

template <class Id>
[[nodiscard]] Id random_id(const Entropy& entropy) {
  std::array<std::uint8_t, sizeof(Id)> bytes{};
  entropy(bytes);
  return std::bit_cast<Id>(bytes);
}

inline constexpr std::size_t cookie_size = 16;
/// A hello is padded to its reply's size, and an offer to its answer's, to prevent amplification attacks.
inline constexpr std::size_t hello_size = 1 + 8 + cookie_size;
inline constexpr std::size_t offer_size = 1 + 8 + 4 + 1 + 96;

}  // namespace tb
