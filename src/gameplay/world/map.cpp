#include <algorithm>
#include <array>
#include <charconv>
#include <tickback/map.hpp>
#include <utility>

#include "base/ascii.hpp"
#include "gameplay/world/map_classes.hpp"
#include "gameplay/world/map_movers.hpp"
#include "gameplay/world/map_spawns.hpp"
#include "gameplay/world/map_textures.hpp"

namespace tb {
namespace {

using world::EntitySource;
using world::Role;

/// Few bytes make many triangles, so this is less than a World takes.
constexpr std::size_t max_patch_triangles = 1'000'000;

bool is_liquid(Material material) {
  return material == Material::water || material == Material::slime || material == Material::lava;
}

/// Gives each entity its class, and puts `worldspawn` first.
void name_entities(std::vector<EntitySource>& entities, world::FileWarnings& warnings) {
  for (EntitySource& source : entities) {
    source.entity.classname = lower_case(trimmed(world::KeyReader::text(source.entity, "classname")));
    if (source.entity.classname.empty())
      warnings.add(source.entity.line, "an entity with no classname is left out");
  }
  std::erase_if(entities, [](const EntitySource& source) { return source.entity.classname.empty(); });
  const auto is_world = [](const EntitySource& source) { return source.entity.classname == "worldspawn"; };
  const auto world = std::ranges::find_if(entities, is_world);
  if (world != entities.end()) {
    std::rotate(entities.begin(), world, world + 1);
  } else {
    warnings.add(1, "the map has no worldspawn");
    entities.insert(entities.begin(), EntitySource{MapEntity{"worldspawn", 1}});
  }
}

/// A brush marks what its entity turns about, and the map compiler makes a key of it.
void add_origin_key(MapEntity& entity, const Brush& marker, int line) {
  const Vec3 centre = (marker.bounds.min + marker.bounds.max) / 2;
  std::string value;
  for (const float number : {centre.x, centre.y, centre.z}) {
    std::array<char, 32> digits{};
    value.append(value.empty() ? "" : " ")
        .append(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
  }
  entity.keys.push_back({"origin", std::move(value), line});
}

/// Gives the entities of a file the meaning that they have in its game.
class MapBuilder {
 public:
  MapBuilder(const world::MapGame& game, world::FileWarnings& warnings)
      : keys_(game, warnings), textures_(game.textures, warnings), warnings_(warnings) {}

  Result<Map> build(std::vector<EntitySource> sources) {
    mark_left_out(sources, keys_);
    std::vector<Role> roles;
    for (EntitySource& source : sources) {
      roles.push_back(role_of(source.entity, keys_));
      if (Result<> added = add_entity(std::move(source), roles.back()); !added) return fail(added.error());
    }
    if (Result<> made = make_world(); !made) return fail(made.error());
    if (Result<> added = add_movers(map_, roles, keys_); !added) return fail(added.error());
    add_spawns(map_, keys_);
    const MapEntity& worldspawn = map_.entities[0];
    if (keys_.number(worldspawn, "gravity", Trigger::usual_gravity) != Trigger::usual_gravity)
      warnings_.add(worldspawn.find("gravity")->line, "the map's own gravity is not applied");
    map_.warnings = warnings_.texts();
    map_.game = keys_.game.editor_name;
    return std::move(map_);
  }

 private:
  Result<> add_entity(EntitySource source, Role role) {
    MapEntity& entity = map_.entities.emplace_back(std::move(source.entity));
    entity.stands_still = !entity.is_left_out && role < Role::mover;
    for (const world::BrushSource& brush : source.brushes) add_brush(brush, role, entity);
    if (role > Role::mover || entity.is_left_out) return {};
    for (const world::PatchSource& patch : source.patches) {
      if (Result<> added = add_patch(patch, role); !added) return added;
    }
    return {};
  }

  [[nodiscard]] std::optional<Material> material_in(Role role, std::optional<Material> textured) const {
    switch (role) {
      case Role::world: return textured;
      case Role::wall:
      case Role::mover:
        return textured && is_liquid(*textured) && !keys_.game.has_liquid_entities ? Material::solid
                                                                                   : textured;
      case Role::water: return textured && is_liquid(*textured) ? textured : Material::water;
      case Role::slime: return Material::slime;
      case Role::lava: return Material::lava;
      case Role::ladder: return Material::ladder;
      default: return Material::solid;  // Only its shape matters.
    }
  }

  void add_brush(const world::BrushSource& source, Role role, MapEntity& entity) {
    const bool is_played = role <= Role::mover && !entity.is_left_out;
    const world::Substance substance =
        textures_.substance_of(source.paints, is_played ? std::optional(source.line) : std::nullopt);
    const std::optional<Material> material = material_in(role, substance.material);
    const bool is_ladder = substance.is_ladder && entity.stands_still && role != Role::ladder;
    if (!material && !is_ladder && !substance.is_origin && !source.paints.empty()) return;

    Result<Brush> brush = make_brush(source.planes, material.value_or(Material::ladder));
    if (!brush) return warnings_.add(source.line, brush.error().message + ", so it is left out");
    if (brush->faces.empty()) return warnings_.add(source.line, "the brush has no volume and is left out");
    if (substance.is_origin) return add_origin_key(entity, *brush, source.line);
    if (substance.is_ladder && role == Role::mover)
      warnings_.add(source.line, "a ladder that moves cannot be climbed");
    if (is_ladder && material) entity.brushes.emplace_back(*brush).material = Material::ladder;
    entity.brushes.push_back(std::move(*brush));
  }

  Result<> add_patch(const world::PatchSource& source, Role role) {
    const world::Substance substance = textures_.substance_of({&source.paint, 1}, source.line);
    // A sheet has no inside for a liquid to fill.
    if (!substance.material || is_liquid(*substance.material)) return {};
    if (role > Role::wall) {
      warnings_.add(source.line, "a patch that is part of a mover, a ladder or a liquid is left out");
      return {};
    }
    if (substance.is_ladder) warnings_.add(source.line, "a ladder that is a patch cannot be climbed");
    auto mesh = std::ranges::find(map_.meshes, *substance.material, &Mesh::material);
    if (mesh == map_.meshes.end()) mesh = map_.meshes.insert(mesh, {.material = *substance.material});
    const std::size_t before = mesh->indices.size();
    if (!tessellate(source.patch, max_patch_triangles - triangles_, *mesh)) {
      return fail(
          world::located(warnings_.file_name(), source.line,
                         "the patches take more than " + std::to_string(max_patch_triangles) + " triangles"));
    }
    triangles_ += (mesh->indices.size() - before) / 3;
    return {};
  }

  Result<> make_world() {
    std::vector<Brush> brushes;
    for (const MapEntity& entity : map_.entities) {
      if (entity.is_part_of_world())
        brushes.insert(brushes.end(), entity.brushes.begin(), entity.brushes.end());
    }
    Result<World> world = World::create(map_.meshes, brushes);
    if (!world) return fail(world::located(warnings_.file_name(), 1, world.error().message));
    map_.world = std::move(*world);
    return {};
  }

  world::KeyReader keys_;
  world::TextureReader textures_;
  world::FileWarnings& warnings_;
  Map map_;
  std::size_t triangles_ = 0;
};

}  // namespace

Result<Map> parse_map(std::string_view text, std::string_view file_name) {
  if (text.size() > Map::max_text_size)
    return fail(world::located(file_name, 1, "the map is larger than 32 MiB"));
  world::FileWarnings warnings(file_name);
  Result<world::MapSource> source = read_map_source(text, warnings);
  if (!source) return fail(source.error());
  if (source->entities.empty())
    return fail(world::located(file_name, 1, "the file holds no entities, not even worldspawn"));
  name_entities(source->entities, warnings);
  return MapBuilder(game_of(text, *source), warnings).build(std::move(source->entities));
}

}  // namespace tb
