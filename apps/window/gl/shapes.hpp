#pragma once

#include "window/scene/picture.hpp"

namespace window {

struct ShapeVertex {
  Vec3 position, normal;
};

/// Triangles that reach from -1 to 1 on each axis.
[[nodiscard]] std::vector<ShapeVertex> triangles_of(Shape shape);

}  // namespace window
