#include <map>
#include <tickback/map.hpp>

namespace tb {

std::vector<Mesh> meshes_of(const Map& map) {
  std::map<Material, Mesh> by_material;
  const auto add = [&](const Brush& brush, const Brush::Face& face) {
    Mesh& mesh = by_material.try_emplace(brush.material, Mesh{.material = brush.material}).first->second;
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    mesh.vertices.insert(mesh.vertices.end(), face.corners.begin(), face.corners.end());
    for (std::uint32_t i = 2; i < face.corners.size(); ++i)
      mesh.indices.insert(mesh.indices.end(), {first, first + i - 1, first + i});
  };
  for (const MapEntity& entity : map.entities) {
    if (!entity.is_part_of_world()) continue;
    for (const Brush& brush : entity.brushes) {
      if (brush.material == Material::ladder) continue;
      for (const Brush::Face& face : brush.faces) add(brush, face);
    }
  }
  std::vector<Mesh> meshes = map.meshes;
  for (auto& [material, mesh] : by_material) meshes.push_back(std::move(mesh));
  return meshes;
}

}  // namespace tb
