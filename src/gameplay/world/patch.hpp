#pragma once

#include <tickback/world.hpp>
#include <vector>

#include "gameplay/world/vec3d.hpp"

namespace tb::world {

/// A curved surface of Quake 3. Each three by three of its control points, which share their edges with their
/// neighbours, is a quadratic Bézier patch.
struct Patch {
  std::vector<std::vector<Vec3d>> rows;

  /// Whether it is a grid with an odd number of points each way, within the limits of a World.
  [[nodiscard]] bool is_sound() const;
};

/// Adds triangles that follow a sound patch. Fails, and adds nothing, if it takes more than `most`.
[[nodiscard]] bool tessellate(const Patch& patch, std::size_t most, Mesh& mesh);

}  // namespace tb::world
