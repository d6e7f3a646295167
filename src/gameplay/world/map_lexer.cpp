#include "gameplay/world/map_lexer.hpp"

#include <algorithm>
#include <utility>

namespace tb::world {
namespace {

/// Control characters count, since old editors end a file with a zero or with Ctrl-Z.
bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' '; }
bool is_bracket(char c) { return c == '(' || c == ')' || c == '{' || c == '}' || c == '[' || c == ']'; }
bool is_line_end(char c) { return c == '\n' || c == '\r'; }

template <class Predicate>
std::size_t size_before(std::string_view text, Predicate ends) {
  return static_cast<std::size_t>(std::find_if(text.begin(), text.end(), ends) - text.begin());
}

int line_ends_in(std::string_view text) {
  return static_cast<int>(std::max(std::ranges::count(text, '\n'), std::ranges::count(text, '\r')));
}

}  // namespace

MapLexer::MapLexer(std::string_view text) : rest_(text) {
  if (rest_.starts_with("\xEF\xBB\xBF")) take(3);
}

std::string_view MapLexer::next() {
  skip_blanks();
  if (rest_.empty()) return {};
  if (rest_[0] == '"') return take_string();
  if (is_bracket(rest_[0])) return take(1);
  const std::size_t size = size_before(rest_, [](char c) { return is_blank(c) || is_bracket(c); });
  return take(std::min(size, rest_.substr(0, size).find("//")));
}

std::string_view MapLexer::next_name() {
  skip_blanks();
  return rest_.starts_with('"') ? take_string() : take(size_before(rest_, is_blank));
}

void MapLexer::skip_line() { take(size_before(rest_, is_line_end)); }

void MapLexer::skip_blanks() {
  int line = line_ + std::exchange(lines_in_token_, 0);
  while (!rest_.empty()) {
    if (is_blank(rest_[0])) {
      if (is_line_end(rest_[0]) && !rest_.starts_with("\r\n")) ++line;
      take(1);
    } else if (rest_[0] == ';' || rest_.starts_with("//")) {
      skip_line();
    } else if (rest_.starts_with("/*")) {
      line += line_ends_in(take(std::min(rest_.find("*/", 2), rest_.size() - 2) + 2));
    } else {
      line_ = line;
      return;
    }
  }
}

std::string_view MapLexer::take(std::size_t size) {
  const std::string_view taken = rest_.substr(0, size);
  rest_.remove_prefix(taken.size());
  return taken;
}

std::string_view MapLexer::take_string() {
  std::size_t last_escaped = 0;
  std::size_t i = 1;
  for (; i < rest_.size() && !is_line_end(rest_[i]); ++i) {
    if (rest_[i] != '"') continue;
    if (rest_[i - 1] != '\\') return take(i + 1);
    last_escaped = i;
  }
  // With no other quote to close the string, the backslash ended a Windows path and escaped nothing.
  if (last_escaped > 0) return take(last_escaped + 1);
  // A message may run over several lines. A quote that opens the next key, or a brace, shows that it does
  // not.
  const std::size_t next = rest_.find_first_of("\"{}", i);
  const bool goes_on = next < rest_.size() - 1 && rest_[next] == '"' && is_blank(rest_[next + 1]);
  if (!goes_on) return take(i);
  lines_in_token_ = line_ends_in(rest_.substr(0, next));
  return take(next + 1);
}

}  // namespace tb::world
