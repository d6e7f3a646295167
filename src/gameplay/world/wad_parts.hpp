#pragma once

#include <map>
#include <optional>
#include <span>
#include <tickback/map.hpp>
#include <vector>

#include "gameplay/world/outline.hpp"
#include "gameplay/world/wad_plan.hpp"

// The steps from a level's plan to a Map, in their order. Errors and warnings read `LUMP: cause`.

namespace tb::wad {

/// How thick the rock is around a level.
inline constexpr float rock_margin = 64;

/// A level while it is being built. Each line and sector of `sectors` has the index that it has in `plan`.
struct Site {
  Plan plan;
  Sectors sectors = {};
  std::map<int, std::vector<Index>> tagged = {};  ///< The sectors that have each tag but 0.

  [[nodiscard]] std::span<const Index> with_tag(int tag) const {
    const auto found = tagged.find(tag);
    return found == tagged.end() ? std::span<const Index>() : found->second;
  }
};

/// A convex piece of the level's area. No line runs through one.
struct Cell {
  Outline outline;
  Index sector = none;  ///< None in solid rock.
};

struct Layout {
  std::vector<Cell> cells;
  std::vector<Index> bare_walls;  ///< The one-sided lines that have no rock behind them.
};

/// A 3D floor: the space between the floor and the ceiling of a control sector, set into another.
struct Slab {
  Index control = none;
  Material material = Material::solid;
};

/// Checks every index, and leaves out the lines that belong to no sector.
[[nodiscard]] Result<Site> make_site(Plan plan, Warnings& warnings);

/// Builds the nodes from the lines, so it does not matter which kind the file has, or whether they are stale.
[[nodiscard]] Result<Layout> build_nodes(Sectors& level);

/// Slopes the floors and ceilings that the lines, the vertices and the things say should slope.
void add_slopes(Site& site, Warnings& warnings);
/// The 3D floors of each sector.
[[nodiscard]] Result<std::vector<std::vector<Slab>>> slabs_of(const Site& site);

/// Gives sectors their friction and their movers, which get no brushes yet, and adds the triggers of those.
[[nodiscard]] Result<> add_specials(Site& site, Map& map, Warnings& warnings);

/// Fills all but the open space with brushes. Those of doors and lifts go to `movers`; the rest are returned.
[[nodiscard]] Result<std::vector<Brush>> make_brushes(const Site& site, const Layout& layout,
                                                      std::span<const std::vector<Slab>> slabs,
                                                      std::vector<Mover>& movers);

/// The things that can be stood on, as brushes. It warns of the others that would change where a player can
/// go.
[[nodiscard]] std::vector<Brush> bridges_of(const Site& site, Warnings& warnings);

/// Adds the spawns, the teleporters and an entity for each thing. The map's world must be there already.
[[nodiscard]] Result<> add_things(const Site& site, Map& map, Warnings& warnings);

[[nodiscard]] inline bool is_teleporter(const Plan::Line& line) {
  return line.special == teleport || line.special == teleport_no_fog || line.special == teleport_no_stop;
}

/// Adds a copy of `trigger` for each way in which a player can set a line's special off.
[[nodiscard]] Result<> add_triggers(const Site& site, std::size_t line, Trigger trigger, Map& map);

}  // namespace tb::wad
