#include "bot.hpp"

using namespace std::chrono_literals;

namespace objective {

void Bot::before_frame(tb::Client& client, tb::Time /*now*/) {
  client.input(input);
  input.use = input.grab = input.toss = input.stash = false;
}

/// Picks a near entity of a type, though not always the nearest.
template <class T>
void Bot::choose_goal(const tb::View& view, const Soldier& me) {
  float best = std::numeric_limits<float>::max();
  tb::EntityId goal;
  for (const auto [id, entity] : view.all<T>()) {
    const float cost = tb::distance(entity.position, me.position) * random_.between(1, 2);
    if (view.owner(id) == view.viewer() || cost >= best) continue;
    best = cost;
    goal = id;
  }
  find_goal_ = [goal](const tb::View& now) {
    const T* entity = now.find<T>(goal);
    return entity != nullptr ? std::optional(entity->position) : std::nullopt;
  };
}

void Bot::choose_errand(const tb::View& view, const Soldier& me, tb::Time now) {
  errand_ends_at_ = now + tb::from_seconds(random_.between(1, 4));
  input.toss = random_.chance(0.3);
  input.stash = true;
  input.use = me.car && random_.chance(0.4);
  errand_ = Errand::shoot;
  switch (random_.below(7)) {
    case 0: return choose_goal<Soldier>(view, me);
    case 1: return choose_goal<Enemy>(view, me);
    case 2: return choose_goal<Grenade>(view, me);
    case 3: return choose_goal<Ball>(view, me);
    case 4: errand_ = Errand::loot; return choose_goal<Loot>(view, me);
    default: errand_ = Errand::car; return choose_goal<Car>(view, me);
  }
}

void Bot::after_frame(tb::Client& client, tb::Time now) {
  const tb::View view = client.view();
  const auto* me = view.self<Soldier>();
  if (me == nullptr || !has_a_mind) return;
  if (now >= errand_ends_at_) choose_errand(view, *me, now);
  // With nothing in sight, it heads for the middle.
  const tb::Vec3 goal = find_goal_(view).value_or(tb::Vec3{});
  input.aim = tb::angles_of(goal - me->position - tb::Vec3{0, 0, 20});
  input.run = input.fire = true;
  if (errand_ == Errand::shoot || me->car || tb::distance(goal, me->position) > reach * 0.8F) return;
  (errand_ == Errand::car ? input.use : input.grab) = true;
  errand_ = Errand::shoot;
}

}  // namespace objective
