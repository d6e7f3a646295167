#include "net/channel/server_handshake.hpp"

#include "base/bits.hpp"

namespace tb {
namespace {

constexpr Duration pending_lifetime = 15s;
/// A handshake is dropped after this many bad finish messages, since each costs a key exchange.
constexpr int most_failures = 4;
/// 500 key exchanges a second. A burst of them takes a few milliseconds of one tick.
constexpr Duration exchange_interval = 2ms;

}  // namespace

ServerHandshake::ServerHandshake(const SecretKey& identity, const Entropy& entropy, std::size_t max_pending,
                                 bool encrypts, Memory memory)
    : identity_(identity),
      entropy_(entropy),
      max_pending_(max_pending),
      encrypts_(encrypts),
      memory_(memory),
      cookies_(entropy),
      limiter_(exchange_interval, entropy) {}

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
    out.write_bytes(cookies_.make(now, from, static_cast<std::uint64_t>(attempt)));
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
  if (!cookies_.is_good(now, from, static_cast<std::uint64_t>(attempt), in.read_bytes(cookie_size)))
    return ReceiveResult::forged;

  std::erase_if(pending_, [&](const Pending& pending) { return now - pending.began > pending_lifetime; });
  for (const Pending& pending : pending_) {
    if (pending.attempt != attempt || pending.address != from) continue;
    send_queue.send(from, pending.answer);
    return ReceiveResult::taken;
  }
  if (!limiter_.allows(now, from)) return ReceiveResult::busy;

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
  if (!limiter_.allows(now, from)) return ReceiveResult::busy;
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

void ServerHandshake::make_room(const Address& address) {
  if (pending_.size() < max_pending_) return;
  const auto oldest_own = std::ranges::find_if(
      pending_, [&](const Pending& one) { return are_on_one_network(address, one.address); });
  pending_.erase(oldest_own != pending_.end() ? oldest_own : pending_.begin());
}

}  // namespace tb
