#pragma once

#include <vector>

#include "tools/gltf/document.hpp"

namespace tb::gltf {

/// The codes of glTF's "componentType".
enum class Component : std::uint16_t { int8 = 5120, uint8, int16, uint16, uint32 = 5125, float32 };

/// Returns the numbers of an item of "accessors", whose elements must each have `width` of them: 1 or 3.
/// Throws BadFile if there are more than `most` elements.
[[nodiscard]] std::vector<double> read_accessor(Document& document, const Json& reference, std::size_t width,
                                                std::size_t most);

}  // namespace tb::gltf
