#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace tb::gltf {

/// Returns the bytes that a URI holds, or those of the file that it names within `folder`. Throws BadFile.
[[nodiscard]] std::string read_uri(std::string_view uri, const std::optional<std::filesystem::path>& folder,
                                   std::size_t size_limit);

}  // namespace tb::gltf
