#include "arena/state.hpp"

#include <algorithm>

namespace arena {
namespace {

constexpr float crouch_drop = 18;
constexpr float steepest_pitch = 89;

}  // namespace

tb::Bounds box_of(const Player& player) {
  tb::Bounds box = tb::quake::standing_box;
  if (player.crouch == 1) box.max.z -= crouch_drop;
  return box;
}

tb::Vec3 eye_of(const Player& player) {
  return player.body.origin + tb::Vec3{0, 0, 22 - crouch_drop * player.crouch};
}

void hitboxes_of(const Player& player, tb::Hitboxes& out) {
  if (!player.alive) return;
  const tb::Vec3 origin = player.body.origin;
  const float drop = crouch_drop * player.crouch;
  out.sphere(origin + tb::Vec3{0, 0, 24 - drop} + tb::forward(player.aim) * (2 + 6 * player.crouch), 8,
             tb::Part::head);
  out.capsule(origin + tb::Vec3{0, 0, -10}, origin + tb::Vec3{0, 0, std::max(-10.F, 4 - drop)}, 14);
}

tb::Angles camera_of(const Player& player, tb::Angles look) {
  return {std::clamp(look.pitch, -steepest_pitch, steepest_pitch),
          tb::wrap_degrees(look.yaw + player.turned)};
}

}  // namespace arena
