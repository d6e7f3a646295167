#include <algorithm>
#include <cassert>
#include <tickback/moves.hpp>
#include <tickback/quake.hpp>

#include "gameplay/movement/footing.hpp"

namespace tb::quake {
namespace {

constexpr Duration longest_step = 50ms;
/// On a ladder. QuakeWorld has none.
constexpr float climb_speed = 200;

float swim_up_speed(Contents liquid) {
  if (liquid == Contents::water) return 100;
  return liquid == Contents::slime ? 80 : 50;
}

/// One command of at most `longest_step`, stage by stage.
class Move {
 public:
  Move(Body& body, const Command& command, const Collision& world, float dt, const Settings& settings)
      : body_(body), command_(command), world_(world), settings_(settings), dt_(dt) {
    const SinCos yaw = sin_cos(command.aim.yaw);
    ahead_ = {yaw.cos, yaw.sin, 0};
    right_ = {yaw.sin, 0 - yaw.cos, 0};
  }

  void run() {
    if (!find_ground(body_, world_)) {
      nudge(body_.origin, body_.box, world_);
      find_ground(body_, world_);
    }
    immersion_ = immersion_of(body_, world_);
    if (holds_ladder()) return climb();
    leap_from_water();
    jump();
    if (!leaping()) brake();
    if (immersion_.swimming()) {
      swim();
    } else if (body_.on_ground) {
      walk();
    } else {
      fall();
    }
    find_ground(body_, world_);
  }

 private:
  [[nodiscard]] bool leaping() const { return body_.water_jump_left > 0; }
  [[nodiscard]] Vec3 flat_wish() const { return ahead_ * command_.forward + right_ * command_.side; }
  [[nodiscard]] float speed_of(Vec3 wish) const { return std::min(length(wish), settings_.top_speed); }

  /// Positive is up. Going forward climbs, unless the player looks down.
  [[nodiscard]] float climbing_speed() const {
    constexpr float steep_pitch = 30;
    const float wish = command_.aim.pitch > steep_pitch ? -command_.forward : command_.forward;
    return command_.jump ? climb_speed : std::clamp(wish, -climb_speed, climb_speed);
  }

  /// At the foot of a ladder, anyone who is not going up it walks as usual.
  [[nodiscard]] bool holds_ladder() const {
    return faces_ladder(body_, ahead_, world_) && (!body_.on_ground || climbing_speed() > 0);
  }

  void climb() {
    body_.velocity =
        right_ * std::clamp(command_.side, -climb_speed / 2, climb_speed / 2) + Vec3{0, 0, climbing_speed()};
    // Moving ahead any sooner would take the player through a ladder that is not solid.
    const Vec3 step_up{0, 0, settings_.step_height};
    const bool nears_top = !world_.overlaps_ladder(body_.origin + ahead_ * 2 + step_up, body_.box);
    if (nears_top && command_.forward > 0) body_.velocity += ahead_ * std::min(command_.forward, climb_speed);
    body_.jump_held = command_.jump;
    body_.water_jump_left = 0;
    slide(body_.origin, body_.velocity, body_.box, world_, dt_);
    body_.on_ground = false;
    if (body_.velocity.z <= 0) find_ground(body_, world_);
  }

  void leap_from_water() {
    if (immersion_.level == 2 && !leaping() && body_.velocity.z >= -180 &&
        faces_bank(body_, ahead_, world_)) {
      body_.velocity = ahead_ * 50 + Vec3{0, 0, 310};
      body_.water_jump_left = 2;
      body_.jump_held = true;
    }
    if (body_.velocity.z < 0) body_.water_jump_left = 0;
  }

  void jump() {
    if (!command_.jump) {
      body_.jump_held = false;
    } else if (leaping()) {
      body_.water_jump_left = std::max(0.F, body_.water_jump_left - dt_);
    } else if (immersion_.swimming()) {
      body_.on_ground = false;
      body_.velocity.z = swim_up_speed(immersion_.liquid);
    } else if (body_.on_ground && !body_.jump_held) {
      body_.on_ground = false;
      body_.velocity.z += settings_.jump_speed;
      body_.jump_held = true;
    }
  }

  void brake() {
    if (immersion_.swimming()) {
      const float friction = settings_.water_friction * static_cast<float>(immersion_.level);
      body_.velocity = apply_friction(body_.velocity, friction * dt_, 0);
    } else if (body_.on_ground && body_.velocity != Vec3{}) {
      const float friction = nears_edge(body_, world_) ? 2 * settings_.friction : settings_.friction;
      body_.velocity = apply_friction(body_.velocity, friction * dt_, settings_.stop_speed);
    } else {
      body_.velocity = apply_friction(body_.velocity, 0, 0);  // No drag, but a mere drift still stops.
    }
  }

  void push(Vec3 wish, float acceleration, float cap) {
    if (!leaping()) body_.velocity = accelerate(body_.velocity, normalize(wish), acceleration * dt_, cap);
  }

  void glide() {
    const Vec3 intended = body_.velocity;
    // A leap out of water keeps pushing at the bank until it clears the top.
    if (slide(body_.origin, body_.velocity, body_.box, world_, dt_) && leaping()) body_.velocity = intended;
  }

  void swim() {
    const bool idle = command_.forward == 0 && command_.side == 0 && command_.up == 0;
    const Vec3 wish = forward(command_.aim) * command_.forward + right_ * command_.side +
                      Vec3{0, 0, idle ? -60 : command_.up};
    const float speed = 0.7F * speed_of(wish);
    push(wish, settings_.water_acceleration * speed, speed);

    // Coming down on the goal from above takes a swimmer up steps and slopes.
    const Vec3 goal = body_.origin + body_.velocity * dt_;
    const Trace down = world_.sweep(goal + Vec3{0, 0, settings_.step_height + 1}, goal, body_.box);
    if (down.started_solid) {
      glide();
    } else {
      body_.origin = down.end;
    }
  }

  void walk() {
    const Vec3 wish = flat_wish();
    const float speed = speed_of(wish);
    body_.velocity.z = 0;
    push(wish, settings_.acceleration * speed, speed);
    if (body_.velocity == Vec3{}) return;

    const Trace direct = world_.sweep(body_.origin, body_.origin + body_.velocity * dt_, body_.box);
    if (direct.blocked()) {
      step_up(body_.origin, body_.velocity, body_.box, world_, dt_, settings_.step_height);
    } else {
      body_.origin = direct.end;
    }
  }

  void fall() {
    const Vec3 wish = flat_wish();
    const float speed = speed_of(wish);
    push(wish, settings_.acceleration * speed, std::min(speed, settings_.air_speed));
    body_.velocity.z -= settings_.gravity * dt_;
    glide();
  }

  Body& body_;
  const Command& command_;
  const Collision& world_;
  const Settings& settings_;
  float dt_;
  Vec3 ahead_, right_;
  Immersion immersion_;
};

Duration half_of(Duration dt) { return dt % 1ms == Duration::zero() ? dt / 2ms * 1ms : dt / 2; }

}  // namespace

void move(Body& body, const Command& command, const Collision& world, Duration dt, const Settings& settings) {
  assert(dt >= Duration::zero());
  std::int64_t steps = 1;
  for (; dt > longest_step; steps *= 2) dt = half_of(dt);
  const auto seconds = static_cast<float>(to_seconds(dt));
  for (; steps > 0; --steps) Move(body, command, world, seconds, settings).run();
}

}  // namespace tb::quake
