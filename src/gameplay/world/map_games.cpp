#include "gameplay/world/map_games.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "base/ascii.hpp"
#include "gameplay/world/names.hpp"

namespace tb::world {
namespace {

constexpr MapGame quake_game{
    .editor_name = "Quake",
    .own_classes =
        "item_armor1 item_armor2 item_armorinv item_spikes weapon_supernailgun light_flame_* light_torch_* "
        "item_shells item_artifact_* weapon_nailgun info_intermission",
    .own_keys = "worldtype",
    .own_textures = "",
    .own_values = "*vpquake)* *id1*",
    .flags = {.door_locked = 8 | 16}};

constexpr MapGame hexen2_game{
    .editor_name = "Hexen 2",
    .own_classes = "wp_weapon* item_mana_* art_* obj_* breakable_brush item_armor_amulet",
    .own_keys = "cd midi",
    .own_textures = "",
    .own_values = "*vphexen* *hexen*",
    .spawns_by_feet = true,
    .flags = {.not_in_deathmatch = 32768, .turns_on_its_side = 4 | 8}};

constexpr MapGame half_life_game{
    .editor_name = "Half-Life",
    .own_classes =
        "light_environment ambient_generic multi_manager func_breakable func_buyzone env_* infodecal "
        "weapon_9mm* ammo_9mm* weapon_357 weapon_gauss weapon_rpg item_healthkit item_battery",
    .own_keys = "maxrange skyname",
    .own_textures = "aaatrigger !* null",
    .own_values = "*vphalflife* *halflife* *valve* *cstrike*",
    .has_liquid_entities = true,
    .has_exact_triggers = true,
    .teleport_lift = 25,
    .teleport_speed = 0,
    .push_speed = 100,
    .push_scale = 1,
    .door_wait = 4,
    .door_lip = 0,
    .train_anchor = MapGame::TrainAnchor::centre,
    .flags = {.door_passable = 8,
              .hurt_starts_off = 2,
              .hurt_skips_players = 8,
              .push_starts_off = 2,
              .teleport_skips_players = 2,
              .turns_on_its_side = 4 | 8,
              .turntable_passable = 64,
              .conveyor_passable = 2}};

constexpr MapGame quake2_game{
    .editor_name = "Quake 2",
    .own_classes =
        "misc_teleporter func_areaportal func_explosive func_water weapon_hyperblaster item_armor_jacket",
    .own_keys = "sky skyaxis",
    .own_textures = "e1u1/* e1u2/* e1u3/* e2u1/* e2u2/* e2u3/* e3u1/* e3u2/* e3u3/*",
    .own_values = "*vpquake2*",
    .textures = MapGame::Textures::flagged,
    .has_liquid_entities = true,
    .teleport_lift = 10,
    .teleport_speed = 0,
    .hurts_a_second = 10,
    .plat_speed = 200,
    .flags = {.door_unlinked = 0,
              .hurt_starts_off = 1,
              .hurt_is_slow = 16,
              .wall_starts_absent = 1,
              .wall_starts_present = 4,
              .turns_on_its_side = 4 | 8}};

constexpr MapGame quake3_game{
    .editor_name = "Quake 3",
    .own_classes =
        "target_position target_push target_location misc_model team_ctf_* holdable_* weapon_plasmagun "
        "func_static func_bobbing",
    .own_keys = "gridsize music",
    .own_textures = "common/* skies/* sfx/* liquids/* base_* gothic_*",
    .own_values = "*vpquake3*",
    .textures = MapGame::Textures::scripted,
    .has_liquid_entities = true,
    .has_exact_triggers = true,
    .teleport_lift = 1,
    .teleport_speed = 400,
    .hurts_a_second = 10,
    .door_speed = 400,
    .door_wait = 2,
    .plat_speed = 200,
    .train_anchor = MapGame::TrainAnchor::centre,
    .flags = {.not_in_deathmatch = 0,
              .door_unlinked = 0,
              .hurt_starts_off = 1,
              .hurt_is_slow = 16,
              .teleport_skips_players = 1,
              .turns_on_its_side = 4 | 8}};

/// What a map's contents say of its game. No one sign decides, since mods borrow each other's classes and
/// editors can save any game's map in any format.
class Signs {
 public:
  explicit Signs(const MapSource& source) : source_(source) {
    constexpr std::uint32_t detail = 0x8000000;
    for (const MapEntity::Key& key : source.entities[0].entity.keys) {
      keys_.insert(key.name);
      if (matches(key.name, "wad _generator")) values_ += lower_case(key.value);
    }
    for (const EntitySource& entity : source.entities) {
      classes_.insert(entity.entity.classname);
      has_patches_ = has_patches_ || !entity.patches.empty();
      for (const BrushSource& brush : entity.brushes) {
        for (const Paint& paint : brush.paints) {
          textures_.insert(paint.texture);
          has_flags_ = has_flags_ || (paint.contents & ~detail) != 0;
        }
      }
    }
  }

  [[nodiscard]] std::ptrdiff_t votes_for(const MapGame& game) const {
    return count(classes_, game.own_classes) + count(keys_, game.own_keys) +
           count(textures_, game.own_textures) + (matches(values_, game.own_values) ? 3 : 0) +
           votes_of_syntax(game);
  }

 private:
  static std::ptrdiff_t count(const std::set<std::string_view>& names, std::string_view patterns) {
    return std::ranges::count_if(names, [&](std::string_view name) { return matches(name, patterns); });
  }

  [[nodiscard]] int votes_of_syntax(const MapGame& game) const {
    // Quake 2 and 3 keep their textures in folders. Quake 3 reads no flag of a face but the one for detail.
    const bool has_folders = 2 * count(textures_, "*/*") > std::ssize(textures_);
    switch (game.textures) {
      case MapGame::Textures::flagged: return (has_folders ? 2 : 0) + (has_flags_ ? 2 : 0);
      case MapGame::Textures::scripted:
        return (has_folders ? 2 : 0) + (source_.has_primitives ? 1 : 0) + (has_patches_ ? 8 : 0);
      default:
        return (keys_.contains("wad") ? 1 : 0) + (game.spawns_by_feet && source_.extra_numbers == 1 ? 8 : 0);
    }
  }

  const MapSource& source_;
  std::set<std::string_view> classes_, keys_, textures_;
  std::string values_;
  bool has_flags_ = false, has_patches_ = false;
};

}  // namespace

MapGame game_of(std::string_view text, const MapSource& source) {
  // Of games with equal votes, the first is taken.
  constexpr std::array games{quake_game, quake3_game, quake2_game, half_life_game, hexen2_game};
  constexpr std::string_view label = "// Game: ";
  if (const std::size_t at = text.substr(0, 200).find(label); at != std::string_view::npos) {
    const std::string_view rest = text.substr(at + label.size());
    const std::string name = lower_case(trimmed(rest.substr(0, rest.find_first_of("\r\n"))));
    for (const MapGame& game : games) {
      if (name == lower_case(game.editor_name)) return game;
    }
  }
  const Signs signs(source);
  return std::ranges::max(games, {}, [&](const MapGame& game) { return signs.votes_for(game); });
}

}  // namespace tb::world
