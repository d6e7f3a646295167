#pragma once

#include <filesystem>
#include <string>

#include "files/text.hpp"

namespace cli {

[[nodiscard]] inline std::string extension_of(const std::string& path) {
  return tb::files::lower_case(std::filesystem::path(path).extension().string());
}

[[nodiscard]] inline bool is_named_as_a_map(const std::string& path) {
  const std::string extension = extension_of(path);
  return extension == ".map" || extension == ".wad" || extension == ".glb" || extension == ".gltf";
}

}  // namespace cli
