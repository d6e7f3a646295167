#include "movement/slide.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <span>

namespace tb::quake {
namespace {

constexpr std::size_t max_bumps = 4;

Vec3 along_surface(Vec3 velocity, Vec3 normal) {
  const auto unless_tiny = [](float speed) { return std::abs(speed) < 0.1F ? 0.F : speed; };
  const Vec3 along = velocity - normal * dot(velocity, normal);
  return {unless_tiny(along.x), unless_tiny(along.y), unless_tiny(along.z)};
}

/// What is left of `velocity` when it may enter none of the touched surfaces.
Vec3 deflect(Vec3 velocity, std::span<const Vec3> normals) {
  Vec3 along;
  for (const Vec3& normal : normals) {
    along = along_surface(velocity, normal);
    const auto enters = [&](const Vec3& other) { return &other != &normal && dot(along, other) < 0; };
    if (std::none_of(normals.begin(), normals.end(), enters)) return along;
  }
  if (normals.size() != 2) return {};
  // The original does not normalise the crease, so a sharp one slows the player.
  const Vec3 crease = cross(normals[0], normals[1]);
  return crease * dot(crease, along);
}

float flat_distance_squared(Vec3 a, Vec3 b) {
  const Vec3 gap{a.x - b.x, a.y - b.y, 0};
  return dot(gap, gap);
}

}  // namespace

void slide(Body& body, const Collision& world, float dt) {
  const Vec3 intended = body.velocity;
  std::array<Vec3, max_bumps> normals;
  std::size_t touched = 0;
  for (std::size_t bump = 0; bump < max_bumps; ++bump) {
    const Trace trace = world.sweep(body.origin, body.origin + body.velocity * dt, body.size);
    if (trace.started_solid) {
      body.velocity = {};
      return;
    }
    if (trace.fraction > 0) {
      body.origin = trace.end;
      touched = 0;
    }
    if (!trace.blocked()) break;
    dt -= dt * trace.fraction;
    normals[touched++] = trace.normal;
    body.velocity = deflect(intended, {normals.data(), touched});
    if (dot(body.velocity, intended) <= 0) {
      body.velocity = {};
      break;
    }
  }
  // A leap out of water keeps pushing at the bank until it clears the top.
  if (body.water_jump_left > 0) body.velocity = intended;
}

void step_up(Body& body, const Collision& world, float dt, float step_height) {
  const Vec3 step{0, 0, step_height};
  Body low = body;
  slide(low, world, dt);

  Body high = body;
  high.origin = world.sweep(high.origin, high.origin + step, high.size).end;
  slide(high, world, dt);
  const Trace down = world.sweep(high.origin, high.origin - step, high.size);
  high.origin = down.end;
  high.velocity.z = low.velocity.z;

  const bool low_is_farther =
      flat_distance_squared(low.origin, body.origin) > flat_distance_squared(high.origin, body.origin);
  body = !is_floor(down) || low_is_farther ? low : high;
}

}  // namespace tb::quake
