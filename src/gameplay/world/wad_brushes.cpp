#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "gameplay/world/bounds.hpp"
#include "gameplay/world/wad_parts.hpp"

namespace tb::wad {
namespace {

using world::Vec3d;

constexpr double fence_half_width = 1.0 / 16;
constexpr std::size_t max_level_faces = 2'000'000;
/// A slope is cut off here, however steep it is.
constexpr double highest_slope = 30000;

/// The plane that has all that is under the slope behind it.
Plane plane_over(const Slope& slope) {
  return world::plane_through({0, 0, slope.base}, {-slope.x, -slope.y, 1});
}

class BrushMaker {
 public:
  BrushMaker(const Site& site, std::vector<Mover>& movers)
      : site_(site), level_(site.sectors), movers_(movers) {}

  Result<std::vector<Brush>> make(const Layout& layout, std::span<const std::vector<Slab>> slabs) {
    for (const Cell& cell : layout.cells) make_room_for(cell);
    for (const Cell& cell : layout.cells) {
      fill(cell, cell.sector == none ? std::span<const Slab>() : slabs[cell.sector]);
      if (faces_ > max_level_faces)
        return refuse(Lump::sectors,
                      "the level needs more than " + std::to_string(max_level_faces) + " faces");
    }
    add_shell(level_.grid.bounds().min - Vec3{rock_margin, rock_margin, 0},
              level_.grid.bounds().max + Vec3{rock_margin, rock_margin, 0});
    for (const Index wall : layout.bare_walls) add_fence(level_.lines[wall], Material::solid);
    for (std::size_t i = 0; i < level_.lines.size(); ++i) {
      const Line& line = level_.lines[i];
      if (!line.impassable || line.back == none || line.is_point()) continue;
      add_fence(line, site_.plan.lines[i].blocks == Blocks::everything ? Material::solid : Material::clip);
    }
    return std::move(still_);
  }

 private:
  [[nodiscard]] Slope floor_of(Index sector) const {
    return site_.plan.sectors[sector].floor_slope.value_or(Slope{0, 0, level_.sectors[sector].floor});
  }
  [[nodiscard]] Slope ceiling_of(Index sector) const {
    return site_.plan.sectors[sector].ceiling_slope.value_or(Slope{0, 0, level_.sectors[sector].ceiling});
  }
  [[nodiscard]] float lift_travel(Index sector) const {
    return level_.sectors[sector].lift == no_mover ? 0 : movers_[level_.sectors[sector].lift].travel.z;
  }

  void make_room_for(const Cell& cell) {
    if (cell.sector == none) return;
    for (const Edge& edge : cell.outline) {
      const double floor = floor_of(cell.sector).height_at(edge.from.x, edge.from.y);
      for (const double height : {floor, floor + lift_travel(cell.sector),
                                  ceiling_of(cell.sector).height_at(edge.from.x, edge.from.y)}) {
        const auto within = static_cast<float>(std::clamp(height, -highest_slope, highest_slope));
        bottom_ = std::min(bottom_, within - rock_margin);
        top_ = std::max(top_, within + rock_margin);
      }
    }
  }

  void fill(const Cell& cell, std::span<const Slab> slabs) {
    if (cell.sector == none) return add(cell.outline, bottom_, top_, Material::solid);
    const Plan::Sector& plan = site_.plan.sectors[cell.sector];
    const Sector& sector = level_.sectors[cell.sector];
    // A floor that rises must reach far enough down to leave no gap under it.
    const Slope base{0, 0, bottom_ - std::max(0.F, lift_travel(cell.sector))};
    add_between(cell.outline, base, floor_of(cell.sector), plan.sky_floor ? Material::sky : Material::solid,
                sector.lift);
    add_between(cell.outline, ceiling_of(cell.sector), {0, 0, top_},
                plan.sky_ceiling ? Material::sky : Material::solid, sector.door);
    for (const Slab& slab : slabs) {
      Slope low = floor_of(slab.control), high = ceiling_of(slab.control);
      // Vavoom's kind has its control sector upside down.
      if (level_.sectors[slab.control].floor > level_.sectors[slab.control].ceiling) std::swap(low, high);
      // One with no thickness can still be stood on.
      if (low == high) low.base -= 2 * fence_half_width;
      add_between(cell.outline, low, high, slab.material, no_mover);
    }
  }

  void add_between(const Outline& outline, const Slope& low, const Slope& high, Material material,
                   MoverId mover) {
    if (low.is_flat() && high.is_flat()) {
      const auto within = [](double height) {
        return static_cast<float>(std::clamp(height, -2 * highest_slope, 2 * highest_slope));
      };
      if (within(low.base) < within(high.base))
        add(outline, within(low.base), within(high.base), material, mover);
      return;
    }
    std::vector<Plane> planes{flipped(plane_over(low)),
                              plane_over(high),
                              {0, 0, 1, top_ + 1},
                              {0, 0, -1, 1 - std::min<double>(bottom_, low.is_flat() ? low.base : bottom_)}};
    for (const Edge& edge : outline) planes.push_back(edge.plane);
    // Its cost grows with the square of its sides.
    faces_ += planes.size() * planes.size() / 4;
    Result<Brush> brush = make_brush(planes, material);
    if (brush && !brush->faces.empty()) brushes_of(mover).push_back(std::move(*brush));
  }

  /// Holds everything in, even where a level's sectors are not closed.
  void add_shell(Vec3 min, Vec3 max) {
    const Vec3 low = min - Vec3{rock_margin, rock_margin, 0};
    const Vec3 high = max + Vec3{rock_margin, rock_margin, 0};
    const Outline whole = rectangle(low.x, low.y, high.x, high.y);
    add(whole, bottom_ - rock_margin, bottom_, Material::solid);
    add(whole, top_, top_ + rock_margin, Material::solid);
    for (const Outline& side :
         {rectangle(low.x, low.y, min.x, high.y), rectangle(max.x, low.y, high.x, high.y),
          rectangle(low.x, low.y, high.x, min.y), rectangle(low.x, max.y, high.x, high.y)}) {
      add(side, bottom_, top_, Material::solid);
    }
  }

  void add_fence(const Line& line, Material material) {
    const Vec3d from{line.x, line.y, 0};
    const Vec3d to = from + Vec3d{line.dx, line.dy, 0};
    const Vec3d left = world::normal_of(front_of(line)) * fence_half_width;
    // A wall's face is on its line, as it would be with rock behind it.
    const Vec3d right = line.back == none ? Vec3d{} : left;
    add(outline_through({from - right, to - right, to + left, from + left}), bottom_, top_, material);
  }

  void add(const Outline& outline, float bottom, float top, Material material, MoverId mover = no_mover) {
    brushes_of(mover).push_back(prism(outline, bottom, top, material));
    faces_ += outline.size() + 2;
  }

  std::vector<Brush>& brushes_of(MoverId mover) {
    return mover == no_mover ? still_ : movers_[mover].brushes;
  }

  const Site& site_;
  const Sectors& level_;
  std::vector<Mover>& movers_;
  std::vector<Brush> still_;
  float bottom_ = world::infinity, top_ = -world::infinity;
  std::size_t faces_ = 0;
};

}  // namespace

Result<std::vector<Brush>> make_brushes(const Site& site, const Layout& layout,
                                        std::span<const std::vector<Slab>> slabs,
                                        std::vector<Mover>& movers) {
  return BrushMaker(site, movers).make(layout, slabs);
}

}  // namespace tb::wad
