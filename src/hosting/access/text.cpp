#include "hosting/access/text.hpp"

#include <sodium.h>

#include <algorithm>
#include <tickback/udp.hpp>

#include "base/ascii.hpp"

namespace tb::access {
namespace {

constexpr std::string_view blanks = " \t\r\n";

}  // namespace

std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), taken.size() + 1));
  return taken;
}

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  for (text = trimmed(text); !text.empty(); text = trimmed(text.substr(words.back().size()))) {
    words.push_back(text.substr(0, text.find_first_of(blanks)));
  }
  return words;
}

std::string host_text(const Address& address) {
  const std::string text = to_string(address);
  return text.starts_with('[') ? text.substr(1, text.rfind(']') - 1) : text.substr(0, text.rfind(':'));
}

std::string to_hex(Bytes bytes) {
  std::string hex(bytes.size() * 2 + 1, '\0');
  sodium_bin2hex(hex.data(), hex.size(), bytes.data(), bytes.size());
  hex.pop_back();
  return hex;
}

bool from_hex(std::string_view hex, std::span<std::uint8_t> out) {
  return !out.empty() && hex.size() == out.size() * 2 &&
         sodium_hex2bin(out.data(), out.size(), hex.data(), hex.size(), nullptr, nullptr, nullptr) == 0;
}

}  // namespace tb::access
