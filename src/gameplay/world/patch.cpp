#include "gameplay/world/patch.hpp"

#include <algorithm>
#include <cmath>

namespace tb::world {
namespace {

/// How far a chord may stray from its curve, in map units.
constexpr double chord_error = 2;
constexpr double most_chords = 16;

/// A place along a row or a column: `share` of the way through the curve that starts at point `first`.
struct Station {
  std::size_t first;
  double share;
};

Vec3d on_curve(Vec3d a, Vec3d b, Vec3d c, double share) {
  const double rest = 1 - share;
  return a * (rest * rest) + b * (2 * rest * share) + c * (share * share);
}

/// Where to cut `lines` curves that lie side by side. They are all cut alike, so no crack opens between them.
template <class Point>
std::vector<Station> stations(std::size_t points, std::size_t lines, const Point& point) {
  std::vector<Station> all{{0, 0}};
  for (std::size_t first = 0; first + 2 < points; first += 2) {
    double bulge = 0;
    for (std::size_t line = 0; line < lines; ++line) {
      const Vec3d from = point(line, first), to = point(line, first + 2);
      const Vec3d chord = to - from, out = point(line, first + 1) - from;
      // A control point that lies on the chord bends nothing, wherever along it that is.
      const double along = std::clamp(dot(out, chord) / std::max(dot(chord, chord), 1e-9), 0.0, 1.0);
      bulge = std::max(bulge, length(out - chord * along) / 2);
    }
    // Cutting a parabola into n chords divides its bulge by n squared.
    const int chords =
        static_cast<int>(std::clamp(std::ceil(std::sqrt(bulge / chord_error)), 1.0, most_chords));
    for (int i = 1; i <= chords; ++i) all.push_back({first, static_cast<double>(i) / chords});
  }
  return all;
}

}  // namespace

bool Patch::is_sound() const {
  const auto is_odd = [](std::size_t count) { return count >= 3 && count % 2 == 1; };
  const auto fits = [&](const std::vector<Vec3d>& row) {
    return row.size() == rows[0].size() && std::ranges::all_of(row, is_within_limits);
  };
  return is_odd(rows.size()) && is_odd(rows[0].size()) && std::ranges::all_of(rows, fits);
}

bool tessellate(const Patch& patch, std::size_t most, Mesh& mesh) {
  const auto& rows = patch.rows;
  const std::vector<Station> across =
      stations(rows[0].size(), rows.size(), [&](std::size_t row, std::size_t i) { return rows[row][i]; });
  const std::vector<Station> down = stations(
      rows.size(), rows[0].size(), [&](std::size_t column, std::size_t i) { return rows[i][column]; });
  if (across.size() - 1 > most / 2 / (down.size() - 1)) return false;

  const auto width = static_cast<std::uint32_t>(across.size());
  for (const Station& row : down) {
    for (const Station& column : across) {
      const auto on_row = [&](std::size_t i) {
        const Vec3d* points = &rows[row.first + i][column.first];
        return on_curve(points[0], points[1], points[2], column.share);
      };
      const auto here = static_cast<std::uint32_t>(mesh.vertices.size());
      mesh.vertices.push_back(rounded(on_curve(on_row(0), on_row(1), on_row(2), row.share)));
      if (&row == &down.front() || &column == &across.front()) continue;
      const std::uint32_t above = here - width;
      mesh.indices.insert(mesh.indices.end(), {above - 1, here - 1, here, above - 1, here, above});
    }
  }
  return true;
}

}  // namespace tb::world
