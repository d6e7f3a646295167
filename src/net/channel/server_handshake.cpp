#include "net/channel/server_handshake.hpp"

#include <sodium.h>

#include "base/bits.hpp"

namespace tb {
namespace {

/// A cookie is good for the rest of its period and all of the next.
constexpr Duration cookie_period = 15s;
constexpr Duration pending_lifetime = 15s;
/// A handshake is dropped after this many bad finish messages, since each costs a key exchange.
constexpr int most_failures = 4;
/// 500 key exchanges a second, in bursts of 32: a few milliseconds of any one tick.
constexpr Duration exchange_cost = 2ms;
constexpr Duration exchange_burst = 32 * exchange_cost;
/// Half of each burst is reserved for networks that ask for at most 10 a second, so that none can use it all.
constexpr Duration modest_cost = 100ms;
constexpr Duration modest_burst = 8 * modest_cost;

}  // namespace

ServerHandshake::ServerHandshake(const SecretKey& identity, const Entropy& entropy, std::size_t max_pending,
                                 bool encrypts, Memory memory)
    : identity_(identity),
      entropy_(entropy),
      max_pending_(max_pending),
      encrypts_(encrypts),
      memory_(memory) {
  entropy_(cookie_key_);
  entropy_(network_key_);
  networks_busy_until_.fill(Time::min());
}

ReceiveResult ServerHandshake::receive(Time now, const Address& from, Bytes datagram, SendQueue& send_queue,
                                       std::optional<Arrival>& arrival) {
  switch (kind_of(datagram)) {
    case DatagramKind::hello: return take_hello(now, from, datagram, send_queue);
    case DatagramKind::offer: return take_offer(now, from, datagram, send_queue);
    case DatagramKind::finish: return take_finish(now, from, datagram, arrival);
    default: return ReceiveResult::malformed;
  }
}

ReceiveResult ServerHandshake::take_hello(Time now, const Address& from, Bytes datagram,
                                          SendQueue& send_queue) const {
  if (datagram.size() != hello_size) return ReceiveResult::malformed;
  BitReader in(datagram.subspan(1));
  const auto attempt = in.read_enum<AttemptId>();
  const bool is_alike = in.read(8) == protocol_version && in.read_flag() != encrypts_;

  BitWriter out(send_queue.reserve(from));
  out.write_enum(is_alike ? DatagramKind::cookie : DatagramKind::refusal);
  out.write_enum(attempt);
  if (is_alike) {
    out.write_bytes(cookie_for(now, from, attempt));
  } else {
    out.write(protocol_version, 8);
  }
  send_queue.commit(out.size());
  return ReceiveResult::taken;
}

ReceiveResult ServerHandshake::take_offer(Time now, const Address& from, Bytes datagram,
                                          SendQueue& send_queue) {
  if (datagram.size() != offer_size) return ReceiveResult::malformed;
  BitReader in(datagram.subspan(1));
  const auto attempt = in.read_enum<AttemptId>();
  if (!cookie_is_good(now, from, attempt, in.read_bytes(cookie_size))) return ReceiveResult::forged;

  std::erase_if(pending_, [&](const Pending& pending) { return now - pending.began > pending_lifetime; });
  for (const Pending& pending : pending_) {
    if (pending.attempt != attempt || pending.address != from) continue;
    send_queue.send(from, pending.answer);
    return ReceiveResult::taken;
  }
  if (!may_exchange_keys(now, from)) return ReceiveResult::busy;

  const Bytes first_message = in.read_bytes(NoiseHandshake::overhead[0]);
  const bool offers_aes = in.read_flag();
  const CipherKind cipher =
      offers_aes && has_aes_hardware() ? CipherKind::aes256_gcm : CipherKind::chacha20_poly1305;
  NoiseHandshake noise(NoiseHandshake::Role::responder, noise_prologue(offers_aes), identity_,
                       SecretKey::generate(entropy_), cipher, memory_);
  if (!noise.read(first_message)) return ReceiveResult::forged;
  const std::optional<Buffer> message = noise.write({});
  if (!message) return ReceiveResult::forged;

  const auto id = random_id<ConnectionId>(entropy_);
  Buffer answer(offer_size, memory_);
  BitWriter out(answer);
  out.write_enum(DatagramKind::answer);
  out.write_enum(attempt);
  out.write_enum(id);
  out.write_enum(cipher);
  out.write_bytes(*message);
  send_queue.send(from, answer);

  make_room(from);
  pending_.push_back({from, attempt, id, now, noise, std::move(answer)});
  return ReceiveResult::taken;
}

ReceiveResult ServerHandshake::take_finish(Time now, const Address& from, Bytes datagram,
                                           std::optional<Arrival>& arrival) {
  BitReader in(datagram.subspan(1));
  const auto id = in.read_enum<ConnectionId>();
  const auto pending =
      std::ranges::find_if(pending_, [&](const Pending& one) { return one.id == id && one.address == from; });
  if (pending == pending_.end()) return ReceiveResult::stranger;
  const Bytes message = in.read_rest();
  if (message.size() < NoiseHandshake::overhead[2]) return ReceiveResult::malformed;
  if (!may_exchange_keys(now, from)) return ReceiveResult::busy;
  std::optional<Buffer> greeting = pending->noise.read(message);
  if (!greeting) {
    if (++pending->failures == most_failures) pending_.erase(pending);
    return ReceiveResult::forged;
  }

  arrival.emplace(Arrival{from, id, pending->noise.split(encrypts_), pending->noise.remote_identity(),
                          std::move(*greeting), pending->began});
  pending_.erase(pending);
  return ReceiveResult::taken;
}

ServerHandshake::Cookie ServerHandshake::cookie_for(Time when, const Address& address,
                                                    AttemptId attempt) const {
  std::array<std::uint8_t, 40> claim{};
  BitWriter out(claim);
  out.write_u64(static_cast<std::uint64_t>(when.time_since_epoch() / cookie_period));
  out.write_enum(attempt);
  out.write_enum(address.family);
  out.write_bytes(address.host);
  out.write(address.port, 16);

  Cookie cookie{};
  crypto_generichash(cookie.data(), cookie.size(), claim.data(), claim.size(), cookie_key_.data(),
                     cookie_key_.size());
  return cookie;
}

bool ServerHandshake::cookie_is_good(Time now, const Address& address, AttemptId attempt,
                                     Bytes cookie) const {
  return std::ranges::any_of(std::array{now, now - cookie_period}, [&](Time when) {
    return crypto_verify_16(cookie_for(when, address, attempt).data(), cookie.data()) == 0;
  });
}

std::size_t ServerHandshake::network_of(const Address& address) const {
  // Hash only the first 8 bytes, since whoever has one IPv6 address has its whole /64.
  std::array<std::uint8_t, crypto_shorthash_BYTES> hash{};
  crypto_shorthash(hash.data(), address.host.data(), 8, network_key_.data());
  return std::bit_cast<std::uint64_t>(hash) % networks_busy_until_.size();
}

bool ServerHandshake::may_exchange_keys(Time now, const Address& address) {
  Time& own = networks_busy_until_[network_of(address)];
  const bool is_modest = own < now + modest_burst;
  if (busy_until_ >= now + (is_modest ? exchange_burst : exchange_burst / 2)) return false;
  busy_until_ = std::max(busy_until_, now) + exchange_cost;
  if (is_modest) own = std::max(own, now) + modest_cost;
  return true;
}

void ServerHandshake::make_room(const Address& address) {
  if (pending_.size() < max_pending_) return;
  const auto oldest_own = std::ranges::find_if(pending_, [&](const Pending& one) {
    return std::equal(address.host.begin(), address.host.begin() + 8, one.address.host.begin());
  });
  pending_.erase(oldest_own != pending_.end() ? oldest_own : pending_.begin());
}

}  // namespace tb
