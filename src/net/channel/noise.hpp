#pragma once

#include <optional>
#include <tickback/datagram.hpp>
#include <tickback/keys.hpp>

#include "base/memory.hpp"
#include "net/channel/cipher.hpp"

// Noise_XX_25519_ChaChaPoly_SHA256 and Noise_XX_25519_AESGCM_SHA256, from revision 34 of the Noise
// specification.

namespace tb {

[[nodiscard]] Digest sha256(Bytes bytes);

struct SessionKeys {
  Cipher sending, receiving;
  bool encrypts = true;  ///< False if the transport encrypts. Packets are authenticated either way.
};

struct KeyPair {
  explicit KeyPair(const SecretKey& key) : secret(key), public_key(key.public_key()) {}
  KeyPair(const KeyPair&) = default;
  KeyPair& operator=(const KeyPair&) = default;
  ~KeyPair();

  SecretKey secret;
  PublicKey public_key;
};

/// One side of the three-message handshake. The sides take turns to write, starting with the initiator.
class NoiseHandshake {
 public:
  enum class Role : std::uint8_t { initiator, responder };

  /// How many bytes each of the three messages adds to its payload.
  static constexpr std::array<std::size_t, 3> overhead{32, 96, 64};

  NoiseHandshake(Role role, Bytes prologue, const KeyPair& identity, const SecretKey& ephemeral,
                 CipherKind cipher_kind, Memory memory = default_memory());
  NoiseHandshake(const NoiseHandshake&) = default;
  NoiseHandshake& operator=(const NoiseHandshake&) = default;
  ~NoiseHandshake();

  /// Returns the next message to send, or nothing if the other side's key is of low order.
  [[nodiscard]] std::optional<Buffer> write(Bytes payload);
  /// Returns the message's payload. For a bad message it returns nothing, and leaves the handshake as it was.
  [[nodiscard]] std::optional<Buffer> read(Bytes message);

  /// The other side's key. The initiator knows it after message 2, and the responder after message 3.
  [[nodiscard]] const PublicKey& remote_identity() const { return remote_identity_; }
  [[nodiscard]] const Digest& transcript_hash() const { return hash_; }
  /// Derives the session's keys. Call it after message 3.
  [[nodiscard]] SessionKeys split(bool encrypts = true) const;

 private:
  enum class Token : std::uint8_t { e, s, ee, es, se };

  [[nodiscard]] std::span<const Token> next_tokens();
  [[nodiscard]] std::optional<Buffer> consume(Bytes message);
  [[nodiscard]] bool mix_exchange(Token token);
  void mix_hash(Bytes data);
  void encrypt_and_hash(Bytes plain, Buffer& message);
  [[nodiscard]] std::optional<Buffer> decrypt_and_hash(Bytes sealed);

  Role role_;
  CipherKind cipher_kind_;
  Memory memory_;
  KeyPair identity_, ephemeral_;
  PublicKey remote_identity_, remote_ephemeral_;
  Digest hash_{}, chaining_key_{};
  std::optional<Cipher> cipher_;
  std::uint64_t nonce_ = 0;
  int messages_done_ = 0;
};

}  // namespace tb
