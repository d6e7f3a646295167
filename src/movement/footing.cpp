#include "movement/footing.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <initializer_list>
#include <span>

#include "movement/slide.hpp"

namespace tb::quake {
namespace {

/// Anyone who rises faster has left the ground, even if it is still beneath them.
constexpr float lift_off_speed = 180;
constexpr float nudge_reach = 1.F / 8;
/// In the original's order: y varies fastest, then x, then z.
constexpr std::array<Vec3, 27> nudges = [] {
  constexpr std::array<float, 3> parts{0, -nudge_reach, nudge_reach};
  std::array<Vec3, 27> all;
  for (std::size_t i = 0; i < all.size(); ++i) all[i] = {parts[i / 3 % 3], parts[i % 3], parts[i / 9]};
  return all;
}();

bool is_liquid(Contents contents) { return contents != Contents::empty && contents != Contents::solid; }

bool shift_if_free(Body& body, Vec3 offset, const Collision& world) {
  if (!fits(body.origin + offset, body.size, world)) return false;
  body.origin += offset;
  return true;
}

/// The direction that leaves three surfaces at the same rate, or two if `c` is `b`.
Vec3 away_from(Vec3 a, Vec3 b, Vec3 c) {
  if (c == b) return normalize(a + b);
  const Vec3 axis = normalize(cross(b - a, c - a));
  return dot(axis, a) < 0 ? -axis : axis;
}

/// The normals of the surfaces around a body that rounding has put in solid, as felt by a slightly smaller
/// box that is still free there. Returns how many it found; a body that is deeper in finds none.
std::size_t feel_for_walls(const Body& body, const Collision& world, std::span<Vec3> normals) {
  constexpr Vec3 slack{1.F / 128, 1.F / 128, 1.F / 128};
  const Bounds smaller{body.size.min + slack, body.size.max - slack};
  std::size_t count = 0;
  for (const Vec3 offset : nudges) {
    const Trace feeler = world.sweep(body.origin, body.origin + offset, smaller);
    if (feeler.started_solid || count == normals.size()) break;
    const std::span<Vec3> known = normals.first(count);
    if (feeler.blocked() && std::count(known.begin(), known.end(), feeler.normal) == 0)
      normals[count++] = feeler.normal;
  }
  return count;
}

/// Not in the original. The tip of a wedge can be so narrow that every nudge lands in one of its walls.
void nudge_out_of_wedge(Body& body, const Collision& world) {
  std::array<Vec3, 6> normals;
  const std::size_t count = feel_for_walls(body, world, normals);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      for (std::size_t k = 0; k <= j; ++k) {
        const Vec3 offset = away_from(normals[i], normals[j], normals[k]) * nudge_reach;
        if (shift_if_free(body, offset, world) || shift_if_free(body, offset * 4, world)) return;
      }
    }
  }
}

}  // namespace

bool find_ground(Body& body, const Collision& world) {
  const Trace down = world.sweep(body.origin, body.origin - Vec3{0, 0, 1}, body.size);
  body.on_ground = body.velocity.z <= lift_off_speed && is_floor(down);
  if (body.on_ground) {
    body.origin = down.end;
    body.water_jump_left = 0;
  }
  return !down.started_solid;
}

void nudge(Body& body, const Collision& world) {
  for (const Vec3 offset : nudges) {
    if (shift_if_free(body, offset, world)) return;
  }
  nudge_out_of_wedge(body, world);
}

Immersion immersion_of(const Body& body, const Collision& world) {
  const float feet = body.size.min.z + 1;
  const float waist = (body.size.min.z + body.size.max.z) / 2;
  const float eyes = body.size.max.z - 10;
  Immersion immersion;
  for (const float height : {feet, waist, eyes}) {
    const Contents contents = world.contents(body.origin + Vec3{0, 0, height});
    if (!is_liquid(contents)) break;
    if (immersion.level++ == 0) immersion.liquid = contents;
  }
  return immersion;
}

bool nears_edge(const Body& body, const Collision& world) {
  const Vec3 heading = normalize(body.velocity);
  const Vec3 ahead = body.origin + Vec3{heading.x * 16, heading.y * 16, body.size.min.z};
  return !world.sweep(ahead, ahead - Vec3{0, 0, 34}, body.size).blocked();
}

bool faces_bank(const Body& body, Vec3 ahead, const Collision& world) {
  const Vec3 wall = body.origin + ahead * 24 + Vec3{0, 0, 8};
  return world.contents(wall) == Contents::solid && world.contents(wall + Vec3{0, 0, 24}) == Contents::empty;
}

}  // namespace tb::quake
