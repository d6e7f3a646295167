#include "gameplay/world/map_classes.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/ascii.hpp"
#include "gameplay/world/names.hpp"

namespace tb::world {
namespace {

struct Classes {
  std::string_view patterns;
  Role role;
  std::string_view shortfall = {};  ///< For a warning that lists them.
};

constexpr std::string_view stuck = "these entities stand still, though they should move";
constexpr std::string_view unbreakable = "these entities are solid, and cannot be broken or switched off";

/// The first that matches counts.
constexpr auto known_classes = std::to_array<Classes>({
    // Looks, sounds, hints for the map compiler, and points for the game.
    {"*illusionary* func_areaportal func_viscluster func_monsterclip func_buyzone func_bomb_target "
     "func_hostage_rescue "
     "func_vip_safetyzone func_escapezone light* ambient_* info* item_* weapon_* wp_* art_* ammo_* "
     "holdable_* team_* "
     "env_sprite env_glow env_sound env_spark env_bubbles env_fog _decal _skybox misc_portal_* "
     "misc_teleporter_dest "
     "air_bubbles path_corner target_position target_location target_speaker target_print trigger_secret "
     "trigger_monsterjump trigger_cdaudio",
     Role::none},
    {"worldspawn func_group func_detail*", Role::world},
    {"func_wall func_static func_healthcharger func_recharge func_tank*", Role::wall},
    {"func_water", Role::water},
    {"func_ladder trigger_ladder", Role::ladder},
    {"func_door func_plat func_button func_train func_rotating func_bobbing", Role::mover},
    // These do nothing by themselves, and pass on what starts them.
    {"trigger_relay target_relay target_delay multi_manager target_push target_teleporter target_kill",
     Role::none},
    {"trigger_once trigger_multiple trigger_push trigger_hurt trigger_teleport misc_teleporter",
     Role::trigger},
    {"func_conveyor func_pendulum func_pushable func_object func_tracktrain func_platrot func_plat2 "
     "func_newplat "
     "func_rot_button momentary_rot_button func_crusher func_pressure brush_pushable",
     Role::wall, stuck},
    {"func_breakable breakable_brush func_wall_toggle func_togglewall", Role::wall, unbreakable},
    {"func_door_rotating func_door_secret func_door_smashing momentary_door", Role::none,
     "these doors are left out, so the way is always open"},
});

/// Half-Life gives any entity the contents of a liquid or a ladder by its skin.
std::optional<Role> role_by_skin(const MapEntity& entity) {
  const float skin = entity.number("skin").value_or(0);
  if (skin == -3) return Role::water;
  if (skin == -4) return Role::slime;
  if (skin == -5) return Role::lava;
  return skin == -16 ? std::optional(Role::ladder) : std::nullopt;
}

/// Whether an entity that is usually solid is not so at the start.
bool is_passable(const MapEntity& entity, KeyReader& keys) {
  const MapGame::Flags& flags = keys.game.flags;
  const std::string& name = entity.classname;
  const bool starts_absent = name == "func_wall_toggle"
                                 ? keys.flag(entity, 1)
                                 : name == "func_wall" && keys.flag(entity, flags.wall_starts_absent) &&
                                       !keys.flag(entity, flags.wall_starts_present);
  if (starts_absent)
    keys.warnings.add(entity.line, "a wall that a trigger should bring into being never appears");
  return starts_absent || entity.number("zhlt_noclip") == 1 ||
         (matches(name, "func_door func_train func_tracktrain func_pendulum") &&
          keys.flag(entity, flags.door_passable)) ||
         (name == "func_rotating" && keys.flag(entity, flags.turntable_passable)) ||
         (name == "func_conveyor" && keys.flag(entity, flags.conveyor_passable));
}

/// Whether one of the words in a list of game types means deathmatch.
bool names_deathmatch(std::string_view list) {
  std::string words = lower_case(list);
  std::ranges::replace_if(
      words, [](char c) { return c < 'a' || c > 'z'; }, ' ');
  return std::ranges::any_of(std::array{"ffa", "free", "dm", "noteams"},
                             [&](const char* name) { return matches(name, words); });
}

/// Quake 3 and the games that came of it list the game types that an entity is in, or is not in.
bool is_in_deathmatch(const MapEntity& entity, KeyReader& keys) {
  const auto lists_deathmatch = [&](std::string_view key) {
    return names_deathmatch(KeyReader::text(entity, key));
  };
  // A minus before this list makes it one of those that the entity is not in.
  const std::string_view filter = KeyReader::text(entity, "gametypefilter");
  if (!filter.empty() && names_deathmatch(filter) == filter.starts_with('-')) return false;
  if (keys.flag(entity, keys.game.flags.not_in_deathmatch) || entity.number("notfree").value_or(0) != 0 ||
      entity.number("notq3a").value_or(0) != 0 || lists_deathmatch("not_gametype") ||
      lists_deathmatch("!gametype"))
    return false;
  // Quake 2 takes these away in a deathmatch.
  if (entity.classname == "func_explosive" && keys.game.textures == MapGame::Textures::flagged) return false;
  return KeyReader::text(entity, "gametype").empty() || lists_deathmatch("gametype");
}

/// TrenchBroom's default layer has no id, and its keys are those of `worldspawn`.
constexpr std::string_view default_layer = "default";

/// The id of the group or layer that an entity is, or nothing.
std::string_view container_id(const MapEntity& entity) {
  return entity.classname == "worldspawn" ? default_layer : KeyReader::text(entity, "_tb_id");
}

/// The id of the group or layer that an entity is in, or nothing for a layer.
std::string_view container_of(const MapEntity& entity) {
  for (const char* key : {"_tb_group", "_tb_layer"}) {
    if (!KeyReader::text(entity, key).empty()) return KeyReader::text(entity, key);
  }
  return KeyReader::text(entity, "_tb_type") == "_tb_layer" ? "" : default_layer;
}

/// The id of each layer that is omitted from export, and of each group within one.
std::set<std::string_view> omitted_containers(const std::vector<EntitySource>& entities) {
  std::multimap<std::string_view, std::string_view> children;
  std::vector<std::string_view> pending;
  for (const EntitySource& source : entities) {
    const std::string_view id = container_id(source.entity);
    if (id.empty()) continue;
    if (source.entity.number("_tb_layer_omit_from_export") == 1) pending.push_back(id);
    children.emplace(container_of(source.entity), id);
  }
  std::set<std::string_view> omitted;
  while (!pending.empty()) {
    const std::string_view id = pending.back();
    pending.pop_back();
    if (!omitted.insert(id).second) continue;
    for (auto [it, end] = children.equal_range(id); it != end; ++it) pending.push_back(it->second);
  }
  return omitted;
}

}  // namespace

Role role_of(const MapEntity& entity, KeyReader& keys) {
  const std::string& name = entity.classname;
  const auto warn = [&](std::string_view shortfall) {
    if (!entity.is_left_out && !shortfall.empty()) keys.warnings.list(entity.line, shortfall, name);
  };
  if (name == "func_water" && !KeyReader::text(entity, "targetname").empty()) warn(stuck);
  if (const std::optional<Role> role = name.starts_with("func_") ? role_by_skin(entity) : std::nullopt)
    return *role;
  if (name == "misc_model") {
    constexpr int solid_model = 2;
    if (keys.flag(entity, solid_model)) warn("models are not read, so these solid ones are left out");
    return Role::none;
  }
  const auto* known = std::find_if(known_classes.data(), known_classes.data() + known_classes.size(),
                                   [&](const Classes& classes) { return matches(name, classes.patterns); });
  if (known == known_classes.data() + known_classes.size()) {
    warn("unsupported entities are left out");
    return Role::none;
  }
  const bool is_solid = known->role == Role::world || known->role == Role::wall || known->role == Role::mover;
  if (is_solid && name != "worldspawn" && is_passable(entity, keys)) return Role::none;
  if (name == "func_rotating" && keys.flag(entity, keys.game.flags.turns_on_its_side)) {
    warn(stuck);
    return Role::wall;
  }
  if (name == "func_wall" && keys.flag(entity, keys.game.flags.wall_starts_present)) warn(unbreakable);
  warn(known->shortfall);
  return known->role;
}

void mark_left_out(std::vector<EntitySource>& entities, KeyReader& keys) {
  const std::set<std::string_view> omitted = omitted_containers(entities);
  for (EntitySource& source : entities) {
    MapEntity& entity = source.entity;
    // A team's spawn may be marked for team games alone, and the arena has those too.
    const bool is_always_in =
        matches(entity.classname, "worldspawn func_group func_detail* team_* info_player_team*");
    entity.is_left_out = omitted.contains(container_id(entity)) || omitted.contains(container_of(entity)) ||
                         (!is_always_in && !is_in_deathmatch(entity, keys));
  }
}

}  // namespace tb::world
