// The linker's --wrap sends some of libsodium's calls here.

#include <sodium.h>

#include <array>
#include <cstdlib>

#include "imports.hpp"

namespace javascript {

FROM_JAVASCRIPT(fillRandom) void fill_random(void* bytes, size_t size);

}  // namespace javascript

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)

/// libsodium would get its randomness through Emscripten's JavaScript, which these modules do without.
extern "C" void __wrap_randombytes_buf(void* bytes, size_t size) { javascript::fill_random(bytes, size); }
extern "C" void __wrap_randombytes_stir() {}

/// libsodium makes a public key with a table that would be a tenth of a page's download. This makes it as RFC
/// 7748 defines it: as an exchange with the base point.
extern "C" int __wrap_crypto_scalarmult_base(unsigned char* public_key, const unsigned char* secret_key) {
  constexpr std::array<unsigned char, crypto_scalarmult_BYTES> base_point{9};
  return crypto_scalarmult(public_key, secret_key, base_point.data());
}

/// This is what holds the table. Nothing calls it any more.
extern "C" void __wrap_ge25519_scalarmult_base(void* /*point*/, const unsigned char* /*scalar*/) {
  std::abort();
}

// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
