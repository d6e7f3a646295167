// libsodium makes a public key with the help of a table, which would be an eighth of a page's download. The
// linker's
// --wrap sends those calls here, where the key is made as RFC 7748 defines it: as an exchange with the base
// point.

#include <sodium.h>

#include <array>
#include <cstdlib>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)

extern "C" int __wrap_crypto_scalarmult_base(unsigned char* public_key, const unsigned char* secret_key) {
  constexpr std::array<unsigned char, crypto_scalarmult_BYTES> base_point{9};
  return crypto_scalarmult(public_key, secret_key, base_point.data());
}

/// This is what holds the table. Nothing calls it any more.
extern "C" void __wrap_ge25519_scalarmult_base(void* /*point*/, const unsigned char* /*scalar*/) {
  std::abort();
}

// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
