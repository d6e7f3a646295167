#include "console/text.hpp"

#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

namespace tb::console {
namespace {

constexpr std::size_t max_echo_size = 64;

unsigned char byte_at(std::string_view text, std::size_t index) {
  return index < text.size() ? static_cast<unsigned char>(text[index]) : 0;
}

/// The length in bytes of the control character that starts `text`, or 0. U+0080 to U+009F take two.
std::size_t control_size(std::string_view text) {
  const unsigned char first = byte_at(text, 0);
  if (first < 0x20 || first == 0x7F) return 1;
  return first == 0xC2 && (byte_at(text, 1) & 0xE0) == 0x80 ? 2 : 0;
}

void append_hex(std::string& out, unsigned char byte) {
  constexpr std::string_view digits = "0123456789abcdef";
  out += {'\\', 'x', digits[byte / 16U], digits[byte % 16U]};
}

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

}  // namespace

std::string escape(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const std::size_t control = control_size(text);
    for (std::size_t i = 0; i < control; ++i) append_hex(out, byte_at(text, i));
    if (control == 0) {
      if (text.front() == '\\' || text.front() == '"') out += '\\';
      out += text.front();
    }
    text.remove_prefix(std::max<std::size_t>(control, 1));
  }
  return out;
}

std::string echo(std::string_view text) {
  std::size_t size = std::min(text.size(), max_echo_size);
  while (size > 0 && (byte_at(text, size) & 0xC0) == 0x80) --size;  // not inside a UTF-8 character
  return '"' + escape(text.substr(0, size)) + (size < text.size() ? "\"..." : "\"");
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (lower(letter) == lower(b[i - 1]) ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace tb::console
