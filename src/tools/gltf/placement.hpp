#pragma once

#include "gameplay/world/vec3d.hpp"
#include "tools/gltf/document.hpp"

namespace tb::gltf {

using world::Vec3d;

/// Where a node's axes and origin are in its parent's space.
struct Placement {
  Vec3d x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1}, origin{};

  [[nodiscard]] static Placement of(const Json& node);

  [[nodiscard]] Vec3d turned(Vec3d v) const { return x * v.x + y * v.y + z * v.z; }
  [[nodiscard]] Vec3d placed(Vec3d point) const { return turned(point) + origin; }
  [[nodiscard]] Placement placed(const Placement& child) const {
    return {turned(child.x), turned(child.y), turned(child.z), placed(child.origin)};
  }
  [[nodiscard]] bool is_mirrored() const { return dot(cross(x, y), z) < 0; }
};

inline Placement Placement::of(const Json& node) {
  const auto vector_in = [](const Json& numbers, std::size_t first = 0) {
    return Vec3d{numbers.at(first), numbers.at(first + 1), numbers.at(first + 2)};
  };
  if (node.contains("matrix")) {
    const Json& columns = node["matrix"];
    return {vector_in(columns), vector_in(columns, 4), vector_in(columns, 8), vector_in(columns, 12)};
  }
  Placement placement;
  if (node.contains("scale")) {
    const Vec3d scale = vector_in(node["scale"]);
    placement = {{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z}};
  }
  if (node.contains("rotation")) {
    const Vec3d axis = vector_in(node["rotation"]);
    const double w = node["rotation"].at(3);
    for (Vec3d* v : {&placement.x, &placement.y, &placement.z})
      *v = *v + cross(axis, cross(axis, *v) + *v * w) * 2;
  }
  if (node.contains("translation")) placement.origin = vector_in(node["translation"]);
  return placement;
}

}  // namespace tb::gltf
