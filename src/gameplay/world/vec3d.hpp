#pragma once

#include <cmath>
#include <tickback/world.hpp>

namespace tb::world {

/// A vector in double precision. Brushes are built with these, and only their results are rounded to float.
struct Vec3d {
  double x = 0, y = 0, z = 0;

  friend Vec3d operator+(Vec3d a, Vec3d b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend Vec3d operator-(Vec3d a, Vec3d b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend Vec3d operator*(Vec3d a, double k) { return {a.x * k, a.y * k, a.z * k}; }
  friend Vec3d operator/(Vec3d a, double k) { return {a.x / k, a.y / k, a.z / k}; }
};

[[nodiscard]] inline double dot(Vec3d a, Vec3d b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
[[nodiscard]] inline Vec3d cross(Vec3d a, Vec3d b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
[[nodiscard]] inline double length(Vec3d v) { return std::sqrt(dot(v, v)); }
[[nodiscard]] inline Vec3d exact(Vec3 v) { return {v.x, v.y, v.z}; }
[[nodiscard]] inline Vec3 rounded(Vec3d v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

/// It is false for what is not a number.
[[nodiscard]] inline bool is_within_limits(Vec3d point) {
  constexpr double limit = Brush::max_coordinate;
  return std::abs(point.x) <= limit && std::abs(point.y) <= limit && std::abs(point.z) <= limit;
}

[[nodiscard]] inline Vec3d normal_of(const Plane& plane) { return {plane.x, plane.y, plane.z}; }
[[nodiscard]] inline double height_above(const Plane& plane, Vec3d point) {
  return dot(normal_of(plane), point) - plane.distance;
}
/// `normal` has any length but zero.
[[nodiscard]] inline Plane plane_through(Vec3d point, Vec3d normal) {
  const Vec3d unit = normal / length(normal);
  return {unit.x, unit.y, unit.z, dot(unit, point)};
}

/// Whether the plane faces along an axis, so that a brush's bounds already stand for it.
[[nodiscard]] inline bool is_axial(const Plane& plane) {
  const auto is_zero = [](double part) { return std::abs(part) < 1e-9 ? 1 : 0; };
  return is_zero(plane.x) + is_zero(plane.y) + is_zero(plane.z) == 2;
}

}  // namespace tb::world
