#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace tb::console {

/// Writes control characters as \xNN, and puts a backslash before backslashes and double quotes, so that the
/// text can neither start a new line in a log nor steer a terminal.
[[nodiscard]] std::string escape(std::string_view text);

/// Escaped, in double quotes, and cut short if it is long: how a message echoes what a user typed.
[[nodiscard]] std::string echo(std::string_view text);

/// How many characters must be added, dropped or replaced to make one text the other, letter case aside.
[[nodiscard]] std::size_t edit_distance(std::string_view a, std::string_view b);

}  // namespace tb::console
