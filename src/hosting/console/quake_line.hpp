#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tickback/result.hpp>
#include <vector>

// A line of a config, as Quake and its descendants read it.

namespace tb::console {

using Words = std::vector<std::string>;

/// `set`, or a form that also archives or publishes the value, such as `seta` or `sets`.
[[nodiscard]] bool is_set_form(std::string_view word);

/// The name of the command or setting that the words are about, and then its arguments.
[[nodiscard]] std::span<const std::string> without_set(std::span<const std::string> words);

/// Where a line is with respect to `/* */`.
struct BlockComment {
  bool is_open = false;
  bool can_close = false;  ///< Whether a later line has `*/`. If none has, a comment ends with its line.
};

struct QuakeLine {
  std::vector<Words> commands;  ///< None is empty.
  bool has_block_comment = false;
  bool ends_in_comment = false;
  bool has_flag = false;             ///< Quake 2's `s` or `u` followed a value, and was dropped.
  bool first_ends_in_quote = false;  ///< Of the first command, less its flag.
  /// What is wrong with its quotes. Quake would run the commands all the same.
  std::optional<Error> flaw = std::nullopt;
};

/// Outside quotes, `;` parts commands, and a comment may touch the word before it. Backslashes are escapes
/// unless that leaves the quotes unmatched, as in "C:\maps\".
[[nodiscard]] QuakeLine read_quake_line(std::string_view line, BlockComment comment = {});

}  // namespace tb::console
