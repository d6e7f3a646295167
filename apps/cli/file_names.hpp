#pragma once

#include <cctype>
#include <filesystem>
#include <string>

namespace cli {

[[nodiscard]] inline std::string in_lower_case(std::string text) {
  for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return text;
}

[[nodiscard]] inline std::string extension_of(const std::string& path) {
  return in_lower_case(std::filesystem::path(path).extension());
}

[[nodiscard]] inline bool is_named_as_a_map(const std::string& path) {
  const std::string extension = extension_of(path);
  return extension == ".map" || extension == ".wad";
}

}  // namespace cli
