#include "arena/level/spawns.hpp"

#include <fmt/format.h>

#include <tickback/quake.hpp>

namespace arena {

SpawnFault fault_of(const tb::Spawn& spawn, const tb::World& world) {
  tb::quake::Body body;
  body.origin = spawn.origin;
  // A move of no duration frees a player who is only slightly in solid, as the first real one would.
  tb::quake::move(body, {}, world, tb::Duration::zero());
  const tb::Trace fall =
      world.sweep(body.origin, {body.origin.x, body.origin.y, world.bounds().min.z}, body.box);
  if (fall.started_solid) return SpawnFault::in_solid;
  return fall.normal.z > 0 ? SpawnFault::none : SpawnFault::no_floor;
}

std::string describe(SpawnFault fault, const tb::Spawn& spawn) {
  return fmt::format("a player who spawns at {:g} {:g} {:g} {}", spawn.origin.x, spawn.origin.y,
                     spawn.origin.z,
                     fault == SpawnFault::in_solid ? "is stuck in solid" : "has no floor below");
}

bool drop_blocked_spawns(tb::Map& map, std::string_view file_name) {
  std::vector<tb::Spawn> usable;
  std::vector<std::string> warnings = map.warnings;
  for (const tb::Spawn& spawn : map.spawns) {
    const SpawnFault fault = fault_of(spawn, map.world);
    const bool is_blocked = fault == SpawnFault::in_solid;
    if (!is_blocked) usable.push_back(spawn);
    if (fault == SpawnFault::none) continue;
    warnings.push_back(fmt::format("{}: {}{}", file_name, describe(fault, spawn),
                                   is_blocked ? ", so that spawn is not used" : ""));
  }
  if (usable.empty()) return false;
  map.spawns = std::move(usable);
  map.warnings = std::move(warnings);
  for (std::vector<tb::Spawn>& own : map.team_spawns)
    std::erase_if(own,
                  [&](const tb::Spawn& spawn) { return fault_of(spawn, map.world) == SpawnFault::in_solid; });
  return true;
}

}  // namespace arena
