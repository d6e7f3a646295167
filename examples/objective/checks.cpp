#include "checks.hpp"

#include <algorithm>
#include <bit>

using namespace std::chrono_literals;

namespace objective {
namespace {

const char* role_of(const Soldier& soldier) {
  return !soldier.car ? "a runner" : soldier.is_gunner ? "a gunner" : "a driver";
}

const char* name_of(tb::EntityId id, const tb::View& view) {
  if (const auto* soldier = view.find<Soldier>(id)) return role_of(*soldier);
  if (const auto* loot = view.find<Loot>(id)) return loot->carrier ? "carried loot" : "dropped loot";
  if (view.find<Car>(id) != nullptr) return view.owner(id) ? "a driven car" : "an empty car";
  if (view.find<Ball>(id) != nullptr) return "a ball";
  if (view.find<Grenade>(id) != nullptr) return "a grenade";
  if (view.find<Enemy>(id) != nullptr) return "an enemy";
  return view.find<Prop>(id) != nullptr ? "a prop" : "nothing";
}

}  // namespace

void Findings::add_shot(tb::ShotRecord::Side side, tb::ClientId shooter, tb::Tick tick, const tb::Ray& ray,
                        const tb::Hit& hit) {
  // With the distance as its context, a shot agrees only if its victim was in the very same place on both
  // ends.
  judge.add({.side = side,
             .player = shooter.seat,
             .shot = static_cast<std::uint64_t>(tick.number),
             .ray = ray,
             .targets = {},
             .hit = hit.entity ? std::optional(hit.entity.value) : std::nullopt,
             .context = std::bit_cast<std::uint32_t>(hit.distance)});
}

void WatchedBot::after_frame(tb::Client& client, tb::Time now) {
  const tb::View view = client.view();
  check_shots(client);
  check_car(view, now);
  check_seats(view);
  check_kicks(client);
  if (client.frame() % 256 == 0) {
    std::size_t props = 0;
    for ([[maybe_unused]] const auto row : view.all<Prop>()) ++props;
    findings_.most_props_seen = std::max(findings_.most_props_seen, props);
  }
  Bot::after_frame(client, now);
}

void WatchedBot::check_shots(const tb::Client& client) {
  for (const auto [event, shot] : client.events<Shot>()) {
    if (event.source != client.id() || !event.started()) continue;
    const Aim& aim = aims_.at(event.frame % aims_.size());
    findings_.add_shot(tb::ShotRecord::Side::client, client.id(), event.tick, aim.ray, aim.hit);
    ++findings_.shots["from " + aim.from];
    ++findings_.shots["at " + aim.at];
  }
  const tb::View view = client.view();
  if (const std::optional<tb::Ray> ray = ray_in(view, client.look<Input>().aim)) {
    const tb::Hit hit = view.raycast(*ray);
    aims_.at(client.frame() % aims_.size()) = {*ray, hit, role_of(*view.self<Soldier>()),
                                               name_of(hit.entity, view)};
  }
}

void WatchedBot::check_car(const tb::View& view, tb::Time now) {
  const tb::EntityId driven = view.own<Car>().first_key();
  if (std::exchange(is_driving_, static_cast<bool>(driven)) != is_driving_) ++findings_.car_handovers;
  if (driven && std::exchange(car_, driven) != driven) car_was_at_.reset();
  if (driven) car_watched_until_ = now + 1500ms;
  if (now >= car_watched_until_ || view.self<Soldier>() == nullptr) return car_was_at_.reset();
  const auto* car = view.find<Car>(car_);
  if (car == nullptr) {
    ++findings_.frames_without_the_car;
    return;
  }
  const float moved =
      tb::distance(std::exchange(car_was_at_, car->position).value_or(car->position), car->position);
  findings_.longest_car_move = std::max(findings_.longest_car_move, moved);
}

void WatchedBot::check_seats(const tb::View& view) {
  for (const auto [id, soldier] : view.all<Soldier>()) {
    const auto* car = view.find<Car>(soldier.car);
    if (car == nullptr) continue;
    const tb::Vec3 seat = tb::rotate(tb::rotation({0, 0, 1}, car->heading),
                                     soldier.is_gunner ? Car::gunners_seat : Car::drivers_seat);
    findings_.widest_seat_offset =
        std::max(findings_.widest_seat_offset, tb::distance(soldier.position, car->position + seat));
  }
}

void WatchedBot::check_kicks(const tb::Client& client) {
  for (const auto [event, kick] : client.events<Kick>()) {
    if (event.source == client.id() && event.started() && event.tick == client.tick())
      kick_ = {event.tick, kick.ball};
  }
  const tb::View view = client.view();
  if (!kick_ || view.own_time() < tb::Moment::at(kick_->first)) return;
  const auto* ball = view.find<Ball>(std::exchange(kick_, std::nullopt)->second);
  ++findings_.kicks;
  if (ball == nullptr || tb::length(ball->velocity) < 350) ++findings_.late_kicks;
}

}  // namespace objective
