#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <tickback/doom.hpp>
#include <tickback/movers.hpp>
#include <tickback/result.hpp>
#include <vector>

// A Doom level in the form that queries need. Every index in it has been checked.

namespace tb {
namespace wad {

using Index = std::uint32_t;
inline constexpr Index none = 0xFFFFFFFF;
inline constexpr MoverId no_mover = 0xFFFF;

/// A line through (x, y), whose front is on the right of the way along (dx, dy).
struct Divider {
  float x = 0, y = 0, dx = 0, dy = 0;

  /// Negative in front, and the distance times the length of (dx, dy).
  [[nodiscard]] double side_of(double px, double py) const { return dx * (py - y) - dy * (px - x); }
};

struct Line : Divider {
  Index front = none, back = none;  ///< Sectors. Only `back` may be none.
  bool impassable = false;

  [[nodiscard]] bool is_wall() const { return back == none || impassable; }
  [[nodiscard]] bool is_point() const { return dx == 0 && dy == 0; }
  /// Whether it passes through the inside of a square.
  [[nodiscard]] bool crosses(double centre_x, double centre_y, double radius) const;
};

struct Sector {
  float floor = 0, ceiling = 0;  ///< At rest.
  MoverId lift = no_mover, door = no_mover;
  bool has_friction = false;
  doom::Surface surface = {};
};

struct Node : Divider {
  /// Set in a child that is a sector.
  static constexpr Index leaf = 0x80000000;

  std::array<Index, 2> children{};  ///< In front, and behind.
};

/// Lists the lines that touch each square of the level.
class LineGrid {
 public:
  [[nodiscard]] static Result<LineGrid> create(std::span<const Line> lines);

  /// Calls `visit` with the index of each line that may be within `radius` of a point, maybe more than once.
  template <class Visit>
  void near(Vec3 point, float radius, const Visit& visit) const {
    const Squares squares = covering(point - Vec3{radius, radius, 0}, point + Vec3{radius, radius, 0});
    for (std::size_t row = squares.first_row; row <= squares.last_row; ++row) {
      const std::size_t end = starts_[row * columns_ + squares.last_column + 1];
      for (std::size_t i = starts_[row * columns_ + squares.first_column]; i < end; ++i) visit(lines_[i]);
    }
  }

  /// Around every line; z is 0.
  [[nodiscard]] const Bounds& bounds() const { return bounds_; }

 private:
  struct Squares {
    std::size_t first_column, last_column, first_row, last_row;
  };

  [[nodiscard]] Squares covering(Vec3 min, Vec3 max) const;

  Bounds bounds_;
  std::size_t columns_ = 1, rows_ = 1;
  std::vector<std::uint32_t> starts_;  ///< Of each square's run in `lines_`, and the end of the last.
  std::vector<Index> lines_;
};

}  // namespace wad

struct Sectors {
  std::vector<wad::Sector> sectors;
  std::vector<wad::Line> lines;
  std::vector<wad::Node> nodes;
  wad::Index root = wad::none;  ///< A node, or a leaf if there are none.
  wad::LineGrid grid;
  bool has_friction = false;
  /// The level's brushes, with its movers at rest. Only a level that has slopes, 3D floors or bridges has
  /// these, since heights and lines do not describe it.
  std::optional<World> solids;

  /// A point in the void gets some sector nearby.
  [[nodiscard]] wad::Index index_at(Vec3 point) const;
};

}  // namespace tb
