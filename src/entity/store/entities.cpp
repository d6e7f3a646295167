#include "entity/store/entities.hpp"

#include <utility>

#include "base/prefetch.hpp"

namespace tb {

Entities::Entities(const Slots& slots, Use use)
    : slots_(&slots),
      use_(use),
      pages_(slots.page_count(), slots.memory()),
      live_(slots),
      new_lives_(slots) {}

Entities::Page& Entities::page_of(Slot slot) {
  auto& page = pages_[slot / Slots::page_size];
  if (page == nullptr) {
    // The structs are left as they are, so that no memory is touched for a slot that stays vacant.
    const std::size_t object_bytes = slots_->page_bytes(slot / Slots::page_size);
    const std::size_t bytes = sizeof(Page) + object_bytes * (use_ == Use::stepped ? 2 : 1);
    page.reset(new (slots_->memory()->allocate(bytes)) Page{{}, {}, slots_->memory(), bytes, object_bytes});
  }
  return *page;
}

EntityId Entities::occupy(Slot slot, EntityId id) {
  live_.insert(slot);
  if (use_ == Use::stepped) new_lives_.insert(slot);
  return page_of(slot).ids[slot % Slots::page_size] = id;
}

void Entities::vacate(Slot slot) {
  if (use_ == Use::stepped && live_.contains(slot)) new_lives_.insert(slot);
  live_.erase(slot);
  if (Page* page = find_page(slot)) page->ids[slot % Slots::page_size] = {};
}

void* Entities::find(TypeKey key, EntityId id) const {
  return is_live(id) && slots_->type_of(slot_of(id)).key == key && !slots_->is_proxy(slot_of(id))
             ? object(slot_of(id))
             : nullptr;
}

Slot Entities::nth_slot(TypeKey key, std::size_t number) const {
  const SlotRange range = slots_->owned_by({}, index_of(slots_->types(), key));
  return number < range.size() ? range.first + number : slots_->count();
}

ClientId Entities::owner_of(Slot slot) const {
  if (!slots_->type_of(slot).is_transferable()) return slots_->owner_of(slot);
  // On a client the owner comes from the wire, and games index tables by its seat.
  const ClientId owner = ownership(slot).owner;
  return owner.seat < slots_->max_clients() ? owner : ClientId{};
}

EntityId Entities::spawn(TypeKey key, ClientId owner, const void* value) {
  const SlotRange range = slots_->owned_by(owner, index_of(slots_->types(), key));
  for (Slot slot = range.first; slot < range.end; ++slot) {
    if (!id(slot)) return spawn_in(slot, value);
  }
  return {};
}

EntityId Entities::spawn_in(Slot slot, const void* value, std::optional<Generation> generation) {
  const Type& type = slots_->type_of(slot);
  Generation& current = page_of(slot).generations[slot % Slots::page_size];
  current = generation.value_or(current);
  auto* bytes = static_cast<std::byte*>(object(slot));
  std::memmove(bytes, value, type.size);
  copy_all(std::span(type.prototype).subspan(type.size), bytes + type.size);
  return occupy(slot, entity_id(slot, current));
}

void Entities::despawn(EntityId id) {
  if (renew(id)) vacate(slot_of(id));
}

EntityId Entities::renew(EntityId id) {
  if (!is_live(id)) return {};
  const Slot slot = slot_of(id);
  return occupy(slot, entity_id(slot, ++page_of(slot).generations[slot % Slots::page_size]));
}

void Entities::despawn_all_of(ClientId client) {
  for (const Slots::OwnSlot& own : slots_->own()) despawn(id(slots_->slot_for(client, own)));
}

const FieldLayout* Entities::quantize(Slot slot, std::span<Code> record) {
  const Type& type = slots_->type_of(slot);
  record[0] = life(slot);
  new_lives_.erase(slot);
  if (!id(slot)) {
    copy_all(type.exact.defaults, scalars_of(record).begin());
    return nullptr;
  }
  const FieldLayout* clamped = type.exact.pack(object(slot), scalars_of(record));
  type.exact.unpack(scalars_of(record), object(slot));
  std::memcpy(as_quantized(slot), object(slot), type.prototype.size());
  return clamped;
}

const FieldLayout* Entities::quantize_own(ClientId client, std::span<Code> state) {
  const FieldLayout* clamped = nullptr;
  const bool is_known = !state.empty() && state[0] != unknown_life;
  for (const Slots::OwnSlot& own : slots_->own()) {
    const Slot slot = slots_->slot_for(client, own);
    const bool same_life = is_known && has_quantized_life(slot);
    if (same_life && (!live_.contains(slot) || is_as_quantized(slot))) continue;
    const Type& type = slots_->type_of(slot);
    const FieldLayout* field =
        same_life ? type.exact.round_changes({static_cast<std::byte*>(object(slot)), type.prototype.size()},
                                             as_quantized(slot), scalars_of(own.in(state)))
                  : quantize(slot, own.in(state));
    if (field != nullptr) clamped = field;
  }
  return clamped;
}

bool Entities::is_as_quantized(Slot slot) const {
  return std::memcmp(as_quantized(slot), object(slot), slots_->type_of(slot).prototype.size()) == 0;
}

bool Entities::are_own_as_quantized(ClientId client) const {
  return std::ranges::all_of(slots_->own(), [&](const Slots::OwnSlot& own) {
    const Slot slot = slots_->slot_for(client, own);
    return has_quantized_life(slot) && (!live_.contains(slot) || is_as_quantized(slot));
  });
}

void Entities::prefetch_own(ClientId client) const {
  for (const Slots::OwnSlot& own : slots_->own()) {
    const Slot slot = slots_->slot_for(client, own);
    if (!live_.contains(slot)) continue;
    for (const std::byte* bytes : {static_cast<std::byte*>(object(slot)), as_quantized(slot)})
      prefetch_all(std::span(bytes, slots_->type_of(slot).prototype.size()));
  }
}

void Entities::pack_for_snapshot(Slot slot, std::span<Code> state) const {
  const std::span<Code> record = slots_->record_in(state, slot);
  record[0] = life(slot);
  slots_->type_of(slot).for_team.pack(object(slot), scalars_of(record));
}

void Entities::blend(Slot slot, const Layout& layout, Codes from, Codes to, float fraction) {
  if (!tb::is_live(from)) {
    if (generation(slot) != generation_of(from)) {
      page_of(slot).generations[slot % Slots::page_size] = generation_of(from);
      new_lives_.insert(slot);
    }
    return vacate(slot);
  }
  spawn_in(slot, slots_->type_of(slot).prototype.data(), generation_of(from));
  if (to.empty() || to[0] != from[0]) return layout.unpack(scalars_of(from), object(slot));
  layout.blend(scalars_of(from), scalars_of(to), fraction, object(slot));
}

void Entities::copy(EntityId id, const Entities& from, Slot from_slot) {
  occupy(slot_of(id), id);
  std::memcpy(object(slot_of(id)), from.object(from_slot), slots_->type_of(from_slot).prototype.size());
}

void Entities::fade_to(Slot slot, const Entities& newer, float fraction) {
  if (!newer.id(slot)) return vacate(slot);
  const Type& type = slots_->type_of(slot);
  if (id(slot) == newer.id(slot) && fraction < 1 &&
      type.for_others.teleports_of(object(slot)) == type.for_others.teleports_of(newer.object(slot))) {
    type.for_team.mix_from(object(slot), fraction, newer.object(slot));
  }
  copy(newer.id(slot), newer, slot);
}

void Entities::blend_own(ClientId client, Codes from, Codes to, float fraction) {
  for (const Slots::OwnSlot& own : slots_->own()) {
    for (Codes* state : {&from, &to}) {
      if (!state->empty() && (*state)[own.offset] == rest_are_vacant) *state = {};
    }
    if (from.empty()) {
      vacate(slots_->slot_for(client, own));
    } else {
      blend(slots_->slot_for(client, own), slots_->layout_of(own), own.in(from), to.empty() ? to : own.in(to),
            fraction);
    }
  }
}

void Entities::show_own(ClientId client, Codes pose) {
  for (const Slots::OwnSlot& own : slots_->own()) {
    const Slot slot = slots_->slot_for(client, own);
    const Codes record = own.in(pose);
    vacate(slot);
    if (!tb::is_live(record)) continue;
    spawn_in(slot, slots_->type_of(slot).prototype.data(), generation_of(record));
    slots_->layout_of(own).unpack_pose(scalars_of(record), object(slot));
  }
}

std::size_t Entities::predicted_size_in_use(ClientId client) const {
  std::size_t size = 0;
  for (const Slots::OwnSlot& own : slots_->own())
    size = live_.contains(slots_->slot_for(client, own)) ? own.offset + own.size : size;
  return size;
}

}  // namespace tb
