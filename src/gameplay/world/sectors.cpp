#include "gameplay/world/sectors.hpp"

#include <cmath>
#include <numeric>
#include <string>
#include <utility>

#include "gameplay/world/bounds.hpp"
#include "gameplay/world/wad_file.hpp"

namespace tb {
namespace wad {
namespace {

constexpr float square_size = 128;
/// These bound the time of a query, and that of loading.
constexpr std::uint32_t max_lines_a_square = 4096;
constexpr std::size_t max_squares_tested = std::size_t{1} << 22;

Bounds bounds_of(const Line& line) {
  const Vec3 from{line.x, line.y, 0};
  const Vec3 to{line.x + line.dx, line.y + line.dy, 0};
  return world::merged({from, from}, {to, to});
}

/// The nearest of `count` squares, also for a distance that is not a number.
std::size_t square_at(float distance, std::size_t count) {
  if (!(distance > 0)) return 0;
  return static_cast<std::uint32_t>(std::min(distance / square_size, static_cast<float>(count - 1)));
}

}  // namespace

bool Line::crosses(double centre_x, double centre_y, double radius) const {
  return std::abs(2 * (centre_x - x) - dx) < 2 * radius + std::abs(dx) &&
         std::abs(2 * (centre_y - y) - dy) < 2 * radius + std::abs(dy) &&
         std::abs(side_of(centre_x, centre_y)) < radius * (std::abs(dx) + std::abs(dy));
}

LineGrid::Squares LineGrid::covering(Vec3 min, Vec3 max) const {
  return {square_at(min.x - bounds_.min.x, columns_), square_at(max.x - bounds_.min.x, columns_),
          square_at(min.y - bounds_.min.y, rows_), square_at(max.y - bounds_.min.y, rows_)};
}

Result<LineGrid> LineGrid::create(std::span<const Line> lines) {
  if (lines.empty()) return refuse(Lump::linedefs, "the level has no lines");
  LineGrid grid;
  grid.bounds_ = world::no_bounds;
  for (const Line& line : lines) grid.bounds_ = world::merged(grid.bounds_, bounds_of(line));
  const Vec3 size = grid.bounds_.max - grid.bounds_.min;
  grid.columns_ = static_cast<std::size_t>(size.x / square_size) + 1;
  grid.rows_ = static_cast<std::size_t>(size.y / square_size) + 1;
  grid.starts_.resize(grid.columns_ * grid.rows_ + 1);

  std::vector<std::pair<std::size_t, Index>> listings;
  std::size_t tested = 0;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const Bounds bounds = bounds_of(lines[index]);
    const Squares squares = grid.covering(bounds.min, bounds.max);
    for (std::size_t row = squares.first_row; row <= squares.last_row; ++row) {
      for (std::size_t column = squares.first_column; column <= squares.last_column; ++column, ++tested) {
        const Vec3 centre =
            grid.bounds_.min +
            Vec3{static_cast<float>(column) + 0.5F, static_cast<float>(row) + 0.5F, 0} * square_size;
        if (!lines[index].crosses(centre.x, centre.y, square_size / 2 + 1)) continue;
        listings.emplace_back(row * grid.columns_ + column, static_cast<Index>(index));
      }
    }
    if (tested > max_squares_tested) return refuse(Lump::linedefs, "there are too many long slanted lines");
  }

  for (const auto& [square, line] : listings) {
    if (++grid.starts_[square] <= max_lines_a_square) continue;
    return refuse(Lump::linedefs, "more than " + std::to_string(max_lines_a_square) +
                                      " lines crowd a square of 128 units, at record " +
                                      std::to_string(line));
  }
  // Each count becomes the end of its run, and filling that from the back leaves its start.
  std::partial_sum(grid.starts_.begin(), grid.starts_.end(), grid.starts_.begin());
  grid.lines_.resize(listings.size());
  for (const auto& [square, line] : listings) grid.lines_[--grid.starts_[square]] = line;
  return grid;
}

}  // namespace wad

wad::Index Sectors::index_at(Vec3 point) const {
  wad::Index child = root;
  while (child < wad::Node::leaf) {
    const wad::Node& node = nodes[child];
    child = node.children[node.side_of(point.x, point.y) < 0 ? 0 : 1];
  }
  return child - wad::Node::leaf;
}

}  // namespace tb
