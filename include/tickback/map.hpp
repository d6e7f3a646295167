#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <tickback/export.hpp>
#include <tickback/movers.hpp>
#include <tickback/result.hpp>
#include <tickback/world.hpp>
#include <vector>

namespace tb {

struct Spawn {
  Vec3 origin;  ///< The player's origin, 24 units above the feet.
  float yaw = 0;
};

struct TB_API MapEntity {
  struct Key {
    std::string name;  ///< In lower case.
    std::string value;
    int line = 0;
  };

  std::string classname;  ///< In lower case.
  int line = 0;
  std::vector<Key> keys = {};
  std::vector<Brush> brushes = {};  ///< In world coordinates, whether or not they are part of the World.
  bool stands_still = false;        ///< Its brushes belong to the World, as those of `worldspawn` do.
  /// The map keeps it out of a deathmatch, or it is in a layer that the editor omits. It has no effect.
  bool is_left_out = false;

  /// Whether its brushes are in `Map::world`.
  [[nodiscard]] bool is_part_of_world() const {
    return stands_still || (classname == "worldspawn" && !is_left_out);
  }
  /// Takes a name in lower case. If a key repeats, the last one counts. Null if there is none.
  [[nodiscard]] const Key* find(std::string_view name) const;
  /// The key as one number, or as three. Nothing if it is missing or holds anything else.
  [[nodiscard]] std::optional<float> number(std::string_view name) const;
  [[nodiscard]] std::optional<Vec3> vector(std::string_view name) const;
};

struct Map {
  static constexpr std::size_t max_text_size = std::size_t{32} << 20;

  World world;  ///< What never moves.
  std::vector<Mover> movers;
  std::vector<Trigger> triggers;
  std::vector<Spawn> spawns;
  std::vector<MapEntity> entities;    ///< In the file's order, `worldspawn` first.
  std::vector<std::string> warnings;  ///< What was left out or looks wrong, each as `file:line: cause`.
  std::vector<Mesh> meshes = {};      ///< The triangles of `world`.
  /// The red team's own spawns, and the blue team's. They are in `spawns` too, if the map has no others.
  std::array<std::vector<Spawn>, 2> team_spawns = {};
  std::string game = {};  ///< Of a `.map`: the game whose rules it was read by, such as "Quake 2".
};

/// All that never moves, as triangles: the map's own meshes, and then one for each material of its brushes.
[[nodiscard]] TB_API std::vector<Mesh> meshes_of(const Map& map);

/// Reads the text of a `.map` for Quake, Quake 2, Quake 3, Half-Life or Hexen II. The text need not be
/// trusted. `file_name` only goes into messages.
[[nodiscard]] TB_API Result<Map> parse_map(std::string_view text, std::string_view file_name);

}  // namespace tb
