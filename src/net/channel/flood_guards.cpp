#include "net/channel/flood_guards.hpp"

#include <sodium.h>

#include "base/bits.hpp"

namespace tb {
namespace {

/// A cookie is good for the rest of its period and all of the next.
constexpr Duration cookie_period = 15s;

constexpr int exchanges_in_a_burst = 32;
constexpr Duration network_interval = 100ms;
constexpr Duration network_burst = 8 * network_interval;

}  // namespace

Cookies::Cookie Cookies::make(Time now, const Address& address, std::uint64_t subject) const {
  std::array<std::uint8_t, 40> claim{};
  BitWriter out(claim);
  out.write_u64(static_cast<std::uint64_t>(now.time_since_epoch() / cookie_period));
  out.write_u64(subject);
  out.write_enum(address.family);
  out.write_bytes(address.host);
  out.write(address.port, 16);

  Cookie cookie{};
  crypto_generichash(cookie.data(), cookie.size(), claim.data(), claim.size(), key_.data(), key_.size());
  return cookie;
}

bool Cookies::is_good(Time now, const Address& address, std::uint64_t subject, Bytes cookie) const {
  return cookie.size() == cookie_size &&
         std::ranges::any_of(std::array{now, now - cookie_period}, [&](Time when) {
           return crypto_verify_16(make(when, address, subject).data(), cookie.data()) == 0;
         });
}

HandshakeLimiter::HandshakeLimiter(Duration interval, const Entropy& entropy) : interval_(interval) {
  entropy(network_key_);
  networks_busy_until_.fill(Time::min());
}

bool HandshakeLimiter::allows(Time now, const Address& address) {
  Time& own = networks_busy_until_[network_of(address)];
  const bool is_within_share = own < now + network_burst;
  const Duration burst = exchanges_in_a_burst * interval_;
  if (busy_until_ >= now + (is_within_share ? burst : burst / 2)) return false;
  busy_until_ = std::max(busy_until_, now) + interval_;
  if (is_within_share) own = std::max(own, now) + network_interval;
  return true;
}

std::size_t HandshakeLimiter::network_of(const Address& address) const {
  std::array<std::uint8_t, crypto_shorthash_BYTES> hash{};
  crypto_shorthash(hash.data(), address.host.data(), network_size, network_key_.data());
  return std::bit_cast<std::uint64_t>(hash) % networks_busy_until_.size();
}

}  // namespace tb
