// These take the place of libsodium's cipher and key exchange, in the fuzzer alone. Packets then travel in
// the clear under a tag of zeros, so one input reaches the parsers both before and after decryption.

#include <netdb.h>
#include <sodium.h>

#include <algorithm>
#include <cstring>

#include "target.hpp"

namespace {

constexpr std::size_t tag_size = crypto_aead_chacha20poly1305_IETF_ABYTES;

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

int crypto_aead_chacha20poly1305_ietf_encrypt(unsigned char* sealed, unsigned long long* /*sealed_size*/,
                                              const unsigned char* plain, unsigned long long size,
                                              const unsigned char* /*associated*/,
                                              unsigned long long /*its_size*/,
                                              const unsigned char* /*unused*/, const unsigned char* /*nonce*/,
                                              const unsigned char* /*key*/) {
  if (size > 0) std::memmove(sealed, plain, size);
  std::fill_n(sealed + size, tag_size, 0);
  return 0;
}

int crypto_aead_chacha20poly1305_ietf_decrypt(unsigned char* plain, unsigned long long* /*plain_size*/,
                                              unsigned char* /*unused*/, const unsigned char* sealed,
                                              unsigned long long size, const unsigned char* /*associated*/,
                                              unsigned long long /*its_size*/, const unsigned char* /*nonce*/,
                                              const unsigned char* /*key*/) {
  if (size < tag_size || sealed[size - 1] != 0) return -1;
  if (size > tag_size) std::memmove(plain, sealed, size - tag_size);
  return 0;
}

int crypto_aead_aes256gcm_is_available() { return 0; }

int crypto_scalarmult_base(unsigned char* known, const unsigned char* secret) {
  std::copy_n(secret, crypto_scalarmult_BYTES, known);
  return 0;
}

int crypto_scalarmult(unsigned char* shared, const unsigned char* secret, const unsigned char* known) {
  std::transform(secret, secret + crypto_scalarmult_BYTES, known, shared, std::bit_xor<unsigned char>());
  return known[0] == 0 && known[1] == 0 ? -1 : 0;  // As for a key of low order.
}

/// No input may make the fuzzer ask a name server.
int getaddrinfo(const char* /*name*/, const char* /*service*/, const addrinfo* /*hints*/,
                addrinfo** /*found*/) {
  tb::fuzz::require(false, "no parser looks a name up");
  return EAI_FAIL;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
