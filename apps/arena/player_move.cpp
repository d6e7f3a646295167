#include "arena/player_move.hpp"

#include <algorithm>
#include <tickback/moves.hpp>
#include <tickback/solid_boxes.hpp>

namespace arena {
namespace {

constexpr float crouch_speed = 8 * full_crouch;
constexpr float crouched_pace = 0.5F;
constexpr float standing_eye = 22;
/// Doom places a player by the feet, and counts time in tics.
constexpr tb::Vec3 feet_to_origin{0, 0, -tb::quake::standing_box.min.z};
constexpr float tics_a_second = tb::doom::tics_a_second;
/// Players seldom keep their course, so a guess that falls a little short is the nearer on average.
constexpr float course_lost_a_second = 0.8F;

/// Returns the share of full speed that each notch of a stick then stands for.
float crouch(Player& me, bool wanted, const tb::Collision& world, tb::Duration dt) {
  const bool stays_down = wanted || (me.crouch == full_crouch &&
                                     !tb::quake::fits(me.body.origin, tb::quake::standing_box, world));
  const float change = crouch_speed * static_cast<float>(tb::to_seconds(dt));
  me.crouch = std::clamp(me.crouch + (stays_down ? change : -change), 0.F, full_crouch);
  me.eye = standing_eye - me.crouch;
  return (me.crouch == full_crouch ? crouched_pace : 1) / Input::full_stick;
}

void move_quake(Player& me, const Input& input, const MoveContext& context) {
  const tb::SolidBoxes world(context.world, context.others);
  const tb::quake::Settings& physics = context.tuning.physics;
  const float pace = physics.top_speed * crouch(me, input.crouch, world, context.dt);
  me.body.box = box_of(me);
  const tb::quake::Command command{me.aim, static_cast<float>(input.forward) * pace,
                                   static_cast<float>(input.side) * pace, 0, input.jump};
  tb::quake::move(me.body, command, world, context.dt, physics);
}

void move_blitz(Player& me, const Input& input, const MoveContext& context) {
  const tb::SolidBoxes world(context.world, context.others);
  const float pace = crouch(me, input.crouch, world, context.dt);
  tb::blitz::Body& body = me.blitz;
  body.origin = me.body.origin;
  body.yaw = me.aim.yaw;
  body.spare_yaw = 0;
  body.box = box_of(me);
  const tb::blitz::Command command{static_cast<float>(input.forward) * pace,
                                   static_cast<float>(input.side) * pace, 0, input.jump};
  tb::blitz::move(body, command, world, context.dt, {.scale = context.tuning.blitz_scale});
  me.body.origin = body.origin;
  me.body.velocity = body.velocity;
  me.body.on_ground = body.on_ground;
}

bool move_doom(Player& me, const Input& input, const MoveContext& context) {
  tb::doom::Body& body = me.doom;
  body.origin = me.body.origin - feet_to_origin;
  body.on_ground = me.body.on_ground;
  tb::doom::Command command{.forward = input.forward * tb::doom::run_forward / Input::full_stick,
                            .side = input.side * tb::doom::run_side / Input::full_stick,
                            .jump = input.jump,
                            .crouch = input.crouch,
                            .turn_180 = input.turn_around};
  tb::doom::aim_at(command, body, me.aim);

  tb::doom::Settings settings{.air_control = context.tuning.air_control};
  if (context.tuning.ice_move_factor > 0) settings.ice_move_factor = context.tuning.ice_move_factor;
  const tb::doom::Model model(settings);
  const tb::Sectors* sectors = context.level.sectors.get();
  const tb::doom::Outcome outcome =
      sectors != nullptr
          ? model.move(body, command, tb::SectorTerrain(*sectors, &context.world, context.others), context.dt)
          : model.move(body, command, tb::doom::SweptTerrain(context.world, context.others), context.dt);

  // A freeze or a 180 degree turn overrides the mouse, which goes on from wherever that leaves the player.
  const float yaw = tb::doom::aim_of(body).yaw;
  me.turned = tb::wrap_degrees(me.turned + yaw - me.aim.yaw);
  me.aim.yaw = yaw;
  me.body.origin = body.origin + feet_to_origin;
  me.body.velocity = body.velocity * tics_a_second;
  me.body.on_ground = body.on_ground;
  me.eye = body.eye - feet_to_origin.z;
  me.crouch = model.settings.height - (tb::doom::box_of(body, model.settings).max.z - body.origin.z);
  return outcome.started_running;
}

/// The models' bodies have members that the arena sets before each move, or copies out after it. Those do not
/// travel, so they are not kept.
void drop_scratch(Player& me) {
  me.body.box = tb::quake::standing_box;
  me.blitz = {.origin = {},
              .spare = me.blitz.spare,
              .recovery_left = me.blitz.recovery_left,
              .thrown = me.blitz.thrown,
              .velocity = {}};
  me.doom.origin = {};
  me.doom.eye = tb::doom::Body{}.eye;
  me.doom.on_ground = false;
}

float gravity_of(const Rules& rules) {
  switch (rules.movement) {
    case Movement::quake: return rules.physics.gravity;
    case Movement::doom: return rules.doom.gravity * tics_a_second * tics_a_second;
    default: return 0;
  }
}

}  // namespace

bool move_player(Player& me, const Input& input, const MoveContext& context) {
  bool started_running = false;
  switch (context.level.rules.movement) {
    case Movement::quake: move_quake(me, input, context); break;
    case Movement::blitz: move_blitz(me, input, context); break;
    case Movement::doom: started_running = move_doom(me, input, context); break;
  }
  drop_scratch(me);
  return started_running;
}

float gravity_in_flight(const Rules& rules, const Tuning& tuning) {
  switch (rules.movement) {
    case Movement::quake: return tuning.physics.gravity;
    case Movement::doom: return gravity_of(rules);
    default: return tb::blitz::Settings{}.gravity * tuning.blitz_scale;
  }
}

void fly_spectator(Player& me, const Input& input, const Level& level, float dt) {
  constexpr float speed = 600, agility = 10;
  constexpr tb::Vec3 margin{256, 256, 256};
  const tb::Vec3 sticks = tb::forward(me.aim) * input.forward + tb::right(me.aim) * input.side;
  const tb::Vec3 wish =
      sticks / Input::full_stick + tb::Vec3{0, 0, (input.jump ? 1.F : 0) - (input.crouch ? 1.F : 0)};
  tb::quake::Body& body = me.body;
  body.velocity += (wish * speed - body.velocity) * (agility * dt);
  if (tb::length(body.velocity) < 1) body.velocity = {};
  const tb::Vec3 to = body.origin + body.velocity * dt;
  const tb::Vec3 low = level.map.world.bounds().min - margin;
  const tb::Vec3 high = level.map.world.bounds().max + margin;
  const auto within = [](float value, float least, float most) {
    return std::max(least, std::min(value, most));
  };
  body.origin = {within(to.x, low.x, high.x), within(to.y, low.y, high.y), within(to.z, low.z, high.z)};
  body.on_ground = false;
  me.ride = {};
  me.crouch = 0;
  me.eye = standing_eye;
}

void set_velocity(Player& player, tb::Vec3 velocity, Movement movement) {
  player.body.velocity = velocity;
  if (movement == Movement::doom) player.doom.velocity = velocity / tics_a_second;
  if (movement == Movement::blitz) player.blitz.thrown = velocity;
}

void teleport_to(Player& player, const tb::Trigger::Teleport& where, Movement movement) {
  player.body = {.origin = where.origin, .velocity = {}};
  player.ride = {};
  player.turned = tb::wrap_degrees(player.turned + where.yaw - player.aim.yaw);
  player.aim.yaw = where.yaw;
  ++player.teleports;
  if (movement == Movement::doom) {
    tb::doom::teleport(player.doom, where.origin - feet_to_origin, where.yaw);
    if (where.freeze == 0) player.doom.freeze_left = 0;
    drop_scratch(player);
  }
  set_velocity(player, tb::forward({0, where.yaw}) * where.speed, movement);
}

void extrapolate(Player& player, float seconds, const Level& level) {
  tb::quake::Body& body = player.body;
  if (level.rules.extrapolator == Extrapolator::straight) {
    body.origin += body.velocity * seconds;
    return;
  }
  // Others get the origin rounded, which can put it just inside a floor or a wall.
  constexpr tb::Vec3 skin{0.125F, 0.125F, 0.125F};
  const tb::Bounds box{box_of(player).min + skin, box_of(player).max - skin};
  const tb::World& world = level.map.world;
  tb::Vec3 mean_velocity = body.velocity * (1 - course_lost_a_second * seconds / 2);
  if (body.on_ground)
    return tb::step_up(body.origin, mean_velocity, box, world, seconds, level.rules.physics.step_height);
  const bool swims = world.contents(body.origin) != tb::Contents::empty;
  const bool climbs = level.rules.movement == Movement::quake &&
                      world.overlaps_ladder(body.origin + tb::forward({0, player.aim.yaw}) * 2, box);
  if (!swims && !climbs) mean_velocity.z = body.velocity.z - gravity_of(level.rules) * seconds / 2;
  tb::slide(body.origin, mean_velocity, box, world, seconds);
}

}  // namespace arena
