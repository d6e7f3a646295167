#include <algorithm>

#include "arena/arena.hpp"
#include "arena/recorded_targets.hpp"

namespace arena {
namespace {

constexpr float crouches_a_second = 8;
constexpr float crouched_pace = 0.5F;

void crouch(Player& me, bool wanted, const tb::Collision& world, float dt) {
  const bool stays_down =
      wanted || (me.crouch == 1 && !tb::quake::fits(me.body.origin, tb::quake::standing_box, world));
  me.crouch = std::clamp(me.crouch + (stays_down ? dt : -dt) * crouches_a_second, 0.F, 1.F);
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

void place(Player& player, const tb::Spawn& spawn) {
  player.body = {.origin = spawn.origin, .velocity = {}};
  player.turned = tb::wrap_degrees(player.turned + spawn.yaw - player.aim.yaw);
  player.aim.yaw = spawn.yaw;
  ++player.teleports;
}

void Arena::describe(tb::Types& types) const {
  types.command<Input>("input");
  types.entity<Player>("player", {.per_client = 1, .unowned = RecordedTargets::max_targets}, hitboxes_of);
  types.event<Shot>("shot");
  types.event<Kill>("kill");
}

tb::Result<> Arena::load(tb::Bytes blob) {
  return levels_.unpack(blob).map([&](std::shared_ptr<const Level> level) { level_ = std::move(level); });
}

void Arena::step(tb::Step& step) const {
  for (auto [id, me] : step.own<Player>()) {
    const auto& input = step.input<Input>();
    me.aim = camera_of(me, input.aim);
    move(step, me, me.alive ? input : Input{});

    if (me.cooldown > 0) --me.cooldown;
    if (me.cooldown > 0 || !me.alive) continue;
    me.weapon = input.weapon;
    if (!input.fire) continue;
    me.cooldown = static_cast<int>(step.rate().ticks_in(spec_of(me.weapon).reload));
    fire(step, id, me, input);
  }
}

void Arena::move(const tb::Step& step, Player& me, const Input& input) const {
  const tb::World& world = level_->map.world;
  const tb::quake::Settings& physics = level_->rules.physics;
  if (is_out_of_the_world(me)) {
    // In deathmatch the server makes a death of it. Here nobody dies, so the way back is predicted.
    if (level_->rules.mode != Mode::practice) return;
    const std::vector<tb::Spawn>& spawns = level_->map.spawns;
    return place(me, spawns[static_cast<std::size_t>(step.tick().number) % spawns.size()]);
  }

  crouch(me, input.crouch, world, step.dt());
  me.body.size = box_of(me);
  const float pace = physics.top_speed / Input::full_stick * (me.crouch == 1 ? crouched_pace : 1);
  const tb::quake::Command command{me.aim, static_cast<float>(input.forward) * pace,
                                   static_cast<float>(input.side) * pace, 0, input.jump};
  tb::quake::move(me.body, command, world, step.rate().time_of(tb::Tick{1}), physics);
}

bool Arena::is_out_of_the_world(const Player& player) const {
  return player.body.origin.z < level_->map.world.bounds().min.z - 512;
}

void Arena::fire(tb::Step& step, tb::EntityId id, const Player& me, const Input& input) const {
  // The shot leaves the eye as the frame drew it, unless that frame was of an earlier life.
  const tb::View view = step.view();
  const Player* drawn = view.find<Player>(id);
  if (drawn == nullptr) drawn = &me;
  const Muzzle muzzle{eye_of(*drawn), camera_of(*drawn, input.aim), step.client(), step.tick()};

  const WeaponSpec& spec = spec_of(me.weapon);
  Shot shot;
  shot.weapon = me.weapon;
  for (std::size_t pellet = 0; pellet < spec.pellets; ++pellet) {
    const tb::Ray ray = pellet_ray(me.weapon, muzzle, pellet);
    const tb::Hit hit = view.raycast(ray, level_->map.world);
    if (pellet == 0) shot.end = hit.point;
    if (hit.entity) wound(shot, hit.entity, hit.part == tb::Part::head ? spec.head_damage : spec.damage);
    if (hosting_.shots) report(view, muzzle, pellet, ray, hit.entity);
  }
  step.emit(shot);
}

void Arena::report(const tb::View& view, const Muzzle& muzzle, std::size_t pellet, const tb::Ray& ray,
                   tb::EntityId hit) const {
  if (pellet == 0) list_targets(view, muzzle.shooter, record_.targets);
  name_ray(muzzle, pellet, ray, record_);
  record_.side = tb::ShotRecord::Side::server;
  record_.hit = hit ? std::optional(number_of(hit, view)) : std::nullopt;
  record_.clamped = view.clamped();
  hosting_.shots(record_);
}

}  // namespace arena
