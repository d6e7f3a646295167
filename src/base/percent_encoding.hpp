#pragma once

#include <charconv>
#include <string>
#include <string_view>

namespace tb {

/// Turns `my%20level.bin` into `my level.bin`.
[[nodiscard]] inline std::string percent_decoded(std::string_view uri) {
  std::string name;
  for (std::size_t i = 0; i < uri.size(); ++i) {
    const std::string_view digits = uri.substr(i + 1, 2);
    unsigned char byte = 0;
    const bool is_escape =
        uri[i] == '%' &&
        std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16).ptr - digits.data() == 2;
    name += is_escape ? static_cast<char>(byte) : uri[i];
    i += is_escape ? 2 : 0;
  }
  return name;
}

}  // namespace tb
