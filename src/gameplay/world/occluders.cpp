#include <algorithm>
#include <tickback/map.hpp>
#include <tickback/occluders.hpp>

#include "gameplay/world/beam.hpp"
#include "gameplay/world/triangles.hpp"

namespace tb {
namespace {

using world::Beam;
using world::Box;
using world::Floats;
using world::Slices;

/// The flood of open space gets through this many triangles of an ordinary level before its work runs out.
constexpr std::size_t affordable_triangles = 20'000;

/// Nothing if the boxes are not apart along that axis.
std::optional<Beam> beam_between(const Slices& slices, const Box& a, const Box& b) {
  const std::size_t axis = slices.axes().w;
  if (a.max[axis] < b.min[axis]) return Beam(slices, a, b);
  if (b.max[axis] < a.min[axis]) return Beam(slices, b, a);
  return std::nullopt;
}

bool stops_again(const Beam& beam, Occluders::Hint& hint) {
  constexpr int drift = 4;
  const int first = std::max(beam.first_slice(), hint.slice + 1 - hint.depth);
  beam.prefetch_slices(first, std::min<int>(beam.last_slice(), hint.slice));
  const std::optional<int> stop = beam.stop(first, std::min(beam.last_slice(), hint.slice + drift));
  if (stop) hint.slice = static_cast<std::uint16_t>(*stop);
  return stop.has_value();
}

/// Finds how few of the slices from `first` to `stop` will do, so that the next try is short.
std::uint8_t depth_needed(const Beam& beam, int first, int stop) {
  const int most = std::min(stop + 1 - first, 255);
  int depth = 1;
  while (depth < most && !beam.stop(stop + 1 - depth, stop)) depth *= 3;
  return static_cast<std::uint8_t>(std::min(depth, most));
}

bool is_closed(const Slices& slices, int w, const Box& box) {
  const Slices::Axes axes = slices.axes();
  const auto min = box.min.to<world::Ints>(), max = box.max.to<world::Ints>();
  for (int u = min[axes.u]; u <= max[axes.u]; u += 64) {
    const Slices::Window window(slices, w, u, std::min(u + 63, max[axes.u]));
    for (int v = min[axes.v]; v <= max[axes.v]; ++v) {
      if (window.row(v) != 0) return false;
    }
  }
  return true;
}

}  // namespace

Occluders::Occluders(const Map& map) {
  std::vector<Vec3> seeds;
  for (const Spawn& spawn : map.spawns) seeds.push_back(spawn.origin);
  for (const std::vector<Spawn>& own : map.team_spawns) {
    for (const Spawn& spawn : own) seeds.push_back(spawn.origin);
  }
  for (const Trigger& trigger : map.triggers) {
    if (trigger.effect == Trigger::Effect::teleport) seeds.push_back(trigger.teleport.origin);
  }
  const auto triangles =
      map.world.triangles_ ? map.world.triangles_->walls() : std::span<const world::Triangle>{};
  const auto flood = [&](std::span<const world::Triangle> walls) {
    return world::find_open_space(*map.world.solids_, walls, map.world.bounds(), seeds);
  };
  world::OpenSpace space = flood(triangles);
  std::optional<world::GroundSheet> ground;
  if (!triangles.empty() && !(space.is_sealed && space.is_exact)) {
    const std::vector<world::Piece> pieces = world::pieces_of(triangles);
    ground = world::GroundSheet::among(pieces);
    // Leaving triangles out can only open more space, so it never hides what is in sight.
    if (!space.is_exact && triangles.size() > affordable_triangles)
      space = flood(world::coarsest_of(pieces, affordable_triangles));
  }
  if (!space.volumes.empty() || ground) grid_ = std::make_shared<world::SliceGrid>(space, std::move(ground));
}

bool Occluders::hides(const Bounds& eyes, const Bounds& target, Hint& hint) const {
  if (!grid_) return false;
  if (grid_->ground() && grid_->ground()->parts(Box::of(eyes), Box::of(target))) return true;
  Box a, b;
  if (!grid_->to_cells(eyes, a) || !grid_->to_cells(target, b)) return false;
  if (hint.depth > 0 && hint.axis < 3) {
    const std::optional<Beam> beam = beam_between(grid_->along(hint.axis), a, b);
    if (beam && stops_again(*beam, hint)) return true;
  }
  for (std::uint8_t axis = 0; axis < 3; ++axis) {
    const std::optional<Beam> beam = beam_between(grid_->along(axis), a, b);
    const std::optional<int> centre = beam ? beam->centre_stop() : std::nullopt;
    if (!centre) continue;
    // What narrows the beam long before its centre is stopped seldom helps.
    constexpr int run_up = 3;
    const int first = std::max(beam->first_slice(), *centre - run_up);
    const std::optional<int> stop = beam->stop(first, beam->last_slice());
    if (!stop) continue;
    hint = {static_cast<std::uint16_t>(*stop), axis, depth_needed(*beam, first, *stop)};
    return true;
  }
  return false;
}

Bounds Occluders::confine(const Bounds& box, Vec3 start) const {
  Box cells;
  if (!grid_ || !grid_->to_cells(box, cells)) return box;
  const Floats from = grid_->to_cells(start);
  if (!cells.overlaps({from, from})) return box;
  const auto square = from.to<world::Ints>();
  Bounds confined = box;
  constexpr std::array members{&Vec3::x, &Vec3::y, &Vec3::z};
  for (const std::size_t axis : {2U, 0U, 1U}) {
    const Slices& slices = grid_->along(axis);
    const Slices::Axes axes = slices.axes();
    const auto passes = [&](int slice) {
      return slices.is_open(slice, square[axes.u], square[axes.v]) || !is_closed(slices, slice, cells);
    };
    int below = square[axis], above = below + 1;
    while (static_cast<float>(above) < cells.max[axis] && passes(above)) ++above;
    while (static_cast<float>(below) > cells.min[axis] && passes(below)) --below;
    cells.max.set(axis, std::min(cells.max[axis], static_cast<float>(above)));
    cells.min.set(axis, std::max(cells.min[axis], static_cast<float>(below)));
    confined.max.*members[axis] = std::min(box.max.*members[axis], grid_->to_units(axis, above));
    confined.min.*members[axis] = std::max(box.min.*members[axis], grid_->to_units(axis, below));
  }
  return confined;
}

}  // namespace tb
