#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/ascii.hpp"

namespace tb::console {

/// Writes control characters and broken UTF-8 as \xNN, and puts a backslash before backslashes and double
/// quotes, so that the text can neither start a new line in a log nor steer a terminal.
[[nodiscard]] std::string escape(std::string_view text);

/// The same, but it leaves backslashes, quotes and any of the control characters in `kept` as they are.
[[nodiscard]] std::string escape_controls(std::string_view text, std::string_view kept = {});

/// Escaped, in double quotes, and cut short if it is long: how a message echoes what a user typed.
[[nodiscard]] std::string quote_input(std::string_view text);

/// The same for what should have been a name, less what looks like a value after it, which may be secret.
[[nodiscard]] std::string quote_name(std::string_view text);

/// Valid UTF-8 of at most `max_size` bytes, without `barred` or any character that breaks a line, steers a
/// terminal or turns the direction of writing. A byte that is not UTF-8 becomes a question mark.
[[nodiscard]] std::string plain_text(std::string_view text, std::size_t max_size,
                                     std::string_view barred = {});

[[nodiscard]] bool is_utf8(std::string_view text);

/// As UTF-8. The codes from 0x80 to 0x9F, which differ from one code page to the next, become U+FFFD.
[[nodiscard]] std::string from_latin1(std::string_view text);

[[nodiscard]] std::string without_underscores(std::string_view name);

/// Whether a value stands for no password. Quake's and GoldSrc's configs write "none".
[[nodiscard]] inline bool is_blank_password(std::string_view value) {
  return value.empty() || lower_case(value) == "none";
}

/// How many characters must be added, dropped, replaced or swapped with a neighbour to make one text the
/// other, letter case aside.
[[nodiscard]] std::size_t edit_distance(std::string_view a, std::string_view b);

/// Whether `typed` is more likely a slip for `known` than a name of its own. The shorter the names, the more
/// alike they must be.
[[nodiscard]] bool is_misspelling(std::string_view typed, std::string_view known);

}  // namespace tb::console
