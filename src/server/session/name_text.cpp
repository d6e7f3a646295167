#include "server/session/name_text.hpp"

#include <algorithm>
#include <bit>

#include "server/session/unicode_tables.hpp"

namespace tb {
namespace {

constexpr char32_t zero_width_joiner = 0x200D;

/// Removes the first character and returns it. A byte that is not UTF-8 is read as a space.
char32_t take_character(std::string_view& text) {
  constexpr std::array<char32_t, 5> least_code{0, 0, 0x80, 0x800, 0x10000};
  const auto lead = static_cast<unsigned char>(text.front());
  const auto size = static_cast<std::size_t>(std::countl_one(lead));
  text.remove_prefix(1);
  if (size == 0) return lead;
  if (size == 1 || size > 4 || size - 1 > text.size()) return ' ';
  char32_t code = lead & (0x7FU >> size);
  for (const char byte : text.substr(0, size - 1)) {
    if ((byte & 0xC0) != 0x80) return ' ';
    code = code << 6 | static_cast<char32_t>(byte & 0x3F);
  }
  if (code < least_code[size] || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000)) return ' ';
  text.remove_prefix(size - 1);
  return code;
}

/// Null if no row of the table spans the character.
template <class Row, std::size_t Size>
const Row* row_spanning(char32_t code, const std::array<Row, Size>& table) {
  const auto row = std::ranges::lower_bound(table, code, {}, &Row::last);
  return row != table.end() && row->first <= code ? &*row : nullptr;
}

bool is_combining_mark(char32_t code) { return row_spanning(code, unicode::marks) != nullptr; }

bool is_unseen(char32_t code) {
  return code == '\\' || code == '"' || code == ';' || row_spanning(code, unicode::invisible) != nullptr;
}

char32_t fold_case(char32_t code) {
  const unicode::CaseRun* run = row_spanning(code, unicode::case_runs);
  if (run == nullptr || (code - run->first) % run->step != 0) return code;
  return static_cast<char32_t>(static_cast<std::int32_t>(code) + run->offset);
}

bool is_regional_indicator(char32_t code) { return code >= 0x1F1E6 && code <= 0x1F1FF; }

bool extends_character(char32_t code) {
  const bool is_skin_tone = code >= 0x1F3FB && code <= 0x1F3FF;
  const bool is_tag = code >= 0xE0020 && code <= 0xE007F;
  return code == zero_width_joiner || is_skin_tone || is_tag || is_combining_mark(code);
}

}  // namespace

std::optional<std::uint64_t> visible_hash(std::string_view name) {
  // FNV-1a, by character.
  constexpr std::uint64_t basis = 0xCBF29CE484222325, prime = 0x100000001B3;
  std::optional<std::uint64_t> hash;
  while (!name.empty()) {
    const char32_t code = take_character(name);
    // A mark shows only if there is something before it to draw it on.
    if (is_unseen(code) || (!hash && is_combining_mark(code))) continue;
    hash = (hash.value_or(basis) ^ fold_case(code)) * prime;
  }
  return hash;
}

std::string_view shorten_name(std::string_view name, std::size_t size) {
  if (name.size() <= size) return name;
  std::size_t end = 0;
  char32_t previous = 0;
  bool is_in_flag = false;
  for (std::string_view rest = name; name.size() - rest.size() <= size;) {
    const std::size_t start = name.size() - rest.size();
    const char32_t code = take_character(rest);
    const bool ends_flag = is_in_flag && is_regional_indicator(code);
    if (!ends_flag && previous != zero_width_joiner && !extends_character(code)) end = start;
    is_in_flag = !ends_flag && is_regional_indicator(code);
    previous = code;
  }
  return name.substr(0, end);
}

}  // namespace tb
