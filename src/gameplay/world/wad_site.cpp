#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "gameplay/world/wad_parts.hpp"

namespace tb::wad {
namespace {

/// Authors raise a ceiling as far as the format goes, and that would take the level out of a game's range.
constexpr float max_height = 30000;

/// Nothing if the line names a vertex that the level does not have, or has no side in any sector.
std::optional<Line> resolved(Plan::Line& line, const Plan& plan) {
  const auto sector_of = [&](Index side) {
    return side < plan.sidedefs.size() && plan.sidedefs[side] < plan.sectors.size() ? plan.sidedefs[side]
                                                                                    : none;
  };
  if (std::max(line.from, line.to) >= plan.vertices.size()) return std::nullopt;
  if (sector_of(line.front) == none) {
    std::swap(line.front, line.back);
    std::swap(line.from, line.to);
  }
  const Plan::Vertex& from = plan.vertices[line.from];
  const Plan::Vertex& to = plan.vertices[line.to];
  if (sector_of(line.front) == none || std::isnan(from.x + from.y + to.x + to.y)) return std::nullopt;
  return Line{{from.x, from.y, to.x - from.x, to.y - from.y},
              sector_of(line.front),
              sector_of(line.back),
              line.blocks != Blocks::nothing};
}

}  // namespace

Result<Site> make_site(Plan plan, Warnings& warnings) {
  Site site{std::move(plan)};
  std::vector<Plan::Line> kept;
  for (std::size_t i = 0; i < site.plan.lines.size(); ++i) {
    Plan::Line& source = site.plan.lines[i];
    const bool is_two_sided = source.front != none && source.back != none;
    const std::optional<Line> line = resolved(source, site.plan);
    if (!line) {
      warnings.list("LINEDEFS", "these lines lack a vertex or a side, and are left out", static_cast<int>(i));
      continue;
    }
    if (is_two_sided && line->back == none)
      warnings.list("LINEDEFS", "these lines have a side in no sector, and are walls", static_cast<int>(i));
    site.sectors.lines.push_back(*line);
    kept.push_back(source);
  }
  site.plan.lines = std::move(kept);

  for (const Plan::Sector& source : site.plan.sectors) {
    for (const int tag : source.tags) {
      if (tag != 0) site.tagged[tag].push_back(static_cast<Index>(site.sectors.sectors.size()));
    }
    site.sectors.sectors.push_back({std::clamp(source.floor, -max_height, max_height),
                                    std::clamp(source.ceiling, -max_height, max_height)});
  }
  Result<LineGrid> grid = LineGrid::create(site.sectors.lines);
  if (!grid) return fail(grid.error());
  site.sectors.grid = std::move(*grid);
  return site;
}

}  // namespace tb::wad
