#include <algorithm>

#include "arena/arena.hpp"
#include "arena/player_move.hpp"

namespace arena {
namespace {

/// Units a second, for each point of damage.
constexpr float knockback = 6;
constexpr tb::Duration dry_fire_interval = std::chrono::milliseconds(250);

void pay_for_shot(Player& me, const Level& level) {
  const Cost cost = cost_of(me.weapon);
  if (level.limits_ammunition()) me.carried(cost.resource) -= cost.amount;
}

/// A bolt that is caught up flies in the present, and so needs no view to place the doors.
tb::MovingWorld world_of_bolt(tb::Step& step, const tb::Ballistics& ballistics, const Level& level) {
  if (ballistics.compensation == tb::Compensation::shooters_view) return world_in(step.view(), level);
  return world_in(step, level);
}

void wound(Shot& shot, tb::EntityId victim, int damage) {
  const auto index = static_cast<std::size_t>(std::ranges::find(shot.victims, victim) - shot.victims.begin());
  if (index == shot.victims.size()) {
    shot.victims.push_back(victim);
    shot.damage.push_back(0);
  }
  shot.damage[index] = static_cast<std::uint8_t>(std::min(255, shot.damage[index] + damage));
}

}  // namespace

tb::Vec3 knockback_of(const Player& player, tb::Vec3 from, float damage) {
  return tb::normalize(player.body.origin - from) * (knockback * damage);
}

void Arena::pull_trigger(tb::Step& step, tb::EntityId id, Player& me, const Input& input) const {
  if (input.fire && !me.alive && options_.dead_trigger && step.is_authoritative())
    options_.dead_trigger(step.client(), step.tick());
  if (me.cooldown > 0) --me.cooldown;
  if (me.cooldown > 0) return;
  me.weapon = input.weapon;
  if (!input.fire || me.side == Side::spectator || (!me.alive && !step.tuning<Tuning>().dead_may_shoot))
    return;
  const tb::View view = step.view();
  if (!me.alive && view.time() >= tb::Moment::at(me.died_at)) return;

  // The shot leaves the eye as the frame drew it. A player whose screen does not yet show its respawn fires
  // on neither end.
  const Player* drawn = view.find<Player>(id);
  if (drawn == nullptr) return;
  // The frame decides about ammunition too. One who fires what another has beaten it to goes into debt.
  if (!can_fire(*drawn, me.weapon)) {
    me.cooldown = static_cast<int>(step.rate().ticks_in(dry_fire_interval));
    return step.emit(Noise{Sound::dry_fire, me.body.origin});
  }
  me.cooldown = static_cast<int>(step.rate().ticks_in(spec_of(me.weapon).reload));
  const Muzzle muzzle{eye_of(*drawn), camera_of(*drawn, input.aim), step.client(), step.tick()};
  if (spec_of(me.weapon).bolt) return fire_bolt(step, me, muzzle, drawn->body.velocity);
  pay_for_shot(me, *level_);
  fire_rays(step, me.weapon, muzzle);
}

void Arena::fire_rays(tb::Step& step, Weapon weapon, const Muzzle& muzzle) const {
  const tb::View view = step.view();
  const tb::MovingWorld world = world_in(view, *level_);
  const WeaponSpec& spec = spec_of(weapon);
  Shot shot;
  shot.weapon = weapon;
  for (std::size_t pellet = 0; pellet < spec.pellets; ++pellet) {
    const tb::Ray ray = pellet_ray(weapon, muzzle, pellet);
    const tb::Hit hit = view.raycast(ray, world);
    if (pellet == 0) shot.end = hit.point;
    if (pellet == 0 && step.is_authoritative() && hitbox_reporter_.is_watching(step.client()))
      hitbox_reporter_.note(step.client(), step.tick(), {ray.origin, ray.direction, hit.distance},
                            static_cast<bool>(hit.entity), view.hitboxes());
    if (hit.entity) wound(shot, hit.entity, hit.part == tb::Part::head ? spec.head_damage : spec.damage);
  }
  step.emit(shot);
}

void Arena::fire_bolt(tb::Step& step, Player& me, const Muzzle& muzzle, tb::Vec3 velocity) const {
  const tb::Barrel barrel = barrel_of(muzzle, velocity);
  Bolt bolt{{}, me.weapon, step.tick()};
  const tb::Impacts impacts =
      tb::launch(step, bolt.flight, barrel, *spec_of(me.weapon).bolt, world_in(step.view(), *level_));
  if (!impacts.ended && !step.spawn(bolt)) return;
  pay_for_shot(me, *level_);
  step.emit(Shot{me.weapon, barrel.muzzle, {}, {}});
  if (impacts.ended) explode(step, me, bolt, impacts.all[0]);
}

void Arena::fly_bolts(tb::Step& step, Player& me) const {
  for (auto [id, bolt] : step.own<Bolt>()) {
    const std::optional<tb::Ballistics>& ballistics = spec_of(bolt.weapon).bolt;
    if (!ballistics) continue;
    const tb::Impacts impacts =
        tb::fly(step, bolt.flight, *ballistics, world_of_bolt(step, *ballistics, *level_));
    if (!impacts.ended) continue;
    explode(step, me, bolt, impacts.all[0]);
    step.despawn(id);
  }
}

void Arena::explode(tb::Step& step, Player& me, const Bolt& bolt, const tb::Impact& impact) const {
  const WeaponSpec& spec = spec_of(bolt.weapon);
  step.emit(Blast{bolt.weapon, impact.point, impact.entity});
  if (step.is_authoritative() && hitbox_reporter_.is_watching(step.client())) {
    const bool catches_up = spec.bolt->compensation == tb::Compensation::catch_up;
    const tb::View tested = catches_up ? step.history(bolt.flight.time.tick()) : step.view();
    hitbox_reporter_.note(step.client(), bolt.fired, {impact.point, tb::normalize(bolt.flight.velocity), 0},
                          static_cast<bool>(impact.entity), tested.hitboxes());
  }
  if (level_->rules.mode == Mode::practice || !me.alive) return;

  // The shooter is pushed here and not in `resolve`, so that a rocket jump is predicted.
  const float damage = static_cast<float>(spec.damage) * tb::splash(impact.point, me.body.origin, *spec.bolt,
                                                                    world_of_bolt(step, *spec.bolt, *level_));
  if (damage == 0) return;
  set_velocity(me, me.body.velocity + knockback_of(me, impact.point, damage), level_->rules.movement);
}

}  // namespace arena
