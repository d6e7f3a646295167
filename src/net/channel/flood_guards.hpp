#pragma once

#include <algorithm>

#include "net/channel/wire.hpp"

// What a server puts between strangers and its memory and key exchanges, for any kind of handshake.

namespace tb {

/// Whoever has one IPv6 address has its whole /64, so limits go by an address's first 8 bytes.
inline constexpr std::size_t network_size = 8;

[[nodiscard]] inline bool are_on_one_network(const Address& a, const Address& b) {
  return std::equal(a.host.begin(), a.host.begin() + network_size, b.host.begin());
}

/// A peer proves that it can receive at its address by sending back a cookie. Nothing is stored for it.
class Cookies {
 public:
  using Cookie = std::array<std::uint8_t, cookie_size>;

  explicit Cookies(const Entropy& entropy) { entropy(key_); }

  /// It is good for 15 to 30 seconds, and only with the same `address` and `subject`.
  [[nodiscard]] Cookie make(Time now, const Address& address, std::uint64_t subject = 0) const;
  [[nodiscard]] bool is_good(Time now, const Address& address, std::uint64_t subject, Bytes cookie) const;

 private:
  std::array<std::uint8_t, 32> key_{};
};

/// Limits the rate of key exchanges, in bursts of 32. Half of each burst is reserved for networks that ask
/// for at most 10 a second, so that none can use it all.
class HandshakeLimiter {
 public:
  /// `interval` is the mean time between exchanges, at the limit.
  HandshakeLimiter(Duration interval, const Entropy& entropy);

  /// Counts one exchange if it returns true.
  [[nodiscard]] bool allows(Time now, const Address& address);

 private:
  [[nodiscard]] std::size_t network_of(const Address& address) const;

  Duration interval_;
  Time busy_until_ = Time::min();
  std::array<std::uint8_t, 16> network_key_{};
  std::array<Time, 1024> networks_busy_until_;
};

}  // namespace tb
