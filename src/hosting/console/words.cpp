#include "hosting/console/words.hpp"

#include <algorithm>
#include <charconv>
#include <tickback/console.hpp>

#include "hosting/console/text.hpp"

namespace tb {
namespace console {
namespace {

constexpr std::string_view blanks = " \t";

bool ends_word(std::string_view rest) {
  return rest.empty() || blanks.find(rest.front()) != std::string_view::npos;
}

Result<std::string> take_word(std::string_view& rest) {
  std::string word;
  if (!rest.starts_with('"')) {
    word = rest.substr(0, rest.find_first_of(blanks));
    rest.remove_prefix(word.size());
    return word;
  }
  for (rest.remove_prefix(1); !rest.starts_with('"');) {
    if (rest.empty()) return fail(std::string(unclosed_quote));
    word += take_quoted(rest);
  }
  rest.remove_prefix(1);
  if (!ends_word(rest) && !rest.starts_with("//")) return fail(std::string(text_after_quote));
  return word;
}

}  // namespace

bool starts_comment(std::string_view rest, bool is_first) {
  return rest.starts_with("//") || (rest.starts_with('#') && (is_first || ends_word(rest.substr(1))));
}

char take_quoted(std::string_view& rest) {
  char c = rest.front();
  std::size_t size = 1;
  if (rest.starts_with("\\\"") || rest.starts_with("\\\\") || rest.starts_with("\\n")) {
    c = rest[1] == 'n' ? '\n' : rest[1];
    size = 2;
  } else if (unsigned char byte = 0;
             rest.starts_with("\\x") && rest.size() >= 4 &&
             std::from_chars(rest.data() + 2, rest.data() + 4, byte, 16).ptr == rest.data() + 4 &&
             byte != 0) {
    c = static_cast<char>(byte);
    size = 4;
  }
  rest.remove_prefix(size);
  return c;
}

Result<std::vector<std::string>> split_words(std::string_view line) {
  line = line.substr(0, line.find_last_not_of(" \t\r\n") + 1);
  if (line.find_first_of(std::string_view("\r\n\0", 3)) != std::string_view::npos)
    return fail("a command is one line, with no zero byte");
  std::vector<std::string> words;
  while (true) {
    line.remove_prefix(std::min(line.size(), line.find_first_not_of(blanks)));
    if (line.empty() || starts_comment(line, words.empty())) return words;
    Result<std::string> word = take_word(line);
    if (!word) return fail(word.error());
    words.push_back(std::move(*word));
  }
}

std::string as_word(std::string_view text) {
  const bool plain = !text.empty() && text.find_first_of(" =") == std::string_view::npos &&
                     !starts_comment(text, true) && escape(text) == text;
  return plain ? std::string(text) : quote(text);
}

}  // namespace console

std::string quote(std::string_view text) { return '"' + console::escape(text) + '"'; }

std::string printable(std::string_view text) { return console::escape_controls(text); }

std::string LogRecord::text() const {
  std::string line = (level == LogLevel::warning ? "warning: " : "") + console::escape_controls(message);
  for (const auto& [name, value] : fields)
    line.append(" ").append(name).append("=").append(console::as_word(value));
  return line;
}

}  // namespace tb
