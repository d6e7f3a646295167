// ZDoom's sloped floors and ceilings, and its 3D floors.

#include <algorithm>
#include <cmath>
#include <set>

#include "gameplay/world/wad_parts.hpp"

namespace tb::wad {
namespace {

using world::Vec3d;

constexpr std::size_t max_slabs = 1'000'000;
/// Bounds the search for the farthest corner, which is made for each line that slopes a sector.
constexpr std::size_t max_corners_tried = std::size_t{1} << 26;

/// The members that make a floor, or a ceiling.
struct Flat {
  float Sector::*height;
  std::optional<Slope> Plan::Sector::*slope;
  std::optional<float> Plan::Vertex::*vertex_height;
  std::size_t argument;  ///< Of a special that has one for the floor and then one for the ceiling.
  int copying_thing;
};
constexpr std::array<Flat, 2> flats{
    {{&Sector::floor, &Plan::Sector::floor_slope, &Plan::Vertex::floor, 0, 9510},
     {&Sector::ceiling, &Plan::Sector::ceiling_slope, &Plan::Vertex::ceiling, 1, 9511}}};

std::optional<Slope> slope_through(Vec3d a, Vec3d b, Vec3d c) {
  const Vec3d normal = cross(b - a, c - a);
  return Slope::of_equation(normal.x, normal.y, normal.z, -dot(normal, a));
}

class SlopeMaker {
 public:
  SlopeMaker(Site& site, Warnings& warnings)
      : site_(site), warnings_(warnings), corners_(site.plan.sectors.size()) {
    for (std::size_t i = 0; i < site.plan.lines.size(); ++i) {
      for (const Index sector : {site.sectors.lines[i].front, site.sectors.lines[i].back}) {
        if (sector != none) corners_[sector].insert({site.plan.lines[i].from, site.plan.lines[i].to});
      }
    }
  }

  void make(const Flat& flat) {
    for (std::size_t i = 0; i < site_.plan.lines.size(); ++i) {
      if (site_.plan.lines[i].special == plane_align)
        align(flat, site_.sectors.lines[i], site_.plan.lines[i].arguments);
    }
    for (Index sector = 0; sector < corners_.size(); ++sector) slope_by_vertices(flat, sector);
    for (const Plan::Thing& thing : site_.plan.things) {
      if (thing.type == flat.copying_thing)
        copy_tagged(flat, thing.arguments[0], site_.sectors.index_at(thing.place));
    }
    for (std::size_t i = 0; i < site_.plan.lines.size(); ++i) {
      if (site_.plan.lines[i].special == plane_copy)
        copy_across(flat, site_.sectors.lines[i], site_.plan.lines[i].arguments);
    }
  }

 private:
  [[nodiscard]] float height(const Flat& flat, Index sector) const {
    return site_.sectors.sectors[sector].*flat.height;
  }

  /// The sector meets its neighbour's height at the line, and has its own at the corner farthest from it.
  void align(const Flat& flat, const Line& line, const Plan::Arguments& arguments) {
    // Early levels give the ceiling's side in the upper bits of the floor's argument.
    int side = arguments.at(flat.argument) & 3;
    if (flat.argument == 1 && side == 0) side = arguments[0] >> 2 & 3;
    if ((side != 1 && side != 2) || line.back == none) return;
    const Index sector = side == 1 ? line.front : line.back;
    corners_tried_ += corners_[sector].size();
    if (corners_tried_ > max_corners_tried)
      return warnings_.add("LINEDEFS", "there are too many slopes, so a floor or ceiling is flat");

    const auto away = [&](Index corner) {
      return std::abs(line.side_of(site_.plan.vertices[corner].x, site_.plan.vertices[corner].y));
    };
    const Plan::Vertex& farthest = site_.plan.vertices[std::ranges::max(corners_[sector], {}, away)];
    const double at_line = height(flat, side == 1 ? line.back : line.front);
    site_.plan.sectors[sector].*flat.slope =
        slope_through({line.x, line.y, at_line}, {line.x + line.dx, line.y + line.dy, at_line},
                      {farthest.x, farthest.y, height(flat, sector)});
  }

  void slope_by_vertices(const Flat& flat, Index sector) {
    if (corners_[sector].size() != 3) return;
    std::vector<Vec3d> points;
    bool has_height = false;
    for (const Index corner : corners_[sector]) {
      const Plan::Vertex& vertex = site_.plan.vertices[corner];
      has_height = has_height || (vertex.*flat.vertex_height).has_value();
      points.push_back({vertex.x, vertex.y, (vertex.*flat.vertex_height).value_or(height(flat, sector))});
    }
    if (has_height) site_.plan.sectors[sector].*flat.slope = slope_through(points[0], points[1], points[2]);
  }

  void copy(const Flat& flat, Index from, Index to) {
    if (from == none || to == none) return;
    site_.plan.sectors[to].*flat.slope =
        (site_.plan.sectors[from].*flat.slope).value_or(Slope{0, 0, height(flat, from)});
  }

  void copy_tagged(const Flat& flat, int tag, Index to) {
    if (!site_.with_tag(tag).empty()) copy(flat, site_.with_tag(tag).front(), to);
  }

  /// The first four arguments are tags to copy from. Two bits each of the last copy from one side to the
  /// other.
  void copy_across(const Flat& flat, const Line& line, const Plan::Arguments& arguments) {
    copy_tagged(flat, arguments.at(flat.argument), line.front);
    copy_tagged(flat, arguments.at(2 + flat.argument), line.back);
    const int share = arguments[4] >> (2 * flat.argument) & 3;
    if (share == 1) copy(flat, line.front, line.back);
    if (share == 2) copy(flat, line.back, line.front);
  }

  Site& site_;
  Warnings& warnings_;
  std::vector<std::set<Index>> corners_;  ///< The vertices of each sector.
  std::size_t corners_tried_ = 0;
};

}  // namespace

void add_slopes(Site& site, Warnings& warnings) {
  SlopeMaker maker(site, warnings);
  for (const Flat& flat : flats) maker.make(flat);
}

Result<std::vector<std::vector<Slab>>> slabs_of(const Site& site) {
  constexpr int kind_bits = 3, swimmable = 2, not_solid = 3, shots_pass = 32;
  std::vector<std::vector<Slab>> slabs(site.plan.sectors.size());
  std::size_t count = 0;
  for (std::size_t i = 0; i < site.plan.lines.size(); ++i) {
    const Plan::Line& line = site.plan.lines[i];
    const int type = line.arguments[1];
    if (line.special != sector_set_3d_floor || (type & kind_bits) == not_solid) continue;
    const Material material = (type & kind_bits) == swimmable ? Material::water
                              : (type & shots_pass) != 0      ? Material::clip
                                                              : Material::solid;
    count += site.with_tag(line.arguments[0]).size();
    if (count > max_slabs) return refuse(Lump::linedefs, "there are more than 1000000 3D floors");
    for (const Index sector : site.with_tag(line.arguments[0]))
      slabs[sector].push_back({site.sectors.lines[i].front, material});
  }
  for (Index sector = 0; sector < slabs.size(); ++sector) {
    if (site.plan.sectors[sector].is_under_water) slabs[sector].push_back({sector, Material::water});
  }
  return slabs;
}

}  // namespace tb::wad
