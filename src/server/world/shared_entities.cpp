#include "server/world/shared_entities.hpp"

#include <tickback/game.hpp>

#include "entity/store/attachment.hpp"
#include "entity/store/server_fields.hpp"

namespace tb {
namespace {

/// An entity that a client already predicts counts as this much nearer, so that it is not handed to and fro.
constexpr float hysteresis = 0.8F;

}  // namespace

SharedEntities::SharedEntities(Entities& entities, SleepingEntities& sleeping, const Tunings& tunings,
                               const SessionParameters& params)
    : entities_(entities),
      sleeping_(sleeping),
      tunings_(tunings),
      params_(params),
      times_(entities.slots().count(), entities.slots().memory()),
      scratch_(entities.slots().memory()),
      codes_(entities.slots().memory()),
      nearest_(entities.slots().memory()) {}

void SharedEntities::catch_up(const Type& type, void* object, Tick from) const {
  if (!type.move_shared) return;
  for (Tick tick = from; tick < next_move_; ++tick) {
    type.exact.round(object);
    type.move_shared(object, SharedStep(tunings_, params_.rate, tick));
  }
  type.exact.round(object);
}

bool SharedEntities::leads_to(Slot proxy, Slot slot) {
  const Type& type = entities_.slots().type_of(slot);
  const std::int64_t behind = type.move_shared ? next_move_ - times_.get(proxy).next_move : 0;
  if (behind < 0 || behind > params_.ticks_in(lateness_budget)) return false;
  const auto* state = static_cast<const std::byte*>(entities_.object(proxy));
  if (behind > 0) {
    scratch_.assign(state, state + type.prototype.size());
    catch_up(type, scratch_.data(), next_move_ - behind);
    state = scratch_.data();
  }
  return std::memcmp(state, entities_.object(slot), type.size) == 0;
}

void SharedEntities::update_proxies(ClientId client, const MayPredict& may_predict) {
  for_each_proxy(entities_, client, [&](Slot proxy, Ownership& ownership) {
    if (!entities_.slots().type_of(proxy).is_shared() || !ownership.is_visible()) return;
    const Slot slot = slot_of(ownership.entity);
    if (entities_.id(slot) != ownership.entity && entities_.id(slot) != successor_of(ownership.entity)) {
      ownership.role = Ownership::Role::gone;
      ownership.since = next_move_;
      return;
    }
    if (entities_.id(slot) == ownership.entity && leads_to(proxy, slot)) return;
    if (!may_predict(slot)) return entities_.despawn(entities_.id(proxy));
    Ownership updated = ownership;
    updated.entity = entities_.id(slot);
    Proxies(entities_, client, entities_.slots().type_index(slot))
        .hold(proxy, entities_.object(slot), updated);
    times_.at(proxy) = {entities_.id(proxy), next_move_};
  });
}

void SharedEntities::apply_step(ClientId client, Tick due) {
  for_each_proxy(entities_, client, [&](Slot proxy, const Ownership& ownership) {
    const Type& type = entities_.slots().type_of(proxy);
    if (!type.is_shared()) return;
    ProxyTime& time = times_.at(proxy);
    const Slot slot = slot_of(ownership.entity);
    if (time.life != entities_.id(proxy)) {
      // The step has just made this proxy from the entity. One that was at rest was the same at the command's
      // tick.
      time = {entities_.id(proxy), is_at_rest(slot) ? due : next_move_};
    }
    if (ownership.change == Ownership::Change::touched) {
      copy_except_server_fields(type, entities_.object(proxy), entities_.object(slot), codes_);
      catch_up(type, entities_.object(slot), time.next_move);
      sleeping_.wake(slot);
    }
    ++time.next_move;
  });
}

bool SharedEntities::is_at_rest(Slot slot) {
  if (!entities_.id(slot)) return false;
  const Type& type = entities_.slots().type_of(slot);
  const auto* state = static_cast<const std::byte*>(entities_.object(slot));
  scratch_.assign(state, state + type.prototype.size());
  catch_up(type, scratch_.data(), next_move_ - 1);
  return std::memcmp(scratch_.data(), state, type.size) == 0;
}

void SharedEntities::move_all() {
  const Tick tick = std::exchange(next_move_, next_move_ + 1);
  const Slots& slots = entities_.slots();
  if (std::ranges::none_of(slots.types(), [](const Type& type) { return type.move_shared != nullptr; }))
    return;
  entities_.live().for_each(
      [&](Slot slot) {
        if (slots.type_of(slot).move_shared && !slots.is_proxy(slot))
          catch_up(slots.type_of(slot), entities_.object(slot), tick);
      },
      &sleeping_.unlisted());
}

std::optional<Vec3> SharedEntities::position_of_player(ClientId client) const {
  const Slots& slots = entities_.slots();
  for (const Slots::OwnSlot& own : slots.own()) {
    const Slot slot = slots.slot_for(client, own);
    if (entities_.id(slot) && slots.layout_of(own).locator &&
        (!slots.is_proxy(slot) || entities_.ownership(slot).is_owned()))
      return world_transform(entities_, slot).position;
  }
  return std::nullopt;
}

void SharedEntities::choose_nearby(ClientId client, Entries awake, const MayPredict& may_predict) {
  const Slots& slots = entities_.slots();
  for (std::size_t type = 0; type < slots.types().size(); ++type) {
    if (!slots.types()[type].move_shared) continue;
    choose_nearby({entities_, client, type}, within(awake, slots.entities_of(type)),
                  position_of_player(client), may_predict);
  }
}

void SharedEntities::choose_nearby(Proxies proxies, Entries candidates, std::optional<Vec3> centre,
                                   const MayPredict& may_predict) {
  using Role = Ownership::Role;
  const Type& type = proxies.type();
  const auto is_nearby = [](const Ownership& one) { return one.role == Role::nearby; };
  nearest_.clear();
  for (const Entry entry : candidates) {
    const Slot slot = entry.slot();
    if (!entities_.id(slot)) continue;
    const std::optional<Slot> held = proxies.find(entities_.id(slot));
    // With no position on either side, everything counts as near.
    const float gap =
        centre && type.exact.locator ? distance(*centre, world_transform(entities_, slot).position) : 0;
    const float counted = held && is_nearby(entities_.ownership(*held)) ? gap * hysteresis : gap;
    if (counted <= type.sharing_radius && may_predict(slot)) nearest_.emplace_back(counted, slot);
  }
  std::ranges::sort(nearest_);
  nearest_.resize(std::min(nearest_.size(), static_cast<std::size_t>(type.capacity.per_client)));

  while (const std::optional<Slot> dropped = proxies.find_if([&](const Ownership& one) {
    return is_nearby(one) &&
           std::ranges::count(nearest_, slot_of(one.entity), &std::pair<float, Slot>::second) == 0;
  })) {
    entities_.ownership(*dropped).role = Role::leaving;
    entities_.ownership(*dropped).since = next_move_;
  }
  for (const auto& [gap, slot] : nearest_) {
    const EntityId id = entities_.id(slot);
    const std::optional<Slot> proxy = proxies.room_for(id);
    if (!proxy || (proxies.find(id) && is_nearby(entities_.ownership(*proxy)))) continue;
    proxies.hold(*proxy, entities_.object(slot),
                 {.since = next_move_, .entity = id, .weight = 0, .owner = {}, .role = Role::nearby});
    times_.at(*proxy) = {entities_.id(*proxy), next_move_};
  }
}

}  // namespace tb
