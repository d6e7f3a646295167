#pragma once

#include <string>
#include <string_view>
#include <tickback/export.hpp>
#include <tickback/map.hpp>
#include <tickback/result.hpp>

// Levels in glTF. A metre becomes 32 units, and up becomes z. docs/maps.md says what names of nodes mean.

namespace tb {

/// Reads a `.gltf` or `.glb` file, and any buffers that it names in its own folder or below.
[[nodiscard]] TB_API Result<Map> load_gltf(const std::string& path);

/// Reads such a file as far as play needs it, and returns that as one `.glb` with no textures. It is what a
/// server sends its clients.
[[nodiscard]] TB_API Result<std::string> extract_gltf_level(const std::string& path);

/// Reads the bytes of a file that refers to no other. They need not be trusted. `file_name` only goes into
/// messages.
[[nodiscard]] TB_API Result<Map> parse_gltf(std::string_view bytes, std::string_view file_name);

[[nodiscard]] inline bool is_glb(std::string_view bytes) { return bytes.starts_with("glTF"); }

/// Writes a map's meshes, still brushes, spawns and point entities as a `.glb`. Movers and triggers are left
/// out.
[[nodiscard]] TB_API std::string to_glb(const Map& map);

}  // namespace tb
