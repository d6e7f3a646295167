#include "hosting/console/text.hpp"

#include <algorithm>
#include <cwchar>
#include <locale>
#include <numeric>
#include <utility>
#include <vector>

#include "base/ascii.hpp"

namespace tb::console {
namespace {

constexpr std::size_t max_quoted_size = 64;

unsigned char byte_at(std::string_view text, std::size_t index) {
  return index < text.size() ? static_cast<unsigned char>(text[index]) : 0;
}

/// Those that a terminal obeys, and those that end a line or turn its direction round.
bool is_control(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
         (code >= 0x2066 && code <= 0x2069);
}

struct Character {
  char32_t code = 0;
  std::size_t size = 0;  ///< In bytes; 0 if it is not UTF-8.
};

Character first_of(std::string_view text) {
  if (const unsigned char first = byte_at(text, 0); first < 0x80) return {first, 1};
  const auto& utf8 = std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  const std::string_view longest = text.substr(0, 4);
  const std::u8string bytes(longest.begin(), longest.end());
  std::mbstate_t state{};
  char32_t code = 0;
  const char8_t* read_to = nullptr;
  char32_t* written_to = nullptr;
  utf8.in(state, bytes.data(), bytes.data() + bytes.size(), read_to, &code, &code + 1, written_to);
  // Some standard libraries let surrogates through.
  if (written_to == &code || (code >= 0xD800 && code < 0xE000)) return {};
  return {code, static_cast<std::size_t>(read_to - bytes.data())};
}

/// The length in bytes of the character that starts `text`, or 0 if it is a control or is not UTF-8.
std::size_t printable_size(std::string_view text) {
  const Character first = first_of(text);
  return is_control(first.code) ? 0 : first.size;
}

void append_hex(std::string& out, unsigned char byte) {
  constexpr std::string_view digits = "0123456789abcdef";
  out += {'\\', 'x', digits[byte / 16U], digits[byte % 16U]};
}

}  // namespace

std::string escape_controls(std::string_view text, std::string_view kept) {
  std::string out;
  while (!text.empty()) {
    const std::size_t size = kept.find(text.front()) != std::string_view::npos ? 1 : printable_size(text);
    if (size == 0) append_hex(out, byte_at(text, 0));
    out += text.substr(0, size);
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return out;
}

std::string escape(std::string_view text) {
  std::string marked;
  for (const char c : text) {
    if (c == '\\' || c == '"') marked += '\\';
    marked += c;
  }
  return escape_controls(marked);
}

std::string quote_name(std::string_view text) {
  const std::size_t value = text.find_first_of("=: \t\"'", 1);
  return value == std::string_view::npos ? quote_input(text) : quote_input(text.substr(0, value + 1)) + "...";
}

std::string quote_input(std::string_view text) {
  std::size_t size = std::min(text.size(), max_quoted_size);
  while (size > 0 && (byte_at(text, size) & 0xC0) == 0x80) --size;  // not inside a UTF-8 character
  return '"' + escape(text.substr(0, size)) + (size < text.size() ? "\"..." : "\"");
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    const std::size_t size = first_of(text).size;
    if (size == 0) return false;
    text.remove_prefix(size);
  }
  return true;
}

std::string from_latin1(std::string_view text) {
  std::string utf8;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const unsigned char byte = byte_at(text, i);
    if (byte < 0x80) {
      utf8 += text[i];
    } else if (byte < 0xA0) {
      utf8 += "\xEF\xBF\xBD";
    } else {
      utf8 += {static_cast<char>(0xC0 + byte / 64), static_cast<char>(0x80 + byte % 64)};
    }
  }
  return utf8;
}

std::string without_underscores(std::string_view name) {
  std::string bare(name);
  std::erase(bare, '_');
  return bare;
}

std::string plain_text(std::string_view text, std::size_t max_size, std::string_view barred) {
  std::string plain;
  while (!text.empty()) {
    const auto [code, size] = first_of(text);
    const std::string_view bytes = size > 0 ? text.substr(0, size) : "?";
    text.remove_prefix(bytes.size());
    if ((size > 0 && is_control(code)) || barred.find(bytes) != std::string_view::npos) continue;
    if (plain.size() + bytes.size() > max_size) break;
    plain += bytes;
  }
  return plain;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  const std::string x = lower_case(a);
  const std::string y = lower_case(b);
  std::vector<std::size_t> row(y.size() + 1);
  std::iota(row.begin(), row.end(), std::size_t{0});
  std::vector<std::size_t> last = row;
  std::vector<std::size_t> before_last = row;
  for (std::size_t i = 1; i <= x.size(); ++i) {
    before_last.swap(last);
    last.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= y.size(); ++j) {
      row[j] = std::min({last[j - 1] + (x[i - 1] == y[j - 1] ? 0 : 1), last[j] + 1, row[j - 1] + 1});
      if (i > 1 && j > 1 && x[i - 1] == y[j - 2] && x[i - 2] == y[j - 1])
        row[j] = std::min(row[j], before_last[j - 2] + 1);
    }
  }
  return row.back();
}

bool is_misspelling(std::string_view typed, std::string_view known) {
  // A short last word, such as the unit of timeout_s, is easily left out.
  if (2 * typed.size() > known.size() && known.starts_with(lower_case(typed) + '_')) return true;
  constexpr std::size_t letters_for_each_slip = 4;
  constexpr std::size_t most_slips = 3;
  const std::size_t slips =
      std::min(std::min(typed.size(), known.size()) / letters_for_each_slip, most_slips);
  return typed.size() <= known.size() + slips && edit_distance(typed, known) <= slips;
}

}  // namespace tb::console
