#include "cli/map_command.hpp"

#include <tickback/gltf.hpp>

#include "arena/level/level.hpp"
#include "arena/level/spawns.hpp"
#include "cli/commands.hpp"
#include "cli/match.hpp"
#include "cli/output_file.hpp"

namespace cli {
namespace {

tb::Result<> export_map(const tb::Map& map, const std::string& path, MapReport& report) {
  if (!map.movers.empty() || !map.triggers.empty())
    report.warnings.emplace_back("doors, lifts and triggers are left out of the export");
  if (arena::has_ladders(map)) report.warnings.emplace_back("ladders cannot be climbed in the export");
  return OutputFile::create(path).and_then([&](OutputFile&& file) {
    file.write(tb::to_glb(map));
    return file.close();
  });
}

}  // namespace

MapReport check_map(const tb::Map& map) {
  MapReport report{map.spawns.size(), 0, 0, 0, map.entities.size(), map.warnings};
  for (const tb::Mesh& mesh : map.meshes) report.triangles += mesh.indices.size() / 3;
  for (const tb::MapEntity& entity : map.entities) report.brushes += entity.brushes.size();
  for (const tb::Spawn& spawn : map.spawns) {
    const arena::SpawnFault fault = arena::fault_of(spawn, map.world);
    if (fault == arena::SpawnFault::in_solid) ++report.spawns_blocked;
    if (fault != arena::SpawnFault::none) report.warnings.push_back(describe(fault, spawn));
  }
  if (const tb::Result<> fits = arena::check_extent(map); !fits)
    report.warnings.push_back(fits.error().message + ", so the arena will not play it");
  return report;
}

tb::Result<> run_map(const MatchOptions& options, const std::string& export_to, Summary& summary) {
  return MapText::read(options)
      .and_then(&MapText::parse)
      .and_then([&](const tb::WadLevel& parsed) -> tb::Result<> {
        MapReport report = check_map(parsed.map);
        if (!export_to.empty()) {
          if (tb::Result<> written = export_map(parsed.map, export_to, report); !written) return written;
        }
        if (!parsed.map.game.empty()) summary.add("game", parsed.map.game);
        summary.add("brushes", report.brushes);
        summary.add("triangles", report.triangles);
        summary.add("entities", report.entities);
        summary.add("spawns", report.spawns);
        summary.add("spawns_blocked", report.spawns_blocked);
        summary.add("warnings", report.warnings);
        if (report.spawns_blocked == 0) return {};
        return tb::fail("the map has spawns in solid, which a server will not use: see warnings",
                        tb::Error::Kind::system);
      });
}

}  // namespace cli
