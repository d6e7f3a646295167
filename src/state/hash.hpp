#pragma once

#include <sodium/crypto_shorthash.h>

#include <array>
#include <cstdint>
#include <cstring>
#include <span>

namespace tb {

/// Folds `data` into a running fingerprint. It tells accidents apart, and is no defence against an attacker.
[[nodiscard]] inline std::uint64_t fold(std::uint64_t hash, std::span<const std::byte> data) {
  std::array<unsigned char, crypto_shorthash_KEYBYTES> key{};
  std::memcpy(key.data(), &hash, sizeof hash);
  crypto_shorthash(reinterpret_cast<unsigned char*>(&hash),
                   reinterpret_cast<const unsigned char*>(data.data()), data.size(), key.data());
  return hash;
}

}  // namespace tb
