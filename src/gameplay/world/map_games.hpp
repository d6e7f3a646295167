#pragma once

#include <cstdint>
#include <string_view>

#include "gameplay/world/map_syntax.hpp"

namespace tb::world {

/// How the games that share the `.map` format differ in what they make of it. The defaults are Quake's.
struct MapGame {
  /// What says that a brush is a liquid, or is not solid.
  enum class Textures : std::uint8_t {
    named,     ///< A mark at the start of the texture's name.
    flagged,   ///< Flags on the face, or else in the texture's own file.
    scripted,  ///< A shader script.
  };
  enum class TrainAnchor : std::uint8_t { lowest_corner, centre };

  std::string_view editor_name;  ///< As TrenchBroom writes it in the first line.
  /// Patterns for the classes, keys of `worldspawn` and textures that tell its maps from the others'.
  std::string_view own_classes, own_keys, own_textures;
  std::string_view own_values;  ///< Of `worldspawn`, where an editor names the game or its textures.

  Textures textures = Textures::named;
  bool has_liquid_entities = false;  ///< Otherwise a liquid's texture is solid on anything but the world.
  bool has_exact_triggers = false;   ///< Otherwise a trigger fills the box around all of its brushes.
  bool spawns_by_feet = false;       ///< A spawn may be on the floor, and not 24 units above it.

  float teleport_lift = 27;  ///< From a teleporter's destination up to the player's origin.
  float teleport_speed = 300;
  float push_speed = 1000, push_scale = 10;
  float hurts_a_second = 1;
  float door_speed = 100, door_wait = 3, door_lip = 8, plat_speed = 150;
  TrainAnchor train_anchor = TrainAnchor::lowest_corner;

  /// Bits of `spawnflags`, or 0 where the game has none. A door with no bit for being unlinked is linked by
  /// `team`.
  struct Flags {
    int not_in_deathmatch = 2048;
    int door_unlinked = 4, door_locked = 0, door_passable = 0;
    int hurt_starts_off = 0, hurt_is_slow = 0, hurt_skips_players = 0, push_starts_off = 0;
    int teleport_skips_players = 0;
    int wall_starts_absent = 0, wall_starts_present = 0;
    int turns_on_its_side = 0, turntable_passable = 0, conveyor_passable = 0;
  } flags = {};
};

/// The game that the file names in its first line, or else the one that most of its contents point to.
[[nodiscard]] MapGame game_of(std::string_view text, const MapSource& source);

}  // namespace tb::world
