#include "tools/gltf/scene.hpp"

#include <set>

#include "base/ascii.hpp"
#include "tools/gltf/accessor.hpp"
#include "tools/gltf/placement.hpp"

namespace tb::gltf {
namespace {

constexpr std::size_t most_corners = 3 * World::max_triangles;
constexpr std::size_t most_spawns = 1024, most_entities = 32'768, most_primitives = 1'000'000,
                      most_warnings = 20;

/// glTF has y up, and is in metres.
constexpr Placement into_the_world{
    {units_per_metre, 0, 0}, {0, 0, units_per_metre}, {0, -units_per_metre, 0}};

/// The codes of a primitive's "mode". Lower ones are points and lines.
constexpr std::size_t separate_triangles = 4, strip = 5, fan = 6;

/// A name in lower case, without what an editor adds to a copy, as in `Spawn.001` or `Water (Instance)`.
std::string name_of(const Json& object) {
  constexpr std::string_view instance = " (instance)";
  if (!object.contains("name")) return {};
  std::string name = lower_case(object["name"].get_ref<const std::string&>().substr(0, longest_name));
  while (name.ends_with(instance)) name.resize(name.size() - instance.size());
  const std::size_t last = name.find_last_not_of("0123456789()._ ");
  const std::size_t suffix = name.find_first_of("._ ", last + 1);
  return name.substr(0, suffix);
}

/// Whether a name is that word, perhaps with a number.
bool is_called(std::string_view name, std::string_view word) {
  return name.starts_with(word) &&
         name.find_first_not_of("0123456789", word.size()) == std::string_view::npos;
}

bool is_spawn(const Json& node) {
  const std::string name = name_of(node);
  return is_called(name, "spawn") || is_called(name, "info_player_deathmatch") ||
         is_called(name, "info_player_start");
}

/// Nothing stands for a mesh that is only to be looked at.
std::optional<Material> material_for(std::string_view name, std::optional<Material> otherwise) {
  if (is_called(name, "nonsolid") || !otherwise) return std::nullopt;
  for (const auto& [word, material] : material_names) {
    if (is_called(name, word)) return material;
  }
  return otherwise;
}

Vec3 within_limits(Vec3d point) {
  if (is_within_limits(point)) return rounded(point);
  throw BadFile("a place in it is not a number, or is over 2,048 metres from the origin");
}

/// The front of a glTF node is along its z axis.
float yaw_of(const Placement& placement) {
  const double size = length(placement.z);
  return size > 0 && std::isfinite(size) ? angles_of(rounded(placement.z / size)).yaw : 0;
}

class SceneReader {
 public:
  explicit SceneReader(Document& document) : document_(document) {}

  Map read() {
    map_.entities.push_back({.classname = "worldspawn"});
    const Json& root = document_.root();
    const Json& scenes = document_.list_in(root, "scenes");
    if (!scenes.empty())
      add_children(root.contains("scene") ? document_.item("scenes", root["scene"]) : scenes.front(), "nodes",
                   {});
    // A loop, since a chain of nodes can be too long for the stack. It grows as it goes.
    for (std::size_t i = 0; i < nodes_.size(); ++i) visit(Node(nodes_[i]));  // NOLINT(modernize-loop-convert)

    for (const Json& warning :
         document_.list_in(document_.list_in(root["asset"], "extras"), "tickback_warnings"))
      warn(warning);
    if (!document_.list_in(root, "animations").empty())
      warn("animations are not played, so all of it stands still");
    for (const Json& name : document_.list_in(root, "extensionsUsed")) {
      if (name.get<std::string>().find("_physics_") != std::string::npos)
        warn("physics shapes are ignored, so only meshes are solid");
    }
    if (map_.spawns.empty()) warn("no node is named spawn, so nobody can spawn");
    return std::move(map_);
  }

 private:
  struct Node {
    const Json* json = nullptr;
    Placement placement = into_the_world;
    std::optional<Material> material = Material::solid;
  };

  void add_children(const Json& owner, const char* key, const Node& parent) {
    for (const Json& reference : document_.list_in(owner, key)) {
      const Json& child = document_.item("nodes", reference);
      if (!seen_.insert(&child).second)
        throw BadFile("node " + reference.dump() + " is in the scene twice, or in a loop");
      nodes_.push_back({&child, parent.placement.placed(Placement::of(child)),
                        material_for(name_of(child), parent.material)});
    }
  }

  void visit(const Node& node) {
    const Json& json = *node.json;
    const std::string name = name_of(json);
    // A spawn that holds other spawns is only a group.
    const auto names_a_spawn = [&](const Json& child) { return is_spawn(document_.item("nodes", child)); };
    const Json& children = document_.list_in(json, "children");
    if (is_spawn(json) && std::none_of(children.begin(), children.end(), names_a_spawn))
      return add_spawn(node);
    add_children(json, "children", node);
    if (json.contains("skin") && node.material) return warn("meshes with a skin are left out");
    if (json.contains("mesh")) return add_mesh(json["mesh"], node);
    for (const Json& mesh : document_.list_in(json, "meshes")) add_mesh(mesh, node);  // Of version 1.
    if (!name.empty() && !json.contains("meshes") && children.empty()) add_entity(name, node);
  }

