#include "arena/bots/bot.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace arena {
namespace {

using namespace std::chrono_literals;

constexpr tb::Duration look_interval = 100ms;
constexpr int glances_a_look = 3;
/// Somewhat more than half of a player's width and height.
constexpr float scatter_sideways = 20;
constexpr float scatter_upward = 34;
/// A bot holds its fire where its pellets would stray by more than this.
constexpr float widest_useful_spread = 30;
constexpr float circle_radius = 350;
constexpr float last_stretch = 72;

float useful_range(const WeaponSpec& spec) {
  if (spec.bolt) return std::min(spec.range, spec.bolt->speed);
  return spec.spread > 0 ? std::min(spec.range, widest_useful_spread / spec.spread) : spec.range;
}

Weapon loaded_weapon(const Player& me, Weapon favourite) {
  for (const Weapon weapon : {favourite, Weapon::machinegun, Weapon::lightning, Weapon::shotgun}) {
    if (can_fire(me, weapon)) return weapon;
  }
  return favourite;
}

std::int8_t stick(float share) { return static_cast<std::int8_t>(share * Input::full_stick); }

}  // namespace

Bot::Bot(LevelCache& levels, Config config, tb::Random random)
    : arena_(levels),
      sprays_(config.sprays),
      favourite_(config.weapon),
      weapon_(config.weapon),
      random_(random) {
  arena_.on_shot = recorder_for(std::move(config.shots));
  input_.weapon = weapon_;
  input_.use = true;
}

void Bot::before_frame(tb::Client& client, tb::Time /*now*/) { client.input(input_); }

void Bot::after_frame(tb::Client& client, tb::Time now) {
  const tb::Duration elapsed = now - std::exchange(last_frame_at_, now).value_or(now);
  const tb::View view = client.view();
  const auto* me = view.self<Player>();
  if (me == nullptr) {
    if (retiring_) client.leave();
    return;
  }
  if (std::exchange(level_, arena_.level()) != level_) {
    navigator_ = {};
    item_goal_ = {};
  }

  kick_.recover(elapsed);
  for (const auto [event, shot] : client.events<Shot>()) {
    if (event.started() && event.source == client.id()) kick_.kick(shot.weapon);
  }
  if (now >= next_look_at_) {
    next_look_at_ = now + look_interval;
    input_.weapon = weapon_ = loaded_weapon(*me, favourite_);
    item_goal_.reconsider(view, *level_, favourite_, now);
    look_around(view, *me);
  }
  if (now >= next_tactics_at_) {
    next_tactics_at_ = now + tb::from_seconds(random_.between(0.3F, 2));
    vary_tactics();
  }

  const auto* enemy = view.find<Player>(enemy_.id);
  const bool has_target = enemy != nullptr && enemy->alive && enemy_.in_sight;
  const Steering steering = steer(*me, enemy, elapsed);
  const tb::Angles camera = has_target ? aim_at(*me, *enemy) : tb::angles_of(steering.direction);
  input_.aim = kick_.applied_to({camera.pitch, camera.yaw - me->turned});
  input_.forward = stick(tb::dot(steering.direction, tb::forward({0, camera.yaw})));
  input_.side = stick(tb::dot(steering.direction, tb::right(camera)));
  input_.jump = steering.jump || (hopping_ && has_target && me->body.on_ground);
  // A shot goes where the last frame looked, so the crosshair must be on the target already.
  pull_trigger(*me, (std::exchange(was_on_target_, has_target) && has_target) || sprays_);

  if (input_.fire) fired_until_ = tb::Tick{INT64_MAX};
  if (!input_.fire) fired_until_ = std::min(fired_until_, client.tick() + 1);
  if (retiring_ && client.tick() - 2 > fired_until_ && view.own<Bolt>().empty()) client.leave();
}

