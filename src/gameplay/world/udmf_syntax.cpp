#include "gameplay/world/udmf_syntax.hpp"

#include <algorithm>

#include "base/ascii.hpp"
#include "gameplay/world/warnings.hpp"

namespace tb::wad {
namespace {

constexpr std::size_t max_fields = 1024;

class UdmfLexer {
 public:
  explicit UdmfLexer(std::string_view text) : rest_(text) {
    if (rest_.starts_with("\xEF\xBB\xBF")) take(3);
  }

  /// One of `{}=;`, a word, or a string with its quotes. Empty at the end.
  std::string_view next() {
    skip_blanks();
    if (rest_.starts_with('"')) {
      std::size_t end = 1;
      while (end < rest_.size() && rest_[end] != '"') end += rest_[end] == '\\' ? 2U : 1U;
      return take(end + 1);
    }
    std::size_t size = 0;
    while (size < rest_.size() && !ends_word(rest_[size])) ++size;
    return take(std::max<std::size_t>(size, 1));
  }

  [[nodiscard]] int line() const { return line_; }

 private:
  static bool is_space(char c) { return static_cast<unsigned char>(c) <= ' '; }
  static bool ends_word(char c) {
    return is_space(c) || c == '{' || c == '}' || c == '=' || c == ';' || c == '"' || c == '/';
  }

  void skip_blanks() {
    while (!rest_.empty()) {
      if (is_space(rest_[0])) {
        take(1);
      } else if (rest_.starts_with("//")) {
        take(rest_.find_first_of("\r\n"));
      } else if (rest_.starts_with("/*")) {
        take(std::min(rest_.find("*/", 2), rest_.size()) + 2);
      } else {
        return;
      }
    }
  }

  std::string_view take(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    line_ += static_cast<int>(std::ranges::count(taken, '\n'));
    return taken;
  }

  std::string_view rest_;
  int line_ = 1;
};

bool is_udmf_word(std::string_view token) { return !token.empty() && token.find_first_of("{}=;") != 0; }

tl::unexpected<Error> misplaced(const UdmfLexer& lexer, std::string_view token, const std::string& wanted) {
  return fail(world::located("TEXTMAP", lexer.line(),
                             "expected " + wanted + ", but found " +
                                 (token.empty() ? "the end of the lump" : world::quoted(token))));
}

/// Reads what follows `name =`.
Result<> read_value(UdmfLexer& lexer, std::string_view name, UdmfBlock& block) {
  std::string_view value = lexer.next();
  if (!is_udmf_word(value)) return misplaced(lexer, value, "a value");
  if (const std::string_view end = lexer.next(); end != ";")
    return misplaced(lexer, end, "';' after the value");
  if (value.starts_with('"')) value = value.substr(1, value.size() - 2);
  if (block.fields.size() == max_fields)
    return fail(world::located("TEXTMAP", block.line, "the block has more than 1024 fields"));
  block.fields.push_back({lower_case(name), value});
  return {};
}

Result<> read_fields(UdmfLexer& lexer, UdmfBlock& block) {
  for (std::string_view name = lexer.next(); name != "}"; name = lexer.next()) {
    if (!is_udmf_word(name))
      return misplaced(lexer, name,
                       "a field or '}' to close the block of line " + std::to_string(block.line));
    if (const std::string_view sign = lexer.next(); sign != "=") return misplaced(lexer, sign, "'='");
    if (Result<> read = read_value(lexer, name, block); !read) return read;
  }
  return {};
}

}  // namespace

Result<> read_udmf_blocks(std::string_view text, const std::function<Result<>(const UdmfBlock&)>& take) {
  UdmfLexer lexer(text);
  UdmfBlock block;
  for (std::string_view name = lexer.next(); !name.empty(); name = lexer.next()) {
    if (!is_udmf_word(name)) return misplaced(lexer, name, "a name");
    block.line = lexer.line();
    block.fields.clear();
    const std::string_view sign = lexer.next();
    if (sign != "=" && sign != "{") return misplaced(lexer, sign, "'=' or '{'");
    block.kind = sign == "{" ? lower_case(name) : "";
    Result<> read = sign == "{" ? read_fields(lexer, block) : read_value(lexer, name, block);
    if (read) read = take(block);
    if (!read) return read;
  }
  return {};
}

}  // namespace tb::wad
