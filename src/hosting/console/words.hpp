#pragma once

#include <string>
#include <string_view>
#include <tickback/result.hpp>
#include <vector>

namespace tb::console {

constexpr std::string_view unclosed_quote = "a quote is not closed";
constexpr std::string_view text_after_quote =
    "a space must follow a closing quote; within quotes, write \\\" for one";

/// Whether a word that begins `rest` starts a comment. Within a line `#` needs a space after it, so that "we
/// are #1" stays text.
[[nodiscard]] bool starts_comment(std::string_view rest, bool is_first);

/// Takes one character of a quoted word. A backslash that starts no escape stands for itself.
[[nodiscard]] char take_quoted(std::string_view& rest);

/// Splits a line into words, and drops its comment. Within quotes, \", \\, \n and \xNN are escapes. An error
/// never repeats the line, which may hold a secret.
[[nodiscard]] Result<std::vector<std::string>> split_words(std::string_view line);

/// As it is if that reads back as one word, and else in quotes.
[[nodiscard]] std::string as_word(std::string_view text);

}  // namespace tb::console