void Bot::look_around(const tb::View& view, const Player& me) {
  // Keeps to an enemy in sight. Otherwise it glances at a few others, the nearer the likelier.
  const float range = useful_range(spec_of(weapon_));
  const tb::MovingWorld world = world_in(view, *level_);
  const auto can_shoot = [&](const Player* other) {
    return other != nullptr && other->alive && tb::distance(me.body.origin, other->body.origin) < range &&
           !world.ray(eye_of(me), other->body.origin).blocked();
  };
  scatter_ = {0, random_.between(-scatter_sideways, scatter_sideways),
              random_.between(-scatter_upward, scatter_upward)};
  enemy_.in_sight = can_shoot(view.find<Player>(enemy_.id));

  for (int glance = 0; glance < glances_a_look && !enemy_.in_sight; ++glance) {
    float best = std::numeric_limits<float>::max();
    for (const auto [id, other] : view.all<Player>()) {
      if (&other == &me || !other.alive || (other.side == me.side && me.side != Side::free)) continue;
      const bool is_recorded = !view.owner(id);
      const float score =
          tb::distance(me.body.origin, other.body.origin) * random_.between(1, 3) + (is_recorded ? 0 : 1e5F);
      if (score >= best) continue;
      best = score;
      enemy_ = {.id = id, .is_recorded = is_recorded};
    }
    enemy_.in_sight = can_shoot(view.find<Player>(enemy_.id));
    was_on_target_ = false;
  }
}

void Bot::vary_tactics() {
  input_.crouch = enemy_.in_sight && random_.chance(0.15);
  hopping_ = random_.chance(0.2);
  if (random_.chance(0.2)) circling_ = -circling_;
}

Steering Bot::steer(const Player& me, const Player* enemy, tb::Duration elapsed) {
  if (enemy != nullptr && enemy_.is_recorded) {
    tb::Vec3 towards = enemy->body.origin - me.body.origin;
    towards.z = 0;
    const float closing = std::clamp(tb::length(towards) / circle_radius - 1, -1.F, 2.F);
    towards = tb::normalize(towards);
    return {tb::normalize(towards * (2 * closing) + tb::cross(towards, {0, 0, circling_}))};
  }
  if (const std::optional<tb::Vec3>& place = item_goal_.place()) {
    // The graph's nodes pass by an item, and seldom through it.
    const tb::Vec3 gap = *place - me.body.origin;
    if (tb::length(gap) < last_stretch && std::abs(gap.z) < step_height)
      return {tb::normalize(tb::Vec3{gap.x, gap.y, 0})};
    navigator_.go_to(*place);
  } else if (enemy != nullptr && !enemy_.in_sight) {
    navigator_.go_to(enemy->body.origin);
  }
  return navigator_.steer(*level_->navigation, me.body.origin, elapsed, random_);
}

tb::Angles Bot::aim_at(const Player& me, const Player& enemy) {
  // This aim will be drawn with the next frame, by when the two will have moved as they did since the last.
  const tb::Vec3 towards = enemy.body.origin - eye_of(me);
  const tb::Vec3 next = towards * 2 - (was_on_target_ ? enemy_.last_offset.value_or(towards) : towards);
  enemy_.last_offset = towards;
  tb::Vec3 lead;
  if (const std::optional<tb::Ballistics>& bolt = spec_of(weapon_).bolt) {
    const float seconds = tb::length(next) / bolt->speed;
    lead = enemy.body.velocity * seconds - bolt->gravity * (seconds * seconds / 2);
  }
  const tb::Angles straight = tb::angles_of(next);
  return tb::angles_of(next + lead + tb::right(straight) * scatter_.y + tb::up(straight) * (scatter_.z + 4));
}

void Bot::pull_trigger(const Player& me, bool wanted) {
  // Single shots are taps one frame long, which often fall between two ticks.
  input_.fire = wanted && !retiring_ && me.alive && can_fire(me, weapon_) &&
                (spec_of(weapon_).automatic || (me.cooldown == 0 && !input_.fire));
}

}  // namespace arena
