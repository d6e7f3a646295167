#pragma once

#include <cctype>
#include <string>

namespace cli {

[[nodiscard]] inline std::string in_lower_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

}  // namespace cli
