#pragma once

#include <tickback/map.hpp>

#include "tools/gltf/document.hpp"

namespace tb::gltf {

inline constexpr double units_per_metre = 32;
/// In units: from a spawn's node, which stands on the floor, up to the player's origin.
inline constexpr float spawn_height = 25;

/// The names of nodes and materials that make a mesh something other than solid.
inline constexpr std::array<std::pair<std::string_view, Material>, 5> material_names{
    {{"sky", Material::sky},
     {"clip", Material::clip},
     {"water", Material::water},
     {"slime", Material::slime},
     {"lava", Material::lava}}};

/// Reads the document's default scene into a Map, all but its `world`. Warnings lack the file's name.
[[nodiscard]] Map read_scene(Document& document);

/// The inverse. `warnings` are stored for `read_scene` to give again.
[[nodiscard]] std::string write_glb(const Map& map, std::span<const std::string> warnings);

}  // namespace tb::gltf
