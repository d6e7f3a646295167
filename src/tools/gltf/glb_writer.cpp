#include "gameplay/world/bounds.hpp"
#include "tools/gltf/accessor.hpp"
#include "tools/gltf/scene.hpp"

namespace tb::gltf {
namespace {

Vec3 in_metres(Vec3 point) {
  return Vec3{point.x, point.z, -point.y} * static_cast<float>(1 / units_per_metre);
}

Json numbers_of(Vec3 v) { return {v.x, v.y, v.z}; }

template <class T>
void append_bytes(std::string& out, std::span<const T> items) {
  out.append(reinterpret_cast<const char*>(items.data()), items.size_bytes());
}

void append_word(std::string& out, std::size_t value) {
  const std::array word{static_cast<std::uint32_t>(value)};
  append_bytes<std::uint32_t>(out, word);
}

/// One mesh for each material of the brushes that never move.
std::vector<Mesh> meshes_of_brushes(const Map& map) {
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
  std::vector<Mesh> meshes;
  meshes.reserve(by_material.size());
  for (auto& [material, mesh] : by_material) meshes.push_back(std::move(mesh));
  return meshes;
}

class GlbWriter {
 public:
  explicit GlbWriter(std::span<const std::string> warnings) {
    root_["asset"] = {{"version", "2.0"}, {"generator", "Tickback"}};
    for (const std::string& warning : warnings)
      root_["asset"]["extras"]["tickback_warnings"].push_back(warning);
    root_["scene"] = 0;
    root_["scenes"][0] = Json::object();
  }

  void add_mesh(const Mesh& mesh) {
    if (mesh.indices.empty()) return;
    std::vector<Vec3> places;
    places.reserve(mesh.vertices.size());
    Bounds bounds = world::no_bounds;
    for (const Vec3 vertex : mesh.vertices) {
      const Vec3 place = places.emplace_back(in_metres(vertex));
      bounds = world::merged(bounds, {place, place});
    }
    const std::size_t positions = add_accessor<Vec3>(places, Component::float32, "VEC3");
    root_["accessors"][positions].update({{"min", numbers_of(bounds.min)}, {"max", numbers_of(bounds.max)}});
    const Json primitive{{"attributes", {{"POSITION", positions}}},
                         {"indices", add_accessor<std::uint32_t>(mesh.indices, Component::uint32, "SCALAR")}};
    const auto named =
        std::ranges::find(material_names, mesh.material, &std::pair<std::string_view, Material>::second);
    add_node({{"name", named != material_names.end() ? named->first : "solid"},
              {"mesh", add("meshes", {{"primitives", Json::array({primitive})}})}});
  }

  void add_point(std::string_view name, Vec3 origin, float yaw, std::span<const MapEntity::Key> keys) {
    // A node that is not turned faces along glTF's z, which is a yaw of -90.
    const SinCos half = sin_cos((yaw + 90) / 2);
    Json node{{"name", name},
              {"translation", numbers_of(in_metres(origin))},
              {"rotation", {0, half.sin, 0, half.cos}}};
    for (const MapEntity::Key& key : keys) {
      if (key.name != "classname" && key.name != "origin" && key.name != "angle")
        node["extras"][key.name] = key.value;
    }
    add_node(std::move(node));
  }

  std::string finish() {
    if (!buffer_.empty()) add("buffers", {{"byteLength", buffer_.size()}});
    std::string json = root_.dump(-1, ' ', false, Json::error_handler_t::replace);
    json.resize((json.size() + 3) / 4 * 4, ' ');
    std::string glb = "glTF";
    append_word(glb, 2);
    append_word(glb, 20 + json.size() + (buffer_.empty() ? 0 : 8 + buffer_.size()));
    append_word(glb, json.size());
    glb.append("JSON").append(json);
    if (buffer_.empty()) return glb;
    append_word(glb, buffer_.size());
    glb.append("BIN\0", 4).append(buffer_);
    return glb;
  }

 private:
  /// Returns the item's number in that list.
  std::size_t add(const char* list, Json item) {
    root_[list].push_back(std::move(item));
    return root_[list].size() - 1;
  }

  void add_node(Json node) {
    const std::size_t number = add("nodes", std::move(node));
    root_["scenes"][0]["nodes"].push_back(number);
  }

  template <class T>
  std::size_t add_accessor(std::span<const T> items, Component component, const char* type) {
    const std::size_t view = add(
        "bufferViews", {{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", items.size_bytes()}});
    append_bytes(buffer_, items);
    return add("accessors",
               {{"bufferView", view}, {"componentType", component}, {"count", items.size()}, {"type", type}});
  }

  Json root_;
  std::string buffer_;
};

}  // namespace

std::string write_glb(const Map& map, std::span<const std::string> warnings) {
  GlbWriter writer(warnings);
  for (const Mesh& mesh : map.meshes) writer.add_mesh(mesh);
  for (const Mesh& mesh : meshes_of_brushes(map)) writer.add_mesh(mesh);
  for (const Spawn& spawn : map.spawns)
    writer.add_point("spawn", spawn.origin - Vec3{0, 0, spawn_height}, spawn.yaw, {});
  for (const MapEntity& entity : map.entities) {
    const std::optional<Vec3> origin = entity.vector("origin");
    if (origin && entity.brushes.empty() && !entity.is_left_out &&
        !entity.classname.starts_with("info_player_"))
      writer.add_point(entity.classname, *origin, entity.number("angle").value_or(0), entity.keys);
  }
  return writer.finish();
}

}  // namespace tb::gltf
