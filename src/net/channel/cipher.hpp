#pragma once

#include <tickback/datagram.hpp>

namespace tb {

using Digest = std::array<std::uint8_t, 32>;

/// Initialises libsodium, which picks its fastest code. It may be called repeatedly, from any thread.
void start_sodium();

/// The two cipher functions of the Noise specification.
enum class CipherKind : std::uint8_t { chacha20_poly1305, aes256_gcm };

/// AES is used only if the processor has instructions for it. Without them it is slow, and leaks through
/// timing.
[[nodiscard]] bool has_aes_hardware();

/// Authenticated encryption under one key. A nonce must seal one message only.
class Cipher {
 public:
  static constexpr std::size_t tag_size = 16;

  /// AES needs `has_aes_hardware`.
  explicit Cipher(const Digest& key, CipherKind kind = CipherKind::chacha20_poly1305);
  Cipher(const Cipher&) = default;
  Cipher& operator=(const Cipher&) = default;
  ~Cipher();

  /// Encrypts `plain`, and writes `plain.size() + tag_size` bytes to `out`, which may alias `plain`.
  void seal(std::uint64_t nonce, Bytes associated, Bytes plain, std::uint8_t* out) const;
  /// Decrypts `sealed`, and writes `sealed.size() - tag_size` bytes to `out`. Returns false if it is forged.
  [[nodiscard]] bool open(std::uint64_t nonce, Bytes associated, Bytes sealed, std::uint8_t* out) const;

  [[nodiscard]] CipherKind kind() const { return kind_; }

 private:
  [[nodiscard]] std::array<std::uint8_t, 12> nonce_bytes(std::uint64_t nonce) const;

  CipherKind kind_;
  /// ChaCha20's key, or libsodium's expansion of the AES key.
  alignas(16) std::array<std::uint8_t, 512> state_{};
};

}  // namespace tb
