#pragma once

// Every function here gives the same bits on every IEEE 754 machine. A step that calls the C library's
// trigonometry instead may not.

#include <tickback/export.hpp>

namespace tb {

struct Vec3 {
  float x = 0, y = 0, z = 0;

  friend constexpr bool operator==(Vec3, Vec3) = default;
  friend constexpr Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend constexpr Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend constexpr Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
  friend constexpr Vec3 operator*(Vec3 a, float k) { return {a.x * k, a.y * k, a.z * k}; }
  friend constexpr Vec3 operator*(float k, Vec3 a) { return a * k; }
  friend constexpr Vec3 operator/(Vec3 a, float k) { return {a.x / k, a.y / k, a.z / k}; }
  constexpr Vec3& operator+=(Vec3 other) { return *this = *this + other; }
  constexpr Vec3& operator-=(Vec3 other) { return *this = *this - other; }
  constexpr Vec3& operator*=(float k) { return *this = *this * k; }
};

[[nodiscard]] constexpr float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
[[nodiscard]] constexpr Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
[[nodiscard]] TB_API float length(Vec3 v);
[[nodiscard]] inline float distance(Vec3 a, Vec3 b) { return length(a - b); }
/// The zero vector stays zero.
[[nodiscard]] TB_API Vec3 normalize(Vec3 v);

/// An axis-aligned box.
struct Bounds {
  Vec3 min, max;

  friend constexpr bool operator==(const Bounds&, const Bounds&) = default;
};

struct SinCos {
  float sin, cos;
};

[[nodiscard]] TB_API SinCos sin_cos(float degrees);
/// The angle of (x, y) from +x, in degrees within [-180, 180].
[[nodiscard]] TB_API float atan2_degrees(float y, float x);
/// Returns the equivalent angle within [-180, 180).
[[nodiscard]] TB_API float wrap_degrees(float degrees);

/// A look direction in degrees, with z up. Yaw 0 faces +x and 90 faces +y; positive pitch looks down.
struct Angles {
  float pitch = 0, yaw = 0;

  friend constexpr bool operator==(Angles, Angles) = default;
};

[[nodiscard]] TB_API Vec3 forward(Angles angles);
[[nodiscard]] TB_API Vec3 right(Angles angles);
[[nodiscard]] TB_API Vec3 up(Angles angles);
[[nodiscard]] TB_API Angles angles_of(Vec3 direction);

/// A rotation, as a unit quaternion.
struct Quat {
  float x = 0, y = 0, z = 0, w = 1;

  friend constexpr bool operator==(Quat, Quat) = default;
};

/// Turns by `b`, and then by `a`.
[[nodiscard]] constexpr Quat operator*(Quat a, Quat b) {
  const Vec3 u{a.x, a.y, a.z};
  const Vec3 v{b.x, b.y, b.z};
  const Vec3 axis = v * a.w + u * b.w + cross(u, v);
  return {axis.x, axis.y, axis.z, a.w * b.w - dot(u, v)};
}

/// Returns the anticlockwise rotation about the unit vector `axis`.
[[nodiscard]] TB_API Quat rotation(Vec3 axis, float degrees);
[[nodiscard]] TB_API Vec3 rotate(Quat by, Vec3 v);
[[nodiscard]] constexpr Quat inverse(Quat q) { return {-q.x, -q.y, -q.z, q.w}; }
/// A quaternion of no length becomes no rotation.
[[nodiscard]] TB_API Quat normalize(Quat q);

/// Where something is, and which way it is turned.
struct Transform {
  Vec3 position;
  Quat rotation;
};

}  // namespace tb
