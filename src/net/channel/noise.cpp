#include "net/channel/noise.hpp"

#include <sodium.h>

#include <algorithm>
#include <cassert>

namespace tb {
namespace {

// Each name fits in a hash, so it is padded with zeros and used as the first transcript hash.
constexpr std::string_view chacha_protocol_name = "Noise_XX_25519_ChaChaPoly_SHA256";
constexpr std::string_view aes_protocol_name = "Noise_XX_25519_AESGCM_SHA256";
constexpr std::size_t key_size = 32;

Digest hmac(const Digest& key, Bytes first, Bytes second = {}) {
  crypto_auth_hmacsha256_state state;
  crypto_auth_hmacsha256_init(&state, key.data(), key.size());
  crypto_auth_hmacsha256_update(&state, first.data(), first.size());
  crypto_auth_hmacsha256_update(&state, second.data(), second.size());
  Digest digest;
  crypto_auth_hmacsha256_final(&state, digest.data());
  return digest;
}

/// HKDF with two outputs. The destructor wipes them.
struct DerivedKeys {
  DerivedKeys(const Digest& chaining_key, Bytes material) {
    Digest seed = hmac(chaining_key, material);
    first = hmac(seed, std::array<std::uint8_t, 1>{1});
    second = hmac(seed, first, std::array<std::uint8_t, 1>{2});
    sodium_memzero(seed.data(), seed.size());
  }
  ~DerivedKeys() { sodium_memzero(this, sizeof *this); }

  Digest first{}, second{};
};

}  // namespace

Digest sha256(Bytes bytes) {
  Digest digest;
  crypto_hash_sha256(digest.data(), bytes.data(), bytes.size());
  return digest;
}

KeyPair::~KeyPair() { sodium_memzero(secret.bytes.data(), secret.bytes.size()); }

NoiseHandshake::NoiseHandshake(Role role, Bytes prologue, const KeyPair& identity, const SecretKey& ephemeral,
                               CipherKind cipher_kind, Memory memory)
    : role_(role), cipher_kind_(cipher_kind), memory_(memory), identity_(identity), ephemeral_(ephemeral) {
  static_assert(chacha_protocol_name.size() == Digest{}.size());
  std::ranges::copy(cipher_kind == CipherKind::aes256_gcm ? aes_protocol_name : chacha_protocol_name,
                    hash_.begin());
  chaining_key_ = hash_;
  mix_hash(prologue);
}

NoiseHandshake::~NoiseHandshake() { sodium_memzero(chaining_key_.data(), chaining_key_.size()); }

std::span<const NoiseHandshake::Token> NoiseHandshake::next_tokens() {
  static constexpr std::array first{Token::e};
  static constexpr std::array second{Token::e, Token::ee, Token::s, Token::es};
  static constexpr std::array third{Token::s, Token::se};
  assert(messages_done_ < 3);
  switch (messages_done_++) {
    case 0: return first;
    case 1: return second;
    default: return third;
  }
}

std::optional<Buffer> NoiseHandshake::write(Bytes payload) {
  Buffer message(memory_);
  for (const Token token : next_tokens()) {
    if (token == Token::e) {
      message.assign(ephemeral_.public_key.bytes.begin(), ephemeral_.public_key.bytes.end());
      mix_hash(ephemeral_.public_key.bytes);
    } else if (token == Token::s) {
      encrypt_and_hash(identity_.public_key.bytes, message);
    } else if (!mix_exchange(token)) {
      return std::nullopt;
    }
  }
  encrypt_and_hash(payload, message);
  return message;
}

std::optional<Buffer> NoiseHandshake::read(Bytes message) {
  NoiseHandshake attempt = *this;
  std::optional<Buffer> payload = attempt.consume(message);
  if (payload) *this = attempt;
  return payload;
}

std::optional<Buffer> NoiseHandshake::consume(Bytes message) {
  if (message.size() < overhead.at(static_cast<std::size_t>(messages_done_))) return std::nullopt;
  for (const Token token : next_tokens()) {
    if (token == Token::e) {
      std::ranges::copy(message.first(key_size), remote_ephemeral_.bytes.begin());
      mix_hash(remote_ephemeral_.bytes);
      message = message.subspan(key_size);
    } else if (token == Token::s) {
      const std::optional<Buffer> key = decrypt_and_hash(message.first(key_size + Cipher::tag_size));
      if (!key) return std::nullopt;
      std::ranges::copy(*key, remote_identity_.bytes.begin());
      message = message.subspan(key_size + Cipher::tag_size);
    } else if (!mix_exchange(token)) {
      return std::nullopt;
    }
  }
  return decrypt_and_hash(message);
}

bool NoiseHandshake::mix_exchange(Token token) {
  // A token's first letter is the initiator's key, and its second the responder's.
  const Token with_own_identity = role_ == Role::initiator ? Token::se : Token::es;
  const KeyPair& own = token == with_own_identity ? identity_ : ephemeral_;
  const PublicKey& remote =
      token == with_own_identity || token == Token::ee ? remote_ephemeral_ : remote_identity_;

  Digest shared;
  if (crypto_scalarmult(shared.data(), own.secret.bytes.data(), remote.bytes.data()) != 0) return false;
  const DerivedKeys keys(chaining_key_, shared);
  sodium_memzero(shared.data(), shared.size());
  chaining_key_ = keys.first;
  cipher_.emplace(keys.second, cipher_kind_);
  nonce_ = 0;
  return true;
}

void NoiseHandshake::mix_hash(Bytes data) {
  Buffer joined(hash_.size() + data.size(), memory_);
  std::ranges::copy(data, std::ranges::copy(hash_, joined.begin()).out);
  hash_ = sha256(joined);
}

void NoiseHandshake::encrypt_and_hash(Bytes plain, Buffer& message) {
  Buffer sealed(plain.begin(), plain.end(), memory_);
  if (cipher_) {
    sealed.resize(plain.size() + Cipher::tag_size);
    cipher_->seal(nonce_++, hash_, plain, sealed.data());
  }
  mix_hash(sealed);
  message.insert(message.end(), sealed.begin(), sealed.end());
}

std::optional<Buffer> NoiseHandshake::decrypt_and_hash(Bytes sealed) {
  Buffer plain(sealed.begin(), sealed.end(), memory_);
  if (cipher_) {
    if (!cipher_->open(nonce_++, hash_, sealed, plain.data())) return std::nullopt;
    plain.resize(sealed.size() - Cipher::tag_size);
  }
  mix_hash(sealed);
  return plain;
}

SessionKeys NoiseHandshake::split(bool encrypts) const {
  assert(messages_done_ == 3);
  const DerivedKeys keys(chaining_key_, {});
  if (role_ == Role::initiator)
    return {Cipher(keys.first, cipher_kind_), Cipher(keys.second, cipher_kind_), encrypts};
  return {Cipher(keys.second, cipher_kind_), Cipher(keys.first, cipher_kind_), encrypts};
}

}  // namespace tb
