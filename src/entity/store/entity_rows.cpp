#include "entity/store/entity_rows.hpp"

namespace tb {
namespace {

using EntityRun = RawRows<EntityId>;

const Entities& source_of(const EntityRun& rows) { return *static_cast<const Entities*>(rows.source); }

EntityRun before_first_run(const Entities& entities, std::size_t type, ClientId owner,
                           void (*next_run)(EntityRun&)) {
  return {.stride = entities.slots().types()[type].prototype.size(),
          .next_run = next_run,
          .source = &entities,
          .type = type,
          .owner = owner};
}

/// Moves on past the next live slot of the rows' owner that `is_wanted` accepts, and returns it.
template <class IsWanted>
std::optional<Slot> next_slot(EntityRun& rows, IsWanted is_wanted) {
  const SlotRange range = source_of(rows).slots().owned_by(rows.owner, rows.type);
  while (rows.position < range.size()) {
    const Slot slot = range.first + rows.position++;
    if (source_of(rows).live().contains(slot) && is_wanted(slot)) return slot;
  }
  rows.next_run = nullptr;
  return std::nullopt;
}

}  // namespace

EntityRun EntityRows::all(const Entities& entities, TypeKey key) {
  return before_first_run(entities, index_of(entities.slots().types(), key), {}, next_of_all);
}

EntityRun EntityRows::owned_by(const Entities& entities, ClientId client, TypeKey key) {
  const std::size_t type = index_of(entities.slots().types(), key);
  const Type& described = entities.slots().types()[type];
  if (described.is_shared() && client) return {};
  if (!described.is_transferable()) return before_first_run(entities, type, client, next_in_own_slots);
  return before_first_run(entities, type, client, client ? next_behind_proxy : next_unowned);
}

EntityRun EntityRows::predicted_by(const Entities& entities, ClientId client, TypeKey key) {
  const std::size_t type = index_of(entities.slots().types(), key);
  return before_first_run(entities, type, client,
                          entities.slots().types()[type].has_proxies() ? next_proxy : next_in_own_slots);
}

void EntityRows::next_of_all(EntityRun& rows) {
  take_next_page(rows, source_of(rows).slots().entities_of(rows.type));
}

void EntityRows::next_in_own_slots(EntityRun& rows) {
  take_next_page(rows, source_of(rows).slots().owned_by(rows.owner, rows.type));
}

void EntityRows::next_unowned(EntityRun& rows) {
  if (const auto slot = next_slot(rows, [&](Slot one) { return !source_of(rows).owner_of(one); }))
    take_one(rows, *slot);
}

void EntityRows::next_proxy(EntityRun& rows) {
  const Entities& entities = source_of(rows);
  const std::optional<Slot> proxy = next_slot(rows, [&](Slot one) {
    const Ownership& ownership = entities.ownership(one);
    return entities.slots().type_of(one).is_shared() ? ownership.is_visible() : ownership.is_owned();
  });
  if (!proxy) return;
  take_one(rows, *proxy);
  rows.keys = &entities.ownership(*proxy).entity;
}

void EntityRows::next_behind_proxy(EntityRun& rows) {
  const Entities& entities = source_of(rows);
  const std::optional<Slot> proxy = next_slot(rows, [&](Slot one) {
    const Ownership& ownership = entities.ownership(one);
    return ownership.is_owned() &&
           entities.find(entities.slots().type_of(one).key, ownership.entity) != nullptr;
  });
  if (proxy) take_one(rows, slot_of(entities.ownership(*proxy).entity));
}

void EntityRows::take_next_page(EntityRun& rows, SlotRange range) {
  const Slot first = std::min(range.first + rows.position, range.end);
  const Slot end = std::min(range.end, (first / Slots::page_size + 1) * Slots::page_size);
  rows.position = end - range.first;
  if (end == range.end) rows.next_run = nullptr;
  if (first == end || source_of(rows).find_page(first) == nullptr) return;
  take_one(rows, first);
  rows.count = end - first;
}

void EntityRows::take_one(EntityRun& rows, Slot slot) {
  rows.keys = &source_of(rows).find_page(slot)->ids[slot % Slots::page_size];
  rows.values = source_of(rows).object(slot);
  rows.count = 1;
}

}  // namespace tb
