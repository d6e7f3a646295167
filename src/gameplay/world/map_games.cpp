#include "gameplay/world/map_games.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "gameplay/world/names.hpp"

namespace tb::world {
namespace {

constexpr MapGame quake_game{
    .editor_name = "Quake",
    .own_classes =
        "item_armor1 item_armor2 item_armorinv item_spikes weapon_supernailgun light_flame_* light_torch_*",
    .own_keys = "worldtype",
    .own_textures = "",
    .flags = {.door_locked = 8 | 16}};

constexpr MapGame hexen2_game{
    .editor_name = "Hexen 2",
    .own_classes = "wp_weapon* item_mana_* art_* obj_* breakable_brush item_armor_amulet",
    .own_keys = "cd midi",
    .own_textures = "",
    .spawns_by_feet = true,
    .flags = {.not_in_deathmatch = 32768, .turns_on_its_side = 4 | 8}};

constexpr MapGame half_life_game{
    .editor_name = "Half-Life",
    .own_classes =
        "light_environment ambient_generic multi_manager func_breakable func_buyzone env_* infodecal "
        "weapon_9mm* ammo_9mm* weapon_357 weapon_gauss weapon_rpg item_healthkit item_battery",
    .own_keys = "maxrange skyname",
    .own_textures = "aaatrigger !* null",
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
              .push_starts_off = 2,
              .teleport_skips_players = 2,
              .turns_on_its_side = 4 | 8,
              .turntable_passable = 64}};

constexpr MapGame quake2_game{
    .editor_name = "Quake 2",
    .own_classes =
        "misc_teleporter func_areaportal func_explosive func_water weapon_hyperblaster item_armor_jacket",
    .own_keys = "sky skyaxis",
    .own_textures = "e1u1/* e1u2/* e1u3/* e2u1/* e2u2/* e2u3/* e3u1/* e3u2/* e3u3/*",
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

/// The distinct names that a map uses.
struct Vocabulary {
  std::set<std::string_view> classes, keys, textures;
  bool has_flags = false;  ///< Beyond the one for detail, which is all that Quake 3 reads.

  explicit Vocabulary(const MapSource& source) {
    constexpr std::uint32_t detail = 0x8000000;
    for (const MapEntity::Key& key : source.entities[0].entity.keys) keys.insert(key.name);
    for (const EntitySource& entity : source.entities) {
      classes.insert(entity.entity.classname);
      for (const BrushSource& brush : entity.brushes) {
        for (const Paint& paint : brush.paints) {
          textures.insert(paint.texture);
          has_flags = has_flags || (paint.contents & ~detail) != 0;
        }
      }
    }
  }

  [[nodiscard]] std::ptrdiff_t signs_of(const MapGame& game) const {
    const auto count = [](const std::set<std::string_view>& names, std::string_view patterns) {
      return std::ranges::count_if(names, [&](std::string_view name) { return matches(name, patterns); });
    };
    return count(classes, game.own_classes) + count(keys, game.own_keys) + count(textures, game.own_textures);
  }
};

}  // namespace

MapGame game_of(std::string_view text, const MapSource& source) {
  constexpr std::string_view label = "// Game: ";
  if (const std::size_t at = text.substr(0, 200).find(label); at != std::string_view::npos) {
    std::string_view name = text.substr(at + label.size());
    name = name.substr(0, name.find_first_of("\r\n"));
    for (const MapGame& game : {quake_game, hexen2_game, half_life_game, quake2_game, quake3_game}) {
      if (name.substr(0, name.find_last_not_of(" \t") + 1) == game.editor_name) return game;
    }
  }
  if (source.has_primitives) return quake3_game;
  if (source.extra_numbers == 1) return hexen2_game;

  // Quake 2 and 3 keep their textures in folders, and may leave the flags off a face.
  const Vocabulary words(source);
  const auto in_folders = static_cast<std::size_t>(
      std::ranges::count_if(words.textures, [](std::string_view name) { return matches(name, "*/*"); }));
  if (source.extra_numbers >= 3 || in_folders * 2 > words.textures.size())
    return words.signs_of(quake2_game) + (words.has_flags ? 1 : 0) > words.signs_of(quake3_game)
               ? quake2_game
               : quake3_game;
  return std::ranges::max({quake_game, half_life_game, hexen2_game}, {},
                          [&](const MapGame& game) { return words.signs_of(game); });
}

}  // namespace tb::world
