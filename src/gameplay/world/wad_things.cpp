#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <tickback/quake.hpp>
#include <tickback/wad.hpp>

#include "gameplay/world/standing.hpp"
#include "gameplay/world/wad_parts.hpp"

namespace tb::wad {
namespace {

using Thing = Plan::Thing;

constexpr std::size_t max_spawns = 256;
constexpr Vec3 feet_to_origin{0, 0, -quake::standing_box.min.z};

constexpr std::array deathmatch_starts{11}, red_starts{5081}, blue_starts{5080};
constexpr std::array player_starts{1, 2, 3, 4, 4001, 4002, 4003, 4004, 9100, 9101, 9102, 9103};
constexpr std::array destinations{14, 9043, 9044};
/// Doom's pillars, lamps, trees, barrels and the like.
constexpr std::array obstacles{25, 26, 27, 28, 29, 30, 31, 32, 33, 35, 36,   37,  41, 42,
                               43, 44, 45, 46, 47, 48, 49, 50, 51, 52, 53,   54,  55, 56,
                               57, 70, 73, 74, 75, 76, 77, 78, 85, 86, 2028, 2035};
constexpr std::array slope_things{1500, 1501, 1504, 1505, 9500, 9501, 9502, 9503};
constexpr std::array polyobjects{3000, 9300, 9301, 9302, 9303};
/// Springs, water zones, portals, and things that run a special when a player enters their sector or lands in
/// it.
constexpr std::array movers_of_players{5068, 9045, 9074, 9077, 9078, 9989,
                                       9994, 9995, 9996, 9997, 9998, 9999};

bool is_any(const Thing& thing, std::span<const int> types) {
  return std::ranges::count(types, thing.type) > 0;
}

float floor_under(const Thing& thing, const Site& site) {
  const Index sector = site.sectors.index_at(thing.place);
  const std::optional<Slope>& slope = site.plan.sectors[sector].floor_slope;
  const double height =
      slope ? slope->height_at(thing.place.x, thing.place.y) : site.sectors.sectors[sector].floor;
  return static_cast<float>(std::clamp(height, -32000.0, 32000.0));
}

/// The origin of a player who stands near `feet`, if those of all models fit there.
std::optional<Vec3> standing_room(Vec3 feet, const Sectors& level, const World& world) {
  const doom::Probe probe{feet};
  const doom::Room room = SectorTerrain(level).room(probe);
  const Vec3 origin = Vec3{feet.x, feet.y, room.floor} + feet_to_origin;
  if (room.in_wall || !probe.passes(room.floor, room.ceiling)) return std::nullopt;
  return quake::fits(origin, quake::standing_box, world) ? std::optional(origin) : std::nullopt;
}

/// Doom lets a thing overlap a wall. Moving it by less than its radius cannot take it through one.
Spawn placed(const Thing& thing, const Site& site, const World& world) {
  constexpr std::array<Vec3, 8> directions{
      {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {1, 1, 0}, {-1, 1, 0}, {1, -1, 0}, {-1, -1, 0}}};
  const Vec3 floor{thing.place.x, thing.place.y, floor_under(thing, site)};
  // Its height matters only where there is more than one floor to stand on.
  for (const float height : {site.sectors.solids ? thing.place.z : 0, 0.F}) {
    for (const float distance : {0.F, 1.F, 4.F, 9.F, 15.F}) {
      for (const Vec3 direction : directions) {
        const std::optional<Vec3> origin =
            standing_room(floor + direction * distance + Vec3{0, 0, height}, site.sectors, world);
        if (origin) return {*origin, thing.angle};
      }
    }
  }
  return {floor + feet_to_origin, thing.angle};
}

Result<> add_spawns(const Site& site, Map& map, Warnings& warnings) {
  bool has_too_many = false;
  const auto add = [&](std::span<const int> types, std::vector<Spawn>& spawns) {
    for (const Thing& thing : site.plan.things) {
      if (!is_any(thing, types)) continue;
      has_too_many = has_too_many || spawns.size() == max_spawns;
      if (!has_too_many) spawns.push_back(placed(thing, site, map.world));
    }
  };
  add(deathmatch_starts, map.spawns);
  add(red_starts, map.team_spawns[0]);
  add(blue_starts, map.team_spawns[1]);
  world::use_team_spawns_if_alone(map);
  if (map.spawns.empty()) {
    add(player_starts, map.spawns);
    if (!map.spawns.empty()) warnings.add("THINGS", "no deathmatch start, so players spawn at player starts");
  }
  if (map.spawns.empty()) {
    map.spawns = world::places_to_stand(map);
    warnings.add("THINGS", map.spawns.empty()
                               ? "the level has no start and no floor to stand on, so nobody can spawn"
                               : "the level has no start, so players spawn on its floors");
  }
  if (!has_too_many) return {};
  return refuse(Lump::things, "there are more than " + std::to_string(max_spawns) + " starts");
}

void add_entities(const Site& site, Map& map) {
  const auto whole = [](float value) { return std::to_string(static_cast<int>(value)); };
  for (const Thing& thing : site.plan.things) {
    const std::string origin = whole(thing.place.x) + " " + whole(thing.place.y) + " " +
                               whole(floor_under(thing, site) + thing.place.z);
    map.entities.push_back(
        {"thing",
         0,
         {{"type", std::to_string(thing.type)}, {"flags", std::to_string(thing.flags)}, {"origin", origin}}});
  }
}

/// The destinations by their own id and their sector's tag. Zero for either stands for any.
std::map<std::pair<int, int>, const Thing*> destinations_of(const Site& site) {
  constexpr int map_spot = 9001;
  std::map<std::pair<int, int>, const Thing*> found;
  for (const Thing& thing : site.plan.things) {
    if (!is_any(thing, destinations)) continue;
    found.emplace(std::pair{thing.id, 0}, &thing);
    for (const int tag : site.plan.sectors[site.sectors.index_at(thing.place)].tags) {
      found.emplace(std::pair{thing.id, tag}, &thing);
      found.emplace(std::pair{0, tag}, &thing);
    }
  }
  for (const Thing& thing : site.plan.things) {
    if (thing.type == map_spot) found.emplace(std::pair{thing.id, 0}, &thing);
  }
  found.erase({0, 0});
  return found;
}

Result<> add_teleporters(const Site& site, Map& map, Warnings& warnings) {
  const std::map<std::pair<int, int>, const Thing*> arrivals = destinations_of(site);
  for (std::size_t i = 0; i < site.plan.lines.size(); ++i) {
    const Plan::Line& line = site.plan.lines[i];
    if (!is_teleporter(line) || (!line.on_cross && !line.on_use)) continue;
    const auto found =
        arrivals.find({line.arguments[0], line.arguments[line.special == teleport_no_fog ? 2 : 1]});
    if (found == arrivals.end()) {
      warnings.add("LINEDEFS", "a teleporter with no destination is left out");
      continue;
    }
    if (line.special != teleport)
      warnings.add("LINEDEFS", "silent teleporters stop and turn a player, as others do");
    const Spawn arrival = placed(*found->second, site, map.world);
    Trigger trigger;
    trigger.front_only = true;
    trigger.effect = Trigger::Effect::teleport;
    trigger.teleport = {arrival.origin, arrival.yaw, 0,
                        line.special == teleport ? 18.F / doom::tics_a_second : 0};
    if (Result<> added = add_triggers(site, i, trigger, map); !added) return added;
  }
  return {};
}

/// The radius and the thickness of one of ZDoom's bridge things.
std::optional<std::pair<int, int>> bridge_size(const Thing& thing) {
  const auto given = [&](std::size_t argument, int usual) {
    return thing.arguments.at(argument) > 0 ? std::min(thing.arguments.at(argument), 4096) : usual;
  };
  switch (thing.type) {
    case 118: return std::pair{36, 4};
    case 5061: return std::pair{32, 8};
    case 5064: return std::pair{16, 8};
    case 5065: return std::pair{8, 8};
    case 9990: return std::pair{given(0, 32), given(1, 4)};
    case 9991: return std::pair{given(0, 32), given(1, 2)};
    default: return std::nullopt;
  }
}

}  // namespace

std::vector<Brush> bridges_of(const Site& site, Warnings& warnings) {
  std::vector<Brush> bridges;
  for (const Thing& thing : site.plan.things) {
    const auto warn_if = [&](std::span<const int> types, std::string_view cause) {
      if (is_any(thing, types)) warnings.list("THINGS", cause, thing.type);
    };
    warn_if(slope_things, "sloped floors and ceilings are flat where these things make them");
    warn_if(polyobjects, "polyobjects, such as swinging doors, are left out");
    if ((thing.flags & not_in_deathmatch) != 0) continue;
    warn_if(obstacles, "these things do not block players");
    warn_if(movers_of_players, "these things, which may make jump pads, water or portals, do nothing");
    if (const std::optional<std::pair<int, int>> size = bridge_size(thing)) {
      const auto radius = static_cast<double>(size->first);
      const float bottom = std::clamp(floor_under(thing, site) + thing.place.z, -32000.F, 32000.F);
      bridges.push_back(prism(rectangle(thing.place.x - radius, thing.place.y - radius,
                                        thing.place.x + radius, thing.place.y + radius),
                              bottom, bottom + static_cast<float>(size->second), Material::clip));
    }
  }
  return bridges;
}

Result<> add_things(const Site& site, Map& map, Warnings& warnings) {
  add_entities(site, map);
  return add_teleporters(site, map, warnings).and_then([&] { return add_spawns(site, map, warnings); });
}

}  // namespace tb::wad
