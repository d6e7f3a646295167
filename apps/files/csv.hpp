#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace tb::files {

/// One row of a CSV file. Its cells point into the text, without their quotes or the blanks around them.
struct Record {
  int line = 0;  ///< Where it starts; a cell in quotes may hold more lines.
  std::vector<std::string_view> cells;
  const char* fault = nullptr;  ///< Why it cannot be cut into cells, if it cannot.
};

/// Cuts text whose lines end in LF into records.
class CsvReader {
 public:
  static constexpr std::size_t max_cells = 1024;

  CsvReader(std::string_view text, char separator, int first_line)
      : rest_(text), separator_(separator), line_(first_line) {}

  /// Reads the next record that is neither blank nor a `#` comment. Returns false at the end of the text.
  bool next(Record& record);

 private:
  void read_cells(Record& record);
  std::string_view take_bare_cell();
  std::string_view take_quoted_cell(Record& record);
  void skip_spaces();

  std::string_view rest_;
  char separator_;
  int line_;
};

}  // namespace tb::files
