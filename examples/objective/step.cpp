#include <algorithm>

#include "game.hpp"

namespace objective {
namespace {

constexpr float run_speed = 300, car_acceleration = 500, kick_speed = 700, kick_reach = 40;
constexpr float degrees_a_second = 90;
constexpr int shots_a_second = 25;

tb::Vec3 ahead(float yaw) { return tb::forward({0, yaw}); }

/// Slows a velocity by `rate` units a second, each second.
tb::Vec3 braked(tb::Vec3 velocity, float rate, float dt) {
  return tb::normalize(velocity) * std::max(0.F, tb::length(velocity) - rate * dt);
}

tb::Vec3 within_field(tb::Vec3 position) {
  return {std::clamp(position.x, -field_radius, field_radius),
          std::clamp(position.y, -field_radius, field_radius), position.z};
}

void roll_ball(Ball& ball, const tb::SharedStep& step) {
  ball.position = within_field(ball.position + ball.velocity * step.dt());
  ball.velocity = braked(ball.velocity, 600, step.dt());
}

void drive(Car& car, const Input& input, float dt) {
  const float most = degrees_a_second * dt;
  car.heading =
      tb::wrap_degrees(car.heading + std::clamp(tb::wrap_degrees(input.aim.yaw - car.heading), -most, most));
  const float speed = std::min(800.F, tb::length(car.velocity) + (input.run ? 2 * car_acceleration * dt : 0));
  car.velocity = ahead(car.heading) * speed;
  roll(car, dt);
}

/// Takes the wheel of a car within reach or, if that is taken, the gun.
void get_in(tb::Step& step, Soldier& me) {
  const tb::EntityId car = step.view_near<Car>(me.position, reach).all<Car>().first_key();
  if (!car) return;
  me.is_gunner = step.claim<Car>(car) == nullptr;
  me.car = car;
  me.position = me.is_gunner ? Car::gunners_seat : Car::drivers_seat;
}

void get_out(tb::Step& step, Soldier& me, const Soldier& drawn) {
  step.release(me.car);
  me.car = {};
  me.is_gunner = false;
  me.position = {drawn.position.x, drawn.position.y, 0};
}

void pick_up_or_drop(tb::Step& step, tb::EntityId me, tb::Vec3 position) {
  for (auto [id, carried] : step.own<Loot>()) {
    carried.carrier = {};
    carried.position = {position.x, position.y, 0};
    return step.release(id);
  }
  const tb::EntityId id = step.view_near<Loot>(position, reach).all<Loot>().first_key();
  if (Loot* loot = step.claim<Loot>(id)) {
    loot->carrier = me;
    loot->position = Loot::in_hand;
  }
}

void kick_balls(tb::Step& step, const Soldier& me, const Input& input) {
  for (const auto [id, ball] : step.shared<Ball>()) {
    const bool is_slow = tb::length(ball.velocity) < kick_speed / 2;
    if (!is_slow || tb::distance(ball.position, me.position) > kick_reach) continue;
    step.touch<Ball>(id)->velocity = ahead(input.aim.yaw) * kick_speed;
    step.emit(Kick{id});
  }
}

void stash(Soldier& me, tb::Tick tick) {
  const auto kind = static_cast<int>(tick.number % 60'000);
  if (!me.items.push_back({kind, 1, 60'000 - kind}))
    ++me.items[static_cast<std::size_t>(kind) % me.items.size()].count;
}

}  // namespace

void roll(Car& car, float dt) {
  car.position = within_field(car.position + car.velocity * dt);
  car.velocity = braked(car.velocity, car_acceleration, dt);
}

void fly(Grenade& grenade, float dt) {
  grenade.position = within_field(grenade.position + grenade.velocity * dt);
  grenade.velocity = braked(grenade.velocity, 150, dt);
}

std::optional<tb::Ray> ray_in(const tb::View& view, tb::Angles aim) {
  const auto* me = view.self<Soldier>();
  if (me == nullptr) return std::nullopt;
  return tb::Ray{me->position + tb::Vec3{0, 0, 20}, tb::forward(aim), 2000};
}

void Objective::describe(tb::Types& types) const {
  const auto sphere = [](float radius) {
    return [radius](const auto& entity, tb::Hitboxes& out) { out.sphere(entity.position, radius); };
  };
  types.command<Input>("input");
  types.entity<Soldier>("soldier", {.per_client = 1}, sphere(32));
  types.entity<Car>(
      "car", {.per_client = 1, .unowned = population_.cars}, [](const Car& car, tb::Hitboxes& out) {
        out.box(car.position, {60, 30, 25}, tb::Part::body, tb::rotation({0, 0, 1}, car.heading));
      });
  types.transferable<Car>();
  types.entity<Ball>("ball", {.per_client = 2, .unowned = std::max(1, population_.balls)}, sphere(20));
  types.shared<Ball>(1000, roll_ball);
  types.entity<Loot>("loot", {.per_client = 1, .unowned = population_.weapons + 1}, sphere(16));
  types.transferable<Loot>();
  types.entity<Grenade>("grenade", {.per_client = 1}, sphere(8));
  types.transferable<Grenade>();
  types.entity<Enemy>("enemy", {.unowned = std::max(1, population_.enemies)}, sphere(32));
  types.entity<Prop>("prop", {.unowned = std::max(1, population_.props)}, sphere(12));
  types.event<Shot>("shot");
  types.event<Kick>("kick");
}

void Objective::step(tb::Step& step) const {
  const auto& input = step.input<Input>();
  for (auto [id, car] : step.own<Car>()) drive(car, input, step.dt());
  for (auto [id, grenade] : step.own<Grenade>()) {
    fly(grenade, step.dt());
    if (step.tick() >= grenade.explodes_at) step.despawn(id);
  }
  for (auto [id, me] : step.own<Soldier>()) {
    if (!me.car && input.run)
      me.position = within_field(me.position + ahead(input.aim.yaw) * (run_speed * step.dt()));
    if (!me.car) kick_balls(step, me, input);
    if (input.stash) stash(me, step.tick());
    shoot(step, me, input);

    // A rider's own position is relative to the car. The view has it in the world.
    const Soldier* drawn = input.use || input.grab || input.toss ? step.view().find<Soldier>(id) : nullptr;
    if (drawn == nullptr) continue;
    if (input.grab) pick_up_or_drop(step, id, drawn->position);
    if (input.toss)
      step.spawn(Grenade{drawn->position, ahead(input.aim.yaw) * 500,
                         step.tick() + 3 * std::int64_t{step.rate().hz}});
    if (input.use) me.car ? get_out(step, me, *drawn) : get_in(step, me);
  }
}

void Objective::shoot(tb::Step& step, Soldier& me, const Input& input) const {
  if (me.cooldown > 0) --me.cooldown;
  const std::optional<tb::Ray> ray =
      input.fire && me.cooldown == 0 ? ray_in(step.view(), input.aim) : std::nullopt;
  if (!ray) return;
  me.cooldown = step.rate().hz / shots_a_second;
  const tb::Hit hit = step.view().raycast(*ray);
  step.emit(Shot{hit.entity});
  if (on_shot && step.is_authoritative()) on_shot(step, *ray, hit);
}

}  // namespace objective
