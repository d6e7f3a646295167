#include "net/channel/cipher.hpp"

#include <sodium.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace tb {

using AesState = crypto_aead_aes256gcm_state;

void start_sodium() {
  if (sodium_init() < 0) std::abort();
}

bool has_aes_hardware() {
  start_sodium();
  return crypto_aead_aes256gcm_is_available() != 0;
}

Cipher::Cipher(const Digest& key, CipherKind kind) : kind_(kind) {
  static_assert(sizeof(AesState) <= sizeof state_);
  if (kind == CipherKind::aes256_gcm) {
    crypto_aead_aes256gcm_beforenm(reinterpret_cast<AesState*>(state_.data()), key.data());
  } else {
    std::ranges::copy(key, state_.begin());
  }
}

Cipher::~Cipher() { sodium_memzero(state_.data(), state_.size()); }

std::array<std::uint8_t, 12> Cipher::nonce_bytes(std::uint64_t nonce) const {
  // Noise puts four zeros first. The counter is little-endian for ChaCha20, and big-endian for AES.
  std::array<std::uint8_t, 12> bytes{};
  std::memcpy(&bytes[4], &nonce, sizeof nonce);
  if (kind_ == CipherKind::aes256_gcm) std::reverse(bytes.begin() + 4, bytes.end());
  return bytes;
}

void Cipher::seal(std::uint64_t nonce, Bytes associated, Bytes plain, std::uint8_t* out) const {
  if (kind_ == CipherKind::aes256_gcm) {
    crypto_aead_aes256gcm_encrypt_afternm(out, nullptr, plain.data(), plain.size(), associated.data(),
                                          associated.size(), nullptr, nonce_bytes(nonce).data(),
                                          reinterpret_cast<const AesState*>(state_.data()));
  } else {
    crypto_aead_chacha20poly1305_ietf_encrypt(out, nullptr, plain.data(), plain.size(), associated.data(),
                                              associated.size(), nullptr, nonce_bytes(nonce).data(),
                                              state_.data());
  }
}

bool Cipher::open(std::uint64_t nonce, Bytes associated, Bytes sealed, std::uint8_t* out) const {
  if (kind_ == CipherKind::aes256_gcm) {
    return crypto_aead_aes256gcm_decrypt_afternm(
               out, nullptr, nullptr, sealed.data(), sealed.size(), associated.data(), associated.size(),
               nonce_bytes(nonce).data(), reinterpret_cast<const AesState*>(state_.data())) == 0;
  }
  return crypto_aead_chacha20poly1305_ietf_decrypt(out, nullptr, nullptr, sealed.data(), sealed.size(),
                                                   associated.data(), associated.size(),
                                                   nonce_bytes(nonce).data(), state_.data()) == 0;
}

}  // namespace tb
