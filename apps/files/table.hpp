#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <tickback/result.hpp>
#include <vector>

namespace tb::files {

/// A column that a table must have, and the values that it may hold.
struct Column {
  enum class Kind {
    real,
    whole,
    flag,  ///< 0 or 1, which may be written false and true, or no and yes.
  };

  std::string_view name;  ///< Matches in any letter case, and with or without its underscores.
  Kind kind = Kind::real;
  double min = -1e9, max = 1e9;
};

struct Row {
  int line = 0;
  std::vector<double> values;  ///< In the order that the columns were asked for.
};

/// Reads the wanted columns of a CSV file, given as `read_text` returns it. The header is the first row that
/// names them all. docs/limits.md lists the accepted forms; whatever has two readings is refused.
[[nodiscard]] Result<std::vector<Row>> parse_table(std::string_view text, std::string_view file_name,
                                                   std::span<const Column> columns);

}  // namespace tb::files
