#include <algorithm>
#include <set>

#include "game.hpp"

namespace objective {
namespace {

constexpr float sight = 2200;
constexpr float enemy_speed = 150;
/// Players and what they play with start this near the middle.
constexpr float playground_radius = 1500;

void get_out(tb::Server& server, tb::EntityId id, Soldier& soldier) {
  const tb::Vec3 seat = server.locate(id).position;
  soldier.position = {seat.x, seat.y, 0};
  soldier.car = {};
  soldier.is_gunner = false;
}

/// Two soldiers can reach for one gun before either sees the other there.
void keep_one_gunner_in_each_car(tb::Server& server) {
  std::set<tb::EntityId> manned;
  for (auto [id, soldier] : server.all<Soldier>()) {
    if (soldier.is_gunner && !manned.insert(soldier.car).second) get_out(server, id, soldier);
  }
}

}  // namespace

tb::Vec3 Objective::somewhere(float radius) {
  return {random_.between(-radius, radius), random_.between(-radius, radius), 0};
}

void Objective::begin(tb::Server& server) {
  for (int i = 0; i < population_.cars; ++i) server.spawn(Car{somewhere(playground_radius), {}});
  for (int i = 0; i < population_.balls; ++i) server.spawn(Ball{somewhere(playground_radius), {}});
  for (int i = 0; i <= population_.weapons; ++i) server.spawn(Loot{somewhere(playground_radius), {}, i == 0});
  for (int i = 0; i < population_.enemies; ++i)
    server.spawn(Enemy{somewhere(field_radius), random_.between(-180, 180)});
  for (int i = 0; i < population_.props; ++i) server.sleep(server.spawn(Prop{somewhere(field_radius)}));
}

void Objective::join(tb::Server& server, tb::ClientId client) {
  if (server.info(client).has_rejoined) return;
  Soldier soldier;
  soldier.position = somewhere(playground_radius);
  server.spawn(soldier, client);
  server.set_team(client, static_cast<tb::Team>(1 + client.seat % 2));
}

void Objective::leave(tb::Server& server, tb::ClientId client, const tb::Disconnect& /*why*/) {
  for (auto [id, soldier] : server.owned_by<Soldier>(client)) get_out(server, id, soldier);
  server.hold_seat(client);
}

void Objective::tick_world(tb::Server& server) {
  const float dt = server.rate().dt();
  for (auto [id, car] : server.owned_by<Car>({})) roll(car, dt);
  for (auto [id, grenade] : server.owned_by<Grenade>({})) {
    fly(grenade, dt);
    if (server.tick() >= grenade.explodes_at) server.despawn(id);
  }
  for (auto [id, enemy] : server.all<Enemy>()) {
    const bool is_astray = tb::length(enemy.position) > field_radius;
    if (is_astray) enemy.heading = tb::angles_of(-enemy.position).yaw;
    enemy.position += tb::forward({0, enemy.heading}) * (enemy_speed * dt);
  }
  for (const auto [id, loot] : server.owned_by<Loot>({})) {
    if (!server.is_asleep(id)) server.sleep(id);
  }
}

void Objective::resolve(tb::Server& server) {
  keep_one_gunner_in_each_car(server);
  for (const auto [event, shot] : server.events<Shot>()) {
    if (Prop* prop = server.find<Prop>(shot.victim)) {
      prop->dents = std::min(prop->dents + 1, 255);
      server.sleep(shot.victim);
    }
    Soldier* victim = server.find<Soldier>(shot.victim);
    if (victim == nullptr || --victim->health > 0) continue;
    victim->health = 100;
    ++server.owned_by<Soldier>(event.source).first()->score;
  }
}

std::optional<tb::Focus> Objective::focus(tb::Server& server, const tb::Viewer& viewer) {
  return tb::Focus{server.locate(server.owned_by<Soldier>(viewer.client).first_key()).position, sight};
}

}  // namespace objective
