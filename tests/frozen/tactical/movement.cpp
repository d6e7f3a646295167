#include "movement.hpp"

#include <algorithm>

#include "axes.hpp"

namespace tactical {
namespace {

using namespace std::chrono_literals;

constexpr float walk_speed = 4, dash_speed = 14, gravity = 9.81F;
constexpr float stride_length = 1.6F;
constexpr float poses_a_second = 4;

/// A dash is only state, so it is predicted and replayed like the rest.
void steer(Soldier& me, const Input& input, const tb::Step& step) {
  if (step.tick() < me.dash_ends) return;
  float speed = walk_speed * (1 - me.crouch / 2);
  if (input.dash && step.tick() >= me.next_dash) {
    me.dash_ends = step.tick() + step.rate().ticks_in(200ms);
    me.next_dash = step.tick() + step.rate().ticks_in(1s);
    speed = dash_speed;
  }
  const tb::Vec3 wish = tb::normalize(ahead * input.forward + right * input.side);
  me.velocity = tb::rotate(tb::rotation(up, me.aim.yaw), wish) * speed + up * me.velocity.y;
}

void walk(Soldier& me, const tb::Collision& world, float dt) {
  const tb::Bounds box{{-0.3F, 0, -0.3F}, {0.3F, 1.8F - 0.6F * me.crouch, 0.3F}};
  const tb::Vec3 start = me.feet;
  tb::Vec3 left = tb::Vec3{me.velocity.x, 0, me.velocity.z} * dt;
  for (int bump = 0; bump < 3; ++bump) {
    const tb::Trace trace = world.sweep(me.feet, me.feet + left, box);
    me.feet = trace.end;
    left = (left - trace.normal * tb::dot(left, trace.normal)) * (1 - trace.fraction);
  }
  me.stride = tb::wrap_degrees(me.stride + 360 * tb::distance(start, me.feet) / stride_length);

  // It reaches past the skin, so that whoever stands finds the floor in every tick.
  const tb::Trace floor = world.sweep(me.feet, me.feet + up * (me.velocity.y * dt - 0.02F), box);
  me.feet = floor.blocked() ? floor.end : me.feet + up * (me.velocity.y * dt);
  me.velocity.y = floor.blocked() ? 0 : me.velocity.y - gravity * dt;
}

}  // namespace

void move(Soldier& me, const tb::Step& step, const tb::Collision& world) {
  const auto& input = step.input<Input>();
  const float most = poses_a_second * step.dt();
  me.aim = input.aim;
  me.crouch += std::clamp((input.crouch ? 1.F : 0.F) - me.crouch, -most, most);
  me.lean += std::clamp(input.lean - me.lean, -most, most);
  steer(me, input, step);
  walk(me, world, step.dt());
}

}  // namespace tactical
