#include "gameplay/movement/footing.hpp"

#include <initializer_list>
#include <tickback/moves.hpp>

namespace tb::quake {
namespace {

/// Anyone who rises faster has left the ground, even if it is still beneath them.
constexpr float lift_off_speed = 180;

bool is_liquid(Contents contents) { return contents != Contents::empty && contents != Contents::solid; }

}  // namespace

bool find_ground(Body& body, const Collision& world) {
  const Trace down = world.sweep(body.origin, body.origin - Vec3{0, 0, 1}, body.box);
  body.on_ground = body.velocity.z <= lift_off_speed && is_floor(down);
  if (body.on_ground) {
    body.origin = down.end;
    body.water_jump_left = 0;
  }
  return !down.started_solid;
}

Immersion immersion_of(const Body& body, const Collision& world) {
  const float feet = body.box.min.z + 1;
  const float waist = (body.box.min.z + body.box.max.z) / 2;
  const float eyes = body.box.max.z - 10;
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
  const Vec3 ahead = body.origin + Vec3{heading.x * 16, heading.y * 16, body.box.min.z};
  return !world.sweep(ahead, ahead - Vec3{0, 0, 34}, body.box).blocked();
}

bool faces_bank(const Body& body, Vec3 ahead, const Collision& world) {
  const Vec3 wall = body.origin + ahead * 24 + Vec3{0, 0, 8};
  return world.contents(wall) == Contents::solid && world.contents(wall + Vec3{0, 0, 24}) == Contents::empty;
}

bool faces_ladder(const Body& body, Vec3 ahead, const Collision& world) {
  const Vec3 within_reach = body.origin + ahead * 2;
  if (!world.overlaps_ladder(within_reach, body.box)) return false;
  // A ladder need not be solid. A player who stands in one faces it only if its wall or most of it is ahead.
  return !world.overlaps_ladder(body.origin - ahead * 24, body.box) ||
         world.sweep(body.origin, within_reach, body.box).blocked();
}

}  // namespace tb::quake
