#pragma once

#include <array>
#include <cstring>
#include <tickback/datagram.hpp>
#include <utility>

// STUN and SCTP each have a CRC-32 of their own, and OpenSSL has neither.

namespace tb::webrtc {

/// `Polynomial` has its bits reversed. It takes eight bytes at a time, with a table for each.
template <std::uint32_t Polynomial>
[[nodiscard]] std::uint32_t crc32(Bytes bytes) {
  static constexpr auto tables = [] {
    std::array<std::array<std::uint32_t, 256>, 8> made{};
    for (std::uint32_t byte = 0; byte < 256; ++byte) {
      std::uint32_t crc = byte;
      for (auto& table : made) {
        for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1) * Polynomial;
        table[byte] = crc;
      }
    }
    return made;
  }();

  std::uint32_t crc = UINT32_MAX;
  for (std::uint64_t word = 0; bytes.size() >= sizeof word; bytes = bytes.subspan(sizeof word)) {
    std::memcpy(&word, bytes.data(), sizeof word);
    word ^= std::exchange(crc, 0);
    for (std::size_t i = 0; i < sizeof word; ++i) crc ^= tables[7 - i][word >> (8 * i) & 255];
  }
  for (const std::uint8_t byte : bytes) crc = crc >> 8 ^ tables[0][(crc ^ byte) & 255];
  return ~crc;
}

inline constexpr std::uint32_t ethernet_polynomial = 0xEDB88320, castagnoli_polynomial = 0x82F63B78;

}  // namespace tb::webrtc
