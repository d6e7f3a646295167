#pragma once

#include <optional>
#include <string_view>

namespace tb::files {

/// A number as a person or a spreadsheet wrote it.
struct Number {
  double value = 0;             ///< With `mark` taken as the decimal mark.
  char mark = 0;                ///< '.' or ',', or 0 if it has neither.
  bool may_be_grouped = false;  ///< The mark could as well separate thousands, as in 1,250.
};

/// Nothing unless the whole cell is one finite number with at most one mark.
[[nodiscard]] std::optional<Number> parse_number(std::string_view cell);

}  // namespace tb::files
