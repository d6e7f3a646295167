#include "access/text.hpp"

#include <sodium.h>

#include <algorithm>
#include <array>
#include <bit>

#include "console/text.hpp"

namespace tb::access {
namespace {

constexpr int format_version = 1;
constexpr std::string_view blanks = " \t\r\n";

struct Character {
  char32_t code;
  std::size_t size;
};

std::optional<Character> first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return Character{lead, 1};
  const auto size = static_cast<std::size_t>(std::countl_one(lead));
  if (size < 2 || size > 4 || size > text.size()) return std::nullopt;
  char32_t code = lead & (0x7FU >> size);
  for (const char tail : text.substr(1, size - 1)) {
    if ((tail & 0xC0) != 0x80) return std::nullopt;
    code = code << 6 | static_cast<char32_t>(tail & 0x3F);
  }
  constexpr std::array<char32_t, 5> least_of_size{0, 0, 0x80, 0x800, 0x10000};
  const bool surrogate = code >= 0xD800 && code < 0xE000;
  if (code < least_of_size[size] || code > 0x10FFFF || surrogate) return std::nullopt;
  return Character{code, size};
}

bool is_control(char32_t code) {
  const auto within = [code](char32_t first, char32_t last) { return code >= first && code <= last; };
  return code < ' ' || within(0x7F, 0x9F) || within(0x2028, 0x202E) || within(0x2066, 0x2069);
}

}  // namespace

std::string plain_text(std::string_view text, std::size_t max_size, std::string_view barred) {
  std::string plain;
  while (!text.empty()) {
    const std::optional<Character> next = first_character(text);
    const std::string_view bytes = next ? text.substr(0, next->size) : "?";
    text.remove_prefix(bytes.size());
    if ((next && is_control(next->code)) || barred.find(bytes) != std::string_view::npos) continue;
    if (plain.size() + bytes.size() > max_size) break;
    plain += bytes;
  }
  return plain;
}

std::string_view take_until(std::string_view& text, char separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(text.size(), taken.size() + 1));
  return taken;
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(blanks)));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  for (text = trimmed(text); !text.empty(); text = trimmed(text.substr(words.back().size()))) {
    words.push_back(text.substr(0, text.find_first_of(blanks)));
  }
  return words;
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

std::string heading(std::string_view kind) {
  return "tickback " + std::string(kind) + ' ' + std::to_string(format_version);
}

Result<> check_heading(std::string_view line, std::string_view kind) {
  const std::vector<std::string_view> words = words_of(line);
  const int version = words.size() == 3 && words[0] == "tickback" ? to_int(words[2]).value_or(0) : 0;
  // The line is never echoed: in a damaged key file it could be the secret.
  if (version < 1) return fail("the file must start with \"" + heading(kind) + '"');
  if (words[1] != kind) {
    return fail("the file is of the kind " + console::echo(words[1]) + ", not " + console::echo(kind));
  }
  if (version > format_version) {
    return fail("the file is in format " + std::to_string(version) +
                ", from a newer Tickback; this one reads " + std::to_string(format_version));
  }
  return {};
}

}  // namespace tb::access
