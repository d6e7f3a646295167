#include "entity/store/server_fields.hpp"

namespace tb {
namespace {

/// Calls `visit(scalar, index in the predicted state, index in the server fields)` for each number of a
/// slot's fields.
template <class Visit>
void for_each_server_scalar(const Slots& slots, const Slots::OwnSlot& own, Visit visit) {
  const Layout& layout = slots.layout_of(own);
  std::size_t field = own.server_fields_offset;
  for (const std::size_t i : layout.server_scalars) visit(layout.scalars[i], own.offset + 1 + i, ++field);
}

template <class Visit>
void for_each_live_server_scalar(const Slots& slots, Codes state, Visit visit) {
  for (const Slots::OwnSlot& own : slots.with_server_fields()) {
    if (is_live(own.in(state))) for_each_server_scalar(slots, own, visit);
  }
}

}  // namespace

void extract_server_fields(const Slots& slots, Codes state, std::span<Code> fields) {
  for (const Slots::OwnSlot& own : slots.with_server_fields()) {
    fields[own.server_fields_offset] = state[own.offset];
    for_each_server_scalar(slots, own, [&](const QuantizedScalar&, std::size_t from, std::size_t to) {
      fields[to] = state[from];
    });
  }
}

void load_server_fields(const Entities& entities, ClientId client, std::span<Code> fields) {
  const Slots& slots = entities.slots();
  for (const Slots::OwnSlot& own : slots.with_server_fields()) {
    const Slot slot = slots.slot_for(client, own);
    const void* object = entities.id(slot) ? entities.object(slot) : slots.type_of(slot).prototype.data();
    fields[own.server_fields_offset] = entities.life(slot);
    for_each_server_scalar(slots, own, [&](const QuantizedScalar& scalar, std::size_t, std::size_t to) {
      bool clamped = false;
      fields[to] = scalar.load(static_cast<const std::byte*>(object), clamped);
    });
  }
}

void store_server_fields(Entities& entities, ClientId client, Codes fields) {
  if (fields.empty()) return;
  const Slots& slots = entities.slots();
  for (const Slots::OwnSlot& own : slots.with_server_fields()) {
    const Slot slot = slots.slot_for(client, own);
    if (!entities.id(slot) || entities.life(slot) != fields[own.server_fields_offset]) continue;
    for_each_server_scalar(slots, own, [&](const QuantizedScalar& scalar, std::size_t, std::size_t from) {
      scalar.store(fields[from], static_cast<std::byte*>(entities.object(slot)));
    });
  }
}

void copy_except_server_fields(const Type& type, const void* from, void* to, Vector<Code>& scratch) {
  const Layout& layout = type.exact;
  auto* bytes = static_cast<std::byte*>(to);
  bool clamped = false;
  scratch.clear();
  for (const std::size_t i : layout.server_scalars) scratch.push_back(layout.scalars[i].load(bytes, clamped));
  std::memmove(to, from, type.size);
  for (std::size_t i = 0; i < scratch.size(); ++i)
    layout.scalars[layout.server_scalars[i]].store(scratch[i], bytes);
}

void write_server_fields(const Slots& slots, Codes state, Codes fields, BitWriter& out) {
  if (fields.empty()) return;
  bool any_differs = false;
  for_each_live_server_scalar(slots, state,
                              [&](const QuantizedScalar&, std::size_t known, std::size_t field) {
                                any_differs = any_differs || state[known] != fields[field];
                              });
  out.write_flag(any_differs);
  if (!any_differs) return;
  for_each_live_server_scalar(slots, state,
                              [&](const QuantizedScalar& scalar, std::size_t known, std::size_t field) {
                                out.write_flag(state[known] != fields[field]);
                                if (state[known] != fields[field]) out.write(fields[field], scalar.bits);
                              });
}

void read_server_fields(const Slots& slots, Codes state, std::span<Code> fields, BitReader& in) {
  extract_server_fields(slots, state, fields);
  if (fields.empty() || !in.read_flag()) return;
  for_each_live_server_scalar(slots, state,
                              [&](const QuantizedScalar& scalar, std::size_t, std::size_t field) {
                                if (in.read_flag()) fields[field] = scalar.sanitize(in.read(scalar.bits));
                              });
}

}  // namespace tb
