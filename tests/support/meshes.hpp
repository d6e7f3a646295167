#pragma once

#include <algorithm>
#include <cmath>
#include <tickback/map.hpp>
#include <tickback/random.hpp>

namespace tb::test {

inline Mesh mesh_of(const Brush& brush) {
  Mesh mesh{.material = brush.material};
  for (const Brush::Face& face : brush.faces) {
    const auto first = static_cast<std::uint32_t>(mesh.vertices.size());
    mesh.vertices.insert(mesh.vertices.end(), face.corners.begin(), face.corners.end());
    for (std::uint32_t i = 2; i < face.corners.size(); ++i)
      mesh.indices.insert(mesh.indices.end(), {first, first + i - 1, first + i});
  }
  return mesh;
}

/// A square of ground around the origin, of `2 * cells * cells` triangles. `height` takes x and y.
template <class Height>
Mesh ground(std::uint32_t cells, float cell_size, Height height) {
  Mesh mesh;
  const auto along = [&](std::uint32_t line) {
    return (static_cast<float>(line) - static_cast<float>(cells) / 2) * cell_size;
  };
  for (std::uint32_t row = 0; row <= cells; ++row) {
    for (std::uint32_t column = 0; column <= cells; ++column) {
      mesh.vertices.push_back({along(column), along(row), height(along(column), along(row))});
      const std::uint32_t here = row * (cells + 1) + column, above = here + cells + 1;
      if (row < cells && column < cells)
        mesh.indices.insert(mesh.indices.end(), {here, here + 1, above + 1, here, above + 1, above});
    }
  }
  return mesh;
}

/// Hills with bumps on them, 32 units to a cell, with a wall round them and 16 spawns in the middle.
inline Map rough_terrain(std::uint32_t cells) {
  constexpr float cell_size = 32;
  const float rim = static_cast<float>(cells) / 2 * cell_size;
  const auto hills = [](float x, float y) {
    return 90 * sin_cos(x / 5).sin * sin_cos(y / 7).cos + 25 * sin_cos((x + y) / 2).sin;
  };
  Random random(1);
  Map map;
  map.meshes.push_back(ground(cells, cell_size, [&](float x, float y) {
    return std::max(std::abs(x), std::abs(y)) == rim ? 1000 : hills(x, y) + random.between(-6, 6);
  }));
  for (int i = 0; i < 16; ++i) {
    const float x = random.between(-800, 800), y = random.between(-800, 800);
    map.spawns.push_back({{x, y, hills(x, y) + 64}, 0});
  }
  return map;
}

}  // namespace tb::test
