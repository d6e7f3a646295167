#pragma once

#include <cstdlib>
#include <string>
#include <tickback/files.hpp>

namespace cli {

/// What `--password` and `--password-file` were given.
struct PasswordFlags {
  std::string text, file;

  /// Without either flag it is the environment's `variable`, and without that it is empty.
  [[nodiscard]] tb::Result<std::string> read(const char* variable) const {
    if (!text.empty()) return text;
    if (file.empty()) {
      const char* value = std::getenv(variable);
      return value != nullptr ? value : "";
    }
    return tb::files::read_text(file, 4096).and_then([&](std::string&& lines) -> tb::Result<std::string> {
      const std::string first = lines.substr(0, lines.find('\n'));
      if (first.empty()) return tb::files::fail_at(file, 1, "this line should be the password");
      return first;
    });
  }
};

}  // namespace cli
