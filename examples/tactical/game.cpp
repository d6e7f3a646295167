#include "game.hpp"

#include <algorithm>
#include <tickback/server.hpp>

#include "axes.hpp"
#include "movement.hpp"
#include "skeleton.hpp"

namespace tactical {
namespace {

using namespace std::chrono_literals;

constexpr float door_reach = 3;  // A door whose centre is further off can be neither touched nor used.
constexpr float rifle_range = 100;

}  // namespace

Breach::Breach() {
  level_.add_box({{-20, -1, -20}, {20, 0, 20}});
  level_.add_box({{-20, 0, -0.15F}, {-0.8F, 3, 0.15F}});
  level_.add_box({{0.8F, 0, -0.15F}, {20, 3, 0.15F}});
  level_.add_box({{-2, 0, -9.2F}, {2, 0.8F, -9}});  // Low cover.
}

void Breach::describe(tb::Types& types) const {
  types.command<Input>("input");
  types.entity<Soldier>("soldier", {.per_client = 1}, add_hitboxes);
  types.entity<Door>("door", {.unowned = 1});
  types.event<Use>("use", tb::Audience::owner);
  types.event<Shot>("shot");
}

void Breach::step(tb::Step& step) const {
  Soldier& me = *step.self<Soldier>();
  const auto& input = step.input<Input>();
  const tb::View nearby = step.view_near<Door>(me.feet, door_reach);
  move(me, step, Surroundings(level_, nearby));
  if (input.use && !nearby.all<Door>().empty()) step.emit(Use{nearby.all<Door>().first_key()});

  if (!input.fire || step.tick() < me.next_shot || step.drawn<Soldier>() == nullptr) return;
  me.next_shot = step.tick() + step.rate().ticks_in(100ms);
  step.emit(shoot(step.view(), input.aim));
}

Shot Breach::shoot(const tb::View& view, tb::Angles aim) const {
  const tb::Ray ray{eye_of(*view.self<Soldier>()), direction_of(aim), rifle_range};
  const tb::Hit hit = view.raycast(ray, Surroundings(level_, view));
  return {hit.entity, hit.part, hit.point};
}

void Breach::begin(tb::Server& server) { server.spawn(Door{up * 1.1F}); }

void Breach::join(tb::Server& server, tb::ClientId client) {
  server.spawn(Soldier{{0, 0.5F, client.seat % 2 == 0 ? 5.F : -10.F}}, client);
}

void Breach::tick_world(tb::Server& server) {
  for (auto [id, door] : server.all<Door>()) {
    const float speed = server.tick() < door.shuts_at ? 2 : -2;
    door.open = std::clamp(door.open + speed * server.rate().dt(), 0.F, 1.F);
  }
}

void Breach::resolve(tb::Server& server) {
  for (const auto [event, use] : server.events<Use>()) {
    if (auto* door = server.find<Door>(use.door)) door->shuts_at = server.tick() + server.rate().ticks_in(1s);
  }
  for (const auto [event, shot] : server.events<Shot>()) {
    if (shot.part == tb::Part::head && server.find<Soldier>(shot.victim) != nullptr) ++headshots;
  }
}

}  // namespace tactical
