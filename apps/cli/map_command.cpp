#include "cli/map_command.hpp"

#include <sstream>
#include <tickback/quake.hpp>

#include "cli/commands.hpp"
#include "cli/match.hpp"

namespace cli {
namespace {

std::string spawn_warning(const tb::Spawn& spawn, std::string_view fault) {
  std::ostringstream text;
  text << "a player who spawns at " << spawn.origin.x << ' ' << spawn.origin.y << ' ' << spawn.origin.z << ' '
       << fault;
  return text.str();
}

/// A move of no duration frees a player who is only slightly in solid, as the first real one would.
tb::quake::Body spawned_at(const tb::Spawn& spawn, const tb::World& world) {
  tb::quake::Body body;
  body.origin = spawn.origin;
  tb::quake::move(body, {}, world, tb::Duration::zero());
  return body;
}

}  // namespace

MapReport check_map(const tb::Map& map) {
  MapReport report{map.spawns.size(), 0, 0, map.entities.size(), map.warnings};
  for (const tb::MapEntity& entity : map.entities) report.brushes += entity.brushes.size();
  for (const tb::Spawn& spawn : map.spawns) {
    const tb::quake::Body body = spawned_at(spawn, map.world);
    const tb::Vec3 below{body.origin.x, body.origin.y, map.world.bounds().min.z};
    const tb::Trace fall = map.world.sweep(body.origin, below, body.box);
    if (fall.started_solid) {
      ++report.spawns_blocked;
      report.warnings.push_back(spawn_warning(spawn, "is stuck in solid"));
    } else if (fall.normal.z <= 0) {
      report.warnings.push_back(spawn_warning(spawn, "has no floor below"));
    }
  }
  return report;
}

namespace {

tb::Result<> map(const MatchOptions& options, Summary& summary) {
  return MapText::read(options).and_then(&MapText::parse).map([&](const tb::WadLevel& parsed) {
    const MapReport report = check_map(parsed.map);
    summary.add("brushes", report.brushes);
    summary.add("entities", report.entities);
    summary.add("spawns", report.spawns);
    summary.add("spawns_blocked", report.spawns_blocked);
    summary.add("warnings", report.warnings);
  });
}

}  // namespace

void add_map(const Command& program) {
  auto& options = program.keep<MatchOptions>();
  const Command command =
      program.add("map", "Checks a map", [&](Summary& summary) { return map(options, summary); });
  options.add_level_flag(command);
  command.text({"file", "FILE", "By default the built-in arena"}, options.map);
  command.json_flag();
}

}  // namespace cli
