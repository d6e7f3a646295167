#include "net/channel/client_handshake.hpp"

#include "base/bits.hpp"

namespace tb {
namespace {

constexpr Duration repeat_interval = 100ms;

}  // namespace

ClientHandshake::ClientHandshake(Config config, const Entropy& entropy, Memory memory)
    : config_(std::move(config)),
      attempt_(random_id<AttemptId>(entropy)),
      ephemeral_(SecretKey::generate(entropy)),
      repeated_(memory) {
  std::array<std::uint8_t, hello_size> hello{};
  BitWriter out(hello);
  out.write_enum(DatagramKind::hello);
  out.write_enum(attempt_);
  out.write(protocol_version, 8);
  out.write_flag(!config_.encrypts);
  repeat(hello);
}

ReceiveResult ClientHandshake::receive(Bytes datagram) {
  const DatagramKind kind = kind_of(datagram);
  if (kind != DatagramKind::cookie && kind != DatagramKind::refusal && kind != DatagramKind::answer) {
    return ReceiveResult::malformed;
  }
  BitReader in(datagram.subspan(1));
  if (in.read_enum<AttemptId>() != attempt_) return ReceiveResult::stranger;
  if (kind_of(repeated_) != (kind == DatagramKind::answer ? DatagramKind::offer : DatagramKind::hello)) {
    return ReceiveResult::stale;
  }

  if (kind == DatagramKind::cookie) return take_cookie(in.read_rest());
  if (kind == DatagramKind::answer) return take_answer(in);
  return take_refusal(in);
}

ReceiveResult ClientHandshake::take_refusal(BitReader& in) {
  const std::uint32_t version = in.read(8);
  if (in.failed()) return ReceiveResult::malformed;
  // If the protocol versions match, the only reason for a refusal this early is `transport_is_secure`.
  failure_ = {Disconnect::Reason::wrong_version,
              version == protocol_version ? "only one end has transport_is_secure set"
                                          : "the server speaks protocol " + std::to_string(version) +
                                                " and this client " + std::to_string(protocol_version)};
  return ReceiveResult::taken;
}

ReceiveResult ClientHandshake::take_cookie(Bytes cookie) {
  if (cookie.size() != cookie_size) return ReceiveResult::malformed;
  std::array<std::uint8_t, offer_size> offer{};
  BitWriter out(offer);
  out.write_enum(DatagramKind::offer);
  out.write_enum(attempt_);
  out.write_bytes(cookie);
  // The first message is only this key, whichever cipher the server will choose.
  out.write_bytes(ephemeral_.public_key.bytes);
  out.write_flag(config_.offers_aes);
  repeat(offer);
  return ReceiveResult::taken;
}

ReceiveResult ClientHandshake::take_answer(BitReader& in) {
  if (failure_) return ReceiveResult::stale;
  const auto id = in.read_enum<ConnectionId>();
  const auto cipher = in.read_enum<CipherKind>();
  if (cipher != CipherKind::chacha20_poly1305 && (cipher != CipherKind::aes256_gcm || !config_.offers_aes))
    return ReceiveResult::malformed;
  NoiseHandshake noise(NoiseHandshake::Role::initiator, noise_prologue(config_.offers_aes),
                       KeyPair(config_.identity), ephemeral_.secret, cipher,
                       repeated_.get_allocator().resource());
  if (!noise.write({}) || !noise.read(in.read_rest())) return ReceiveResult::forged;
  const PublicKey& server_key = noise.remote_identity();
  // Check the key before sending the last message, so that an impostor never learns the client's identity.
  if (config_.pinned && *config_.pinned != server_key) {
    failure_ = {Disconnect::Reason::wrong_key, "the server's key is " + server_key.hex()};
    return ReceiveResult::taken;
  }

  if (config_.trusts && !config_.trusts(server_key)) {
    failure_ = {Disconnect::Reason::refused,
                "this client does not trust the server's key, " + server_key.hex()};
    return ReceiveResult::taken;
  }
  std::array<std::uint8_t, max_datagram_size> finish{};
  BitWriter out(finish);
  out.write_enum(DatagramKind::finish);
  out.write_enum(id);
  out.write_bytes(noise.write(config_.greeting).value_or(Buffer{}));
  repeat(out.bytes());
  session_.emplace(Session{id, noise.split(config_.encrypts), server_key});
  return ReceiveResult::taken;
}

void ClientHandshake::repeat(Bytes datagram) {
  repeated_.assign(datagram.begin(), datagram.end());
  sent_at_.reset();
}

void ClientHandshake::send(Time now, SendQueue& send_queue) {
  if (failure_ || (sent_at_ && now - *sent_at_ < repeat_interval)) return;
  sent_at_ = now;
  send_queue.send(config_.server, repeated_);
}

}  // namespace tb
