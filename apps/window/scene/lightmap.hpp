#pragma once

#include "window/scene/surfaces.hpp"

namespace window {

[[nodiscard]] constexpr std::size_t index_in_rows(int width, int x, int y) {
  return static_cast<std::size_t>(std::int64_t{y} * width + x);
}

/// Rows of RGBA bytes.
struct Image {
  int width = 0, height = 0;
  std::vector<std::array<std::uint8_t, 4>> pixels;

  [[nodiscard]] std::size_t index_of(int x, int y) const { return index_in_rows(width, x, y); }
};

/// Where one surface's light is kept. Its outermost samples lie on the edges of the surface's bounds.
struct Chart {
  int x = 0, y = 0;
  int columns = 0, rows = 0;  ///< None, for a surface that has no baked light.
  float min_u = 0, min_v = 0;
  float step_u = 1, step_v = 1;
};

struct Atlas {
  static constexpr int width = 1024;

  int height = 1;
  std::vector<Chart> charts;  ///< One for each surface.
};

/// Spaces the samples so that any map has about the same number.
[[nodiscard]] Atlas lay_out(const std::vector<Surface>& surfaces, const tb::Bounds& world);

/// Traces sun, lamps and the shade of corners. A byte of 128 leaves a surface's tint as it is. Stopping
/// leaves the result incomplete.
[[nodiscard]] Image bake(const tb::Map& map, const std::vector<Surface>& surfaces, const Atlas& atlas,
                         const std::stop_token& stop);

/// Towards the sun.
inline constexpr Vec3 sunward{0.42F, 0.31F, 0.853F};

}  // namespace window
