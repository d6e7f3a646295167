#include "support/yard.hpp"

#include <algorithm>
#include <cmath>

namespace tb::medley {
namespace {

constexpr int crates = 5, pucks = 3, levers = 6, stones = 40;

Vec3 somewhere(Random& random) {
  return {std::round(random.between(-500, 500)), std::round(random.between(-500, 500)), 0};
}

void slide(Puck& puck, const SharedStep& step) {
  float& x = puck.body.position.x;
  x += puck.speed * step.dt();
  if (std::abs(x) > 500) puck.speed = std::copysign(puck.speed, -x);
  puck.speed = std::copysign(std::max(0.F, std::abs(puck.speed) - 8), puck.speed);
}

template <class Items>
auto any_of(const Items& items, Random& random) {
  return items.empty() ? typename Items::value_type{}
                       : items[random.below(static_cast<std::uint32_t>(items.size()))];
}

template <class T>
EntityId any_entity(Server& server, Random& random) {
  std::vector<EntityId> ids;
  for (const auto [id, entity] : server.all<T>()) ids.push_back(id);
  return any_of(ids, random);
}

}  // namespace

void Yard::describe(Types& types) {
  const auto sphere = [](const auto& entity, Hitboxes& out) { out.sphere(entity.body.position, 20); };
  types.entity<Crate>("crate", {.per_client = 2, .unowned = crates}, sphere);
  types.transferable<Crate>();
  types.entity<Puck>("puck", {.per_client = 2, .unowned = pucks}, sphere);
  types.shared<Puck>(400, slide);
  types.entity<Lever>("lever", {.per_client = 1, .unowned = levers}, sphere);
  types.shared<Lever>();
  types.entity<Stone>("stone", {.unowned = stones + 2}, sphere);
}

template <class T>
void Yard::spawn(Server& server, Random& random) {
  T entity;
  entity.body.position = somewhere(random);
  const EntityId id = server.spawn(entity);
  if (random.chance(0.7)) server.sleep(id);
}

void Yard::begin(Server& server) {
  writes_.clear();
  kept_id_ = {};
  Random random(1);
  for (int i = 0; i < crates; ++i) spawn<Crate>(server, random);
  for (int i = 0; i < pucks; ++i) spawn<Puck>(server, random);
  for (int i = 0; i < levers; ++i) spawn<Lever>(server, random);
  for (int i = 0; i < stones; ++i) spawn<Stone>(server, random);
}

void Yard::write(EntityId id, Counted& body, bool is_authoritative) const {
  // Modular, since a fuzzer's server can send any count.
  body.writes = body.writes % 1'000'000'000 + 1;
  if (!is_authoritative) return;
  ++writes_[id];
  ++counts.writes;
}

void Yard::step(Step& step, EntityId runner, Action action) const {
  const auto choice = static_cast<std::size_t>(step.tick().number);
  for (auto [id, crate] : step.own<Crate>()) {
    if (action.works) write(id, crate.body, step.is_authoritative());
    if (action.works && !crate.parent) crate.body.position.y = static_cast<float>(choice % 200);
    if (action.takes && choice % 3 == 0) step.release(id);
    if (action.makes && choice % 3 == 0) step.despawn(id);
  }
  if (action.makes && choice % 3 == 1) step.spawn(Crate{});
  if (!action.takes) return;

  const EntityId wanted = step.nth<Crate>(choice % crates);
  if (Crate* crate = step.claim<Crate>(wanted)) {
    write(wanted, crate->body, step.is_authoritative());
    crate->parent = choice % 2 == 0 ? runner : EntityId{};
    crate->body.position = {0, 0, 40};
    counts.transfers += step.is_authoritative() ? 1 : 0;
  }
  const EntityId lever = step.nth<Lever>(choice % levers);
  if (auto* touched = step.touch<Lever>(lever)) write(lever, touched->body, step.is_authoritative());
  const EntityId puck = step.nth<Puck>(choice % pucks);
  if (Puck* touched = step.touch<Puck>(puck)) {
    write(puck, touched->body, step.is_authoritative());
    touched->speed = 400;
  }
}

template <class T>
void Yard::disturb(Server& server, Random& random) {
  const EntityId id = any_entity<T>(server, random);
  if (!id || random.chance(0.1)) {
    server.despawn(id);
    return spawn<T>(server, random);
  }
  if (random.chance(0.6)) {
    Counted& body = server.find<T>(id)->body;
    write(id, body, true);
    if (random.chance(0.5)) body.position = somewhere(random);
  }
  if (random.chance(0.6) && server.sleep(id)) ++counts.sleeps;
}

void Yard::disturb(Server& server, std::span<const EntityId> parents, Random& random) {
  const EntityId crate = any_entity<Crate>(server, random);
  switch (random.below(8)) {
    case 0: return disturb<Crate>(server, random);
    case 1: return disturb<Puck>(server, random);
    case 2: return disturb<Lever>(server, random);
    case 3:
      if (server.transfer(crate, random.chance(0.3) ? ClientId{} : any_of(server.clients(), random)))
        ++counts.transfers;
      return;
    case 4:
      if (!crate) return;
      server.find<Crate>(crate)->parent =
          random.chance(0.3) ? any_entity<Crate>(server, random) : any_of(parents, random);
      server.find<Crate>(crate)->body.position = {10, 0, 0};
      ++counts.attachments;
      return;
    case 5:
      if (server.is_asleep(kept_id_)) write(kept_id_, kept_->body, true);
      kept_id_ = any_entity<Stone>(server, random);
      kept_ = server.find<Stone>(kept_id_);
      return;
    default: return disturb<Stone>(server, random);
  }
}

bool Yard::has_every_write(Server& server) const {
  bool has = true;
  for_each_in_yard(server,
                   [&](EntityId id, const Counted& body) { has = has && body.writes == writes_[id]; });
  return has;
}

}  // namespace tb::medley
