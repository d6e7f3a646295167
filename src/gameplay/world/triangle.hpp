#pragma once

#include <array>
#include <optional>

#include "gameplay/world/hull.hpp"

// Exact tests against one triangle, which blocks from both sides.

namespace tb::world {

struct Triangle {
  std::array<Vec3, 3> corners;  ///< Anticlockwise, seen from the front.
  Vec3 normal;
  Material material = Material::solid;

  /// Returns nothing if the corners are in a line.
  [[nodiscard]] static std::optional<Triangle> through(const std::array<Vec3, 3>& corners, Material material);

  [[nodiscard]] Bounds bounds() const;
  /// Where a moving box first touches it. The box must have some size along each axis. It may return nothing
  /// for a touch that is later than `best`.
  [[nodiscard]] std::optional<Hit> sweep(const Path& world_path, const Hit& best) const;
  /// Where a ray meets it. A near miss counts, so that no ray slips between two triangles.
  [[nodiscard]] std::optional<Hit> ray(Vec3 from, Vec3 to) const;
  /// Returns 1 if it is straight above the point and faces up, -1 if it faces down, and otherwise 0. An edge
  /// belongs to just one of two triangles that share it.
  [[nodiscard]] int winding_above(Vec3 point) const;
};

}  // namespace tb::world
