#include <algorithm>
#include <array>
#include <cmath>
#include <tickback/moving_world.hpp>
#include <tickback/wad.hpp>

#include "gameplay/world/sectors.hpp"

namespace tb {
namespace {

using doom::Probe;
using doom::Room;
using wad::Line;
using wad::Sector;

Room opening_of(const Sector& sector, const MovingWorld* movers) {
  const auto offset = [&](MoverId mover) {
    return mover == wad::no_mover || movers == nullptr ? 0 : movers->pose(mover).offset.z;
  };
  return {sector.floor + offset(sector.lift), sector.ceiling + offset(sector.door)};
}

Room narrowed(const Room& a, const Room& b) {
  return {std::max(a.floor, b.floor), std::min(a.ceiling, b.ceiling)};
}

/// Visits the sector at the centre of the box and those beside each line that crosses it. Returns whether
/// one of those lines is a wall.
template <class Visit>
bool visit_sectors_under(const Sectors& level, const Probe& probe, const Visit& visit) {
  bool in_wall = false;
  visit(level.sectors[level.index_at(probe.feet)]);
  level.grid.near(probe.feet, probe.radius, [&](std::size_t index) {
    const Line& line = level.lines[index];
    if (!line.crosses(probe.feet.x, probe.feet.y, probe.radius)) return;
    in_wall = in_wall || line.is_wall();
    visit(level.sectors[line.front]);
    if (line.back != wad::none) visit(level.sectors[line.back]);
  });
  return in_wall;
}

/// The share of `displacement` at which a point that starts at (x, y) meets the line, or more than 1.
double meeting(const Line& line, double x, double y, Vec3 displacement) {
  constexpr double never = 2;
  const double before = line.side_of(x, y);
  const double after = line.side_of(x + displacement.x, y + displacement.y);
  if (before == after || before * after > 0) return never;
  const double share = before / (before - after);
  const double dx = line.dx;
  const double dy = line.dy;
  const double along =
      (x + displacement.x * share - line.x) * dx + (y + displacement.y * share - line.y) * dy;
  return along >= 0 && along <= dx * dx + dy * dy ? share : never;
}

/// For a level that has `solids`.
doom::SweptTerrain swept(const World& at_rest, const MovingWorld* movers) {
  return doom::SweptTerrain(movers != nullptr ? static_cast<const Collision&>(*movers) : at_rest);
}

}  // namespace

Room SectorTerrain::room(const Probe& probe) const {
  if (sectors_->solids) {
    Room room = swept(*sectors_->solids, movers_).room(probe);
    // Sweeps stop 1/32 short of both floor and ceiling, but levels have openings just as tall as a player.
    room.ceiling += 1.F / 16;
    return room;
  }
  Room room{-Brush::max_coordinate, Brush::max_coordinate};
  const bool in_wall = visit_sectors_under(
      *sectors_, probe, [&](const Sector& sector) { room = narrowed(room, opening_of(sector, movers_)); });
  room.in_wall = in_wall;
  return room;
}

std::optional<doom::Contact> SectorTerrain::contact(const Probe& probe, Vec3 displacement) const {
  if (sectors_->solids) return swept(*sectors_->solids, movers_).contact(probe, displacement);
  const auto blocks = [&](const Line& line) {
    if (line.back == wad::none) return line.side_of(probe.feet.x, probe.feet.y) < 0;
    const Room opening = narrowed(opening_of(sectors_->sectors[line.front], movers_),
                                  opening_of(sectors_->sectors[line.back], movers_));
    return line.impassable || !probe.passes(opening.floor, opening.ceiling);
  };
  const double lead_x = displacement.x > 0 ? probe.radius : -probe.radius;
  const double lead_y = displacement.y > 0 ? probe.radius : -probe.radius;
  const std::array<std::array<double, 2>, 3> corners{
      {{lead_x, lead_y}, {-lead_x, lead_y}, {lead_x, -lead_y}}};
  const float reach = probe.radius + std::max(std::abs(displacement.x), std::abs(displacement.y)) + 1;

  const Line* first = nullptr;
  double earliest = 1;
  sectors_->grid.near(probe.feet, reach, [&](std::size_t index) {
    const Line& line = sectors_->lines[index];
    if (!line.crosses(probe.feet.x, probe.feet.y, reach) || !blocks(line)) return;
    for (const auto& [x, y] : corners) {
      const double share = meeting(line, probe.feet.x + x, probe.feet.y + y, displacement);
      if (share >= earliest) continue;
      earliest = share;
      first = &line;
    }
  });
  if (first == nullptr) return std::nullopt;
  const Vec3 normal = normalize(Vec3{first->dy, -first->dx, 0});
  return doom::Contact{static_cast<float>(earliest), dot(normal, displacement) < 0 ? normal : -normal};
}

int SectorTerrain::water_level(const Probe& probe, float eye) const {
  return sectors_->solids ? swept(*sectors_->solids, movers_).water_level(probe, eye) : 0;
}

doom::Surface SectorTerrain::surface(const Probe& probe) const {
  if (!sectors_->has_friction) return {};
  // A lift's height is not on the grid that the player's is rounded to.
  // Sweeps also leave a player 1/32 above the floor.
  const float feet = probe.feet.z - (sectors_->solids ? 1.F / 16 : 1.F / 64);
  const Sector* stickiest = nullptr;
  visit_sectors_under(*sectors_, probe, [&](const Sector& sector) {
    if (!sector.has_friction || opening_of(sector, movers_).floor < feet) return;
    if (stickiest == nullptr || sector.surface.friction < stickiest->surface.friction) stickiest = &sector;
  });
  return stickiest == nullptr ? doom::Surface{} : stickiest->surface;
}

}  // namespace tb
