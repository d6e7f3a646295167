#include "movement/footing.hpp"

#include <array>
#include <cstddef>
#include <initializer_list>

#include "movement/slide.hpp"

namespace tb::quake {
namespace {

/// Anyone who rises faster has left the ground, even if it is still beneath them.
constexpr float lift_off_speed = 180;
constexpr float nudge_reach = 1.F / 8;

bool is_liquid(Contents contents) { return contents != Contents::empty && contents != Contents::solid; }

bool shift_if_free(Body& body, Vec3 offset, const Collision& world) {
  if (!fits(body.origin + offset, body.size, world)) return false;
  body.origin += offset;
  return true;
}

bool nudge_along_axes(Body& body, const Collision& world) {
  for (const float z : {0.F, -nudge_reach, nudge_reach}) {
    for (const float x : {0.F, -nudge_reach, nudge_reach}) {
      for (const float y : {0.F, -nudge_reach, nudge_reach}) {
        if (shift_if_free(body, {x, y, z}, world)) return true;
      }
    }
  }
  return false;
}

/// Not in the original. Rounding can push a body into the tip of a wedge so narrow that every nudge along the
/// axes lands in one wall or the other. A slightly smaller box is still free there and can feel for the
/// walls, and the way out is midway between two of their normals.
void nudge_out_of_wedge(Body& body, const Collision& world) {
  constexpr Vec3 slack{1.F / 128, 1.F / 128, 1.F / 128};
  const Bounds smaller{body.size.min + slack, body.size.max - slack};
  std::array<Vec3, 6> normals{{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}};
  for (Vec3& normal : normals) {
    const Trace feeler = world.sweep(body.origin, body.origin - normal * nudge_reach, smaller);
    if (feeler.started_solid) return;
    normal = feeler.normal;
  }
  for (const float reach : {nudge_reach, 4 * nudge_reach}) {
    for (std::size_t i = 0; i < normals.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) {
        if (shift_if_free(body, normalize(normals[i] + normals[j]) * reach, world)) return;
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
  if (!nudge_along_axes(body, world)) nudge_out_of_wedge(body, world);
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
