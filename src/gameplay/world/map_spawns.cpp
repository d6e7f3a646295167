#include "gameplay/world/map_spawns.hpp"

#include <tickback/quake.hpp>

#include "gameplay/world/names.hpp"
#include "gameplay/world/standing.hpp"

namespace tb::world {
namespace {

constexpr std::string_view red_spawns =
    "info_player_team1 info_player_red team_ctf_redspawn team_ctf_redplayer";
constexpr std::string_view blue_spawns =
    "info_player_team2 info_player_blue team_ctf_bluespawn team_ctf_blueplayer";

/// Returns the class of the first entity that it took.
std::string_view add_matching(std::string_view patterns, std::vector<Spawn>& spawns, const Map& map,
                              KeyReader& keys) {
  std::string_view first;
  for (const MapEntity& entity : map.entities) {
    if (entity.is_left_out || !matches(entity.classname, patterns) ||
        matches(entity.classname, "*intermission*"))
      continue;
    const std::optional<Vec3> origin = keys.vector(entity, "origin");
    if (!origin) {
      keys.warnings.add(entity.line, "a spawn with no origin is left out");
      continue;
    }
    Vec3 lifted = *origin + Vec3{0, 0, 1};
    if (keys.game.spawns_by_feet && !quake::fits(lifted, quake::standing_box, map.world))
      lifted.z -= quake::standing_box.min.z;
    spawns.push_back({room_near(lifted, map.world).value_or(lifted), keys.facing(entity).yaw});
    if (first.empty()) first = entity.classname;
  }
  return first;
}

}  // namespace

void add_spawns(Map& map, KeyReader& keys) {
  add_matching("info_player_deathmatch", map.spawns, map, keys);
  add_matching(red_spawns, map.team_spawns[0], map, keys);
  add_matching(blue_spawns, map.team_spawns[1], map, keys);
  use_team_spawns_if_alone(map);
  if (!map.spawns.empty()) return;

  const int line = map.entities[0].line;
  for (const std::string_view patterns : {"info_player_start", "info_player_* *_spawn *_spawnpoint"}) {
    const std::string_view taken = add_matching(patterns, map.spawns, map, keys);
    if (taken.empty()) continue;
    const std::string name = taken == patterns ? std::string(taken) : quoted(taken);
    return keys.warnings.add(line, "no info_player_deathmatch, so players spawn at " + name);
  }
  map.spawns = places_to_stand(map);
  keys.warnings.add(line, map.spawns.empty()
                              ? "the map has no spawn and no floor to stand on, so nobody can spawn"
                              : "the map has no spawn, so players start on its floors");
}

}  // namespace tb::world
