#include <algorithm>
#include <tickback/wad.hpp>
#include <utility>

#include "gameplay/world/wad_parts.hpp"

namespace tb {
namespace wad {
namespace {

/// A compiled script file with nothing in it is no longer than this.
constexpr std::size_t empty_behavior_size = 40;

/// With the doors and lifts at rest.
World whole_world(std::vector<Brush> brushes, const std::vector<Mover>& movers) {
  for (const Mover& mover : movers) brushes.insert(brushes.end(), mover.brushes.begin(), mover.brushes.end());
  return World(brushes);
}

void warn_of_moving_slabs(const Site& site, std::span<const std::vector<Slab>> slabs, Warnings& warnings) {
  for (const std::vector<Slab>& of_sector : slabs) {
    for (const Slab& slab : of_sector) {
      const Sector& control = site.sectors.sectors[slab.control];
      if (slab.material != Material::water && (control.lift != no_mover || control.door != no_mover))
        return warnings.add("SECTORS", "3D floors that should move stand still");
    }
  }
}

Result<Map> make_map(Site& site, Warnings& warnings) {
  const Result<Layout> layout = build_nodes(site.sectors);
  if (!layout) return fail(layout.error());
  add_slopes(site, warnings);
  const Result<std::vector<std::vector<Slab>>> slabs = slabs_of(site);
  if (!slabs) return fail(slabs.error());
  Map map;
  if (Result<> added = add_specials(site, map, warnings); !added) return fail(added.error());
  warn_of_moving_slabs(site, *slabs, warnings);
  Result<std::vector<Brush>> brushes = make_brushes(site, *layout, *slabs, map.movers);
  if (!brushes) return fail(brushes.error());
  const std::vector<Brush> bridges = bridges_of(site, warnings);
  brushes->insert(brushes->end(), bridges.begin(), bridges.end());
  map.world = World(*brushes);

  const auto is_sloped = [](const Plan::Sector& sector) {
    return sector.floor_slope || sector.ceiling_slope;
  };
  if (!bridges.empty() || std::ranges::any_of(site.plan.sectors, is_sloped) ||
      !std::ranges::all_of(*slabs, &std::vector<Slab>::empty))
    site.sectors.solids = map.movers.empty() ? map.world : whole_world(*brushes, map.movers);
  map.entities.push_back({"worldspawn", 0, {}, std::move(*brushes)});
  if (Result<> added = add_things(site, map, warnings); !added) return fail(added.error());
  return map;
}

Result<WadLevel> load(const LevelLumps& lumps) {
  Warnings warnings;
  const std::optional<std::string_view> text = lumps[Lump::textmap];
  Result<Plan> plan = text ? read_udmf(*text, warnings) : read_binary(lumps, warnings);
  if (!plan) return fail(plan.error());
  if (lumps[Lump::behavior].value_or("").size() > empty_behavior_size)
    warnings.add("BEHAVIOR", "the level's scripts are not run");
  for (const std::string_view name : lumps.rule_lumps)
    warnings.list(
        "directory",
        "these lumps are not read, so any gravity, rules or solid things that they define do not apply",
        name);
  Result<Site> site = make_site(std::move(*plan), warnings);
  if (!site) return fail(site.error());
  Result<Map> map = make_map(*site, warnings);
  if (!map) return fail(map.error());
  map->warnings = warnings.texts();
  return WadLevel{lumps.name, std::move(*map), std::make_shared<const Sectors>(std::move(site->sectors))};
}

}  // namespace
}  // namespace wad

Result<WadLevel> parse_wad_level(std::string_view bytes, std::string_view level, std::string_view file_name) {
  const Result<wad::LevelLumps> lumps = wad::find_level(bytes, level, file_name);
  if (!lumps) return fail(lumps.error());
  Result<WadLevel> loaded = wad::load(*lumps);
  if (!loaded) return fail(wad::in_level(file_name, lumps->name, loaded.error().message));
  for (std::string& warning : loaded->map.warnings) warning = wad::in_level(file_name, lumps->name, warning);
  return loaded;
}

}  // namespace tb
