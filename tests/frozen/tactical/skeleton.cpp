#include "skeleton.hpp"

#include "axes.hpp"

namespace tactical {
namespace {

constexpr float leg_bone = 0.45F;  // A thigh, or a shin.

struct Joint {
  tb::Vec3 position;
  tb::Quat turn;

  /// The far end of a bone that starts here.
  [[nodiscard]] Joint bone(tb::Quat bend, tb::Vec3 offset) const {
    return {position + tb::rotate(turn * bend, offset), turn * bend};
  }
};

struct Spine {
  Joint hips, waist, chest, head;
};

float knee_bend(const Soldier& soldier) { return 65 * soldier.crouch; }

Spine spine_of(const Soldier& soldier) {
  const tb::Quat lean = tb::rotation(ahead, 18 * soldier.lean);
  const tb::Quat hunch = tb::rotation(right, -25 * soldier.crouch);
  const float hip_height = 2 * leg_bone * tb::sin_cos(knee_bend(soldier)).cos;
  const Joint hips{soldier.feet + up * hip_height, tb::rotation(up, soldier.aim.yaw)};
  const Joint waist = hips.bone(lean * hunch, up * 0.2F);
  const Joint chest = waist.bone(lean, up * 0.22F);
  return {hips, waist, chest, chest.bone(tb::rotation(right, soldier.aim.pitch / 4), up * 0.28F)};
}

}  // namespace

tb::Vec3 eye_of(const Soldier& soldier) { return spine_of(soldier).head.position; }

void add_hitboxes(const Soldier& soldier, tb::Hitboxes& out) {
  const auto [hips, waist, chest, head] = spine_of(soldier);
  out.sphere(head.position, 0.11F, tb::Part::head);
  out.box(chest.position, {0.2F, 0.14F, 0.11F}, tb::Part::body, chest.turn);
  out.capsule(hips.position, waist.position, 0.15F);
  for (const float side : {-1.F, 1.F}) {
    const float swing = side * 25 * tb::sin_cos(soldier.stride).sin;
    const Joint hip = hips.bone({}, right * (side * 0.1F));
    const Joint knee = hip.bone(tb::rotation(right, knee_bend(soldier) + swing), up * -leg_bone);
    const Joint ankle = knee.bone(tb::rotation(right, -2 * knee_bend(soldier)), up * -leg_bone);
    const Joint shoulder = chest.bone({}, right * (side * 0.25F));
    const Joint hand = shoulder.bone(tb::rotation(right, soldier.aim.pitch), ahead * 0.5F);
    out.capsule(hip.position, knee.position, 0.08F, tb::Part::limb);
    out.capsule(knee.position, ankle.position, 0.06F, tb::Part::limb);
    out.capsule(shoulder.position, hand.position, 0.05F, tb::Part::limb);
  }
}

}  // namespace tactical
