#include "window/gl/shapes.hpp"

#include <cmath>

namespace window {
namespace {

/// A point of an outline that is spun about the x axis.
struct Rim {
  float x, radius;
  float normal_x, normal_out;
};

std::vector<ShapeVertex> spun(const std::vector<Rim>& outline) {
  constexpr int sides = 12;
  const auto vertex = [](const Rim& rim, int side) {
    const auto [sin, cos] = tb::sin_cos(360.F * static_cast<float>(side) / sides);
    return ShapeVertex{{rim.x, rim.radius * cos, rim.radius * sin},
                       {rim.normal_x, rim.normal_out * cos, rim.normal_out * sin}};
  };
  std::vector<ShapeVertex> out;
  for (std::size_t i = 1; i < outline.size(); ++i) {
    const Rim& back = outline[i - 1];
    const Rim& front = outline[i];
    for (int side = 0; side < sides; ++side) {
      out.insert(out.end(), {vertex(back, side), vertex(back, side + 1), vertex(front, side + 1),
                             vertex(back, side), vertex(front, side + 1), vertex(front, side)});
    }
  }
  return out;
}

/// Its normals lean towards the corners, which makes the edges look rounded.
std::vector<ShapeVertex> cube() {
  std::vector<ShapeVertex> out;
  for (const Vec3 axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
    for (const float sign : {1.F, -1.F}) {
      const Vec3 normal = axis * sign;
      const Vec3 u{axis.z, axis.x, axis.y};
      const Vec3 v = cross(normal, u);
      for (const Vec3 corner : {-u - v, u - v, u + v, -u - v, u + v, v - u})
        out.push_back({normal + corner, normal + corner * 0.12F});
    }
  }
  return out;
}

}  // namespace

std::vector<ShapeVertex> triangles_of(Shape shape) {
  if (shape == Shape::box) return cube();
  if (shape == Shape::tube)
    return spun({{-1, 0, -1, 0}, {-1, 1, -1, 0}, {-1, 1, 0, 1}, {1, 1, 0, 1}, {1, 1, 1, 0}, {1, 0, 1, 0}});
  std::vector<Rim> outline;
  for (int degrees = 180; degrees >= 0; degrees -= 30) {
    const auto [sin, cos] = tb::sin_cos(static_cast<float>(degrees));
    outline.push_back({cos, sin, cos, sin});
  }
  return spun(outline);
}

}  // namespace window