  void add_spawn(const Node& node) {
    if (map_.spawns.size() == most_spawns) throw BadFile("it has more than 1,024 spawns");
    map_.spawns.push_back(
        {within_limits(node.placement.origin) + Vec3{0, 0, spawn_height}, yaw_of(node.placement)});
    if (!document_.list_in(*node.json, "children").empty())
      warn("what is under a spawn is taken for its marker, and left out");
  }

  void add_entity(const std::string& name, const Node& node) {
    if (map_.entities.size() == most_entities) return warn("empty nodes after the first 32,768 are left out");
    MapEntity& entity = map_.entities.emplace_back(MapEntity{.classname = name});
    for (const auto& [key, value] : document_.list_in(*node.json, "extras").items()) {
      if (value.is_primitive())
        entity.keys.push_back({lower_case(key), value.is_string() ? value.get<std::string>() : value.dump()});
    }
    const Vec3 origin = within_limits(node.placement.origin);
    const auto text = [](float number) { return Json(number).dump(); };
    entity.keys.push_back({"origin", text(origin.x) + " " + text(origin.y) + " " + text(origin.z)});
    entity.keys.push_back({"angle", text(yaw_of(node.placement))});
  }

  void add_mesh(const Json& reference, const Node& node) {
    for (const Json& primitive : document_.list_in(document_.item("meshes", reference), "primitives")) {
      if (++primitives_ > most_primitives) throw BadFile("it has more than a million primitives");
      const std::optional<Material> material =
          primitive.contains("material")
              ? material_for(name_of(document_.item("materials", primitive["material"])), node.material)
              : node.material;
      const std::size_t mode = whole(primitive, "mode", separate_triangles);
      if (!material || mode < separate_triangles || !primitive.at("attributes").contains("POSITION"))
        continue;
      if (mode > fan) throw BadFile("a primitive's mode is unknown");
      if (primitive.contains("targets"))
        warn("morph targets are ignored, so those meshes have their plain shape");
      add_primitive(primitive, mode, node.placement, mesh_of(*material));
    }
  }

  void add_primitive(const Json& primitive, std::size_t mode, const Placement& placement, Mesh& mesh) {
    const std::vector<double> places =
        read_accessor(document_, primitive["attributes"]["POSITION"], 3, most_corners - vertices_);
    const std::size_t vertex_count = places.size() / 3;
    vertices_ += vertex_count;
    // Primitives can share a long list of vertices, so each is kept only once a triangle uses it.
    constexpr std::uint32_t unused = UINT32_MAX;
    std::vector<std::uint32_t> kept_as(vertex_count, unused);
    const auto keep = [&](std::size_t vertex) {
      if (kept_as[vertex] != unused) return kept_as[vertex];
      const double* place = &places[3 * vertex];
      mesh.vertices.push_back(within_limits(placement.placed(Vec3d{place[0], place[1], place[2]})));
      return kept_as[vertex] = static_cast<std::uint32_t>(mesh.vertices.size() - 1);
    };

    const bool is_indexed = primitive.contains("indices");
    const std::vector<double> indices =
        is_indexed ? read_accessor(document_, primitive["indices"], 1, most_corners - corners_)
                   : std::vector<double>{};
    const auto add_corner = [&](std::size_t corner) {
      const double index = is_indexed ? indices[corner] : static_cast<double>(corner);
      const bool is_there = index >= 0 && index < static_cast<double>(vertex_count);
      if (!is_there) throw BadFile("a triangle names a vertex that its mesh does not have");
      if (++corners_ > most_corners) throw BadFile("it has more than 4 million triangles");
      mesh.indices.push_back(keep(static_cast<std::size_t>(index)));
    };
    const std::size_t count = is_indexed ? indices.size() : vertex_count;
    const bool is_mirrored = placement.is_mirrored();
    for (std::size_t i = 0; i + 2 < count; i += mode == separate_triangles ? 3 : 1) {
      // Every other triangle of a strip runs the other way round.
      const bool is_reversed = is_mirrored != (mode == strip && i % 2 == 1);
      add_corner(mode == fan ? 0 : i);
      add_corner(is_reversed ? i + 2 : i + 1);
      add_corner(is_reversed ? i + 1 : i + 2);
    }
  }

  Mesh& mesh_of(Material material) {
    const auto known = std::ranges::find(map_.meshes, material, &Mesh::material);
    return known != map_.meshes.end() ? *known : map_.meshes.emplace_back(Mesh{.material = material});
  }

  void warn(const std::string& cause) {
    if (map_.warnings.size() < most_warnings && std::ranges::count(map_.warnings, cause) == 0)
      map_.warnings.push_back(cause);
  }

  Document& document_;
  Map map_;
  std::vector<Node> nodes_;
  std::set<const Json*> seen_;
  std::size_t primitives_ = 0, vertices_ = 0, corners_ = 0;
};

}  // namespace

Map read_scene(Document& document) { return SceneReader(document).read(); }

}  // namespace tb::gltf
