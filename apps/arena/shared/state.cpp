#include "arena/shared/state.hpp"

#include <algorithm>
#include <bit>
#include <tickback/body_schemas.hpp>

namespace arena {
namespace {

constexpr float steepest_pitch = 89;
/// The head's far side is at most 24 + 2 + 8 from the origin, and less as it sinks and leans.
constexpr float hitbox_reach = 40;

auto& carried_by(auto& player, Resource resource) {
  if (!is_ammunition(resource)) return resource == Resource::health ? player.health : player.armour;
  return player.ammunition[static_cast<std::size_t>(resource) - static_cast<std::size_t>(Resource::bullets)];
}

}  // namespace

void Player::describe(tb::Schema& s) const {
  constexpr tb::BodyGrids grids{.world_limit = world_limit, .hitbox_reach = hitbox_reach};
  tb::describe_body(s, body, grids);
  tb::describe_internal_state(s, doom);
  tb::describe_internal_state(s, blitz, grids);
  if (s.was_recorded("movers"))
    s.field("movers", recorded_movers.words, tb::Range{0, UINT32_MAX}).owner_only();
  tb::describe_ride(s, ride, grids);
  s.field("aim", aim).others_see(tb::Angle{8}).lerp();
  s.field("turned", turned, tb::Angle{18}).owner_only().shown_in_clips().lerp();
  s.field("crouch", crouch, tb::Grid{1.F / 256, 32}).others_see(2.F).lerp();
  s.field("eye", eye, tb::Grid{1.F / 256, 128}).owner_only().shown_in_clips().lerp();
  s.field("teleports", teleports, tb::Range{0, 255}).marks_teleports();
  s.field("alive", alive);
  s.field("is_collapsing", is_collapsing).owner_only();
  s.field("died_at", died_at).owner_only();
  s.field("health", health, tb::Range{0, full_health}).team_only().set_by_server();
  s.field("side", side, Side::spectator);
  s.field("armour", armour, tb::Range{0, most_carried(Resource::armour)}).owner_only().set_by_server();
  s.field("burns", burns, tb::Range{0, 255}).owner_only();
  s.field("ammunition", ammunition, tb::Range{-511, 511}).owner_only();
  s.field("grabbed", grabbed, item_numbers).owner_only();
  s.field("grabbed_at", grabbed_at).owner_only();
  s.field("weapon", weapon, Weapon::laser);
  s.field("cooldown", cooldown, tb::Range{0, 511}).owner_only();
}

int& Player::carried(Resource resource) { return carried_by(*this, resource); }

int Player::carried(Resource resource) const { return carried_by(*this, resource); }

bool Player::has_grabbed(ItemNumber item) const { return std::ranges::find(grabbed, item) != grabbed.end(); }

bool Tuning::operator==(const Tuning& other) const {
  using Floats = std::array<float, sizeof(physics) / sizeof(float)>;
  return std::bit_cast<Floats>(physics) == std::bit_cast<Floats>(other.physics) &&
         air_control == other.air_control && ice_move_factor == other.ice_move_factor &&
         blitz_scale == other.blitz_scale && dead_may_shoot == other.dead_may_shoot;
}

void Tuning::describe(tb::Schema& s) const {
  constexpr tb::Raw exact{4096};
  s.field("gravity", physics.gravity, exact);
  s.field("stop_speed", physics.stop_speed, exact);
  s.field("top_speed", physics.top_speed, exact);
  s.field("acceleration", physics.acceleration, exact);
  s.field("water_acceleration", physics.water_acceleration, exact);
  s.field("friction", physics.friction, exact);
  s.field("water_friction", physics.water_friction, exact);
  s.field("air_speed", physics.air_speed, exact);
  s.field("jump_speed", physics.jump_speed, exact);
  s.field("step_height", physics.step_height, exact);
  s.field("air_control", air_control, exact);
  s.field("ice_move_factor", ice_move_factor, exact);
  s.field("blitz_scale", blitz_scale, exact);
  s.field("dead_may_shoot", dead_may_shoot);
}

tb::Bounds box_of(const Player& player) {
  tb::Bounds box = tb::quake::standing_box;
  if (player.crouch >= full_crouch) box.max.z -= player.crouch;
  return box;
}

bool are_in_each_others_way(tb::Vec3 one, tb::Vec3 other) {
  const tb::Vec3 size = tb::quake::standing_box.max - tb::quake::standing_box.min;
  const tb::Vec3 gap = one - other;
  return std::abs(gap.x) <= size.x && std::abs(gap.y) <= size.y && std::abs(gap.z) <= size.z;
}

tb::Vec3 eye_of(const Player& player) { return player.body.origin + tb::Vec3{0, 0, player.eye}; }

void hitboxes_of(const Player& player, tb::Hitboxes& out) {
  if (!player.alive) return;
  const tb::Vec3 origin = player.body.origin;
  const float drop = player.crouch;
  out.sphere(origin + tb::Vec3{0, 0, 24 - drop} + tb::forward(player.aim) * (2 + drop / 3), 8,
             tb::Part::head);
  out.capsule(origin + tb::Vec3{0, 0, -10}, origin + tb::Vec3{0, 0, std::max(-10.F, 4 - drop)}, 14);
}

tb::Angles camera_of(const Player& player, tb::Angles look) {
  return {std::clamp(look.pitch, -steepest_pitch, steepest_pitch),
          tb::wrap_degrees(look.yaw + player.turned)};
}

}  // namespace arena
