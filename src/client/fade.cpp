#include "client/fade.hpp"

namespace tb {
namespace {

std::byte* object_of(EntityId entity, const Entities& entities) {
  return static_cast<std::byte*>(entities.object(slot_of(entity)));
}

Code code_of(const Lane& lane, const std::byte* object) {
  bool clamped = false;
  return lane.load(object, clamped);
}

float wrapped(const Lane& lane, float value) {
  return lane.kind == Lane::Kind::angle ? wrap_degrees(value) : value;
}

}  // namespace

Fade::Fade(const Slots& slots, ClientId client, Duration length) : client_(client), length_(length) {
  offsets_.reserve(slots.own_size());
  guards_.reserve(slots.own_size());
}

void Fade::begin(Time drawn_at, const Entities& drawn, const Entities& corrected) {
  began_ = drawn_at;
  offsets_.clear();
  guards_.clear();
  const Slots& slots = drawn.slots();
  for (const Slots::Own& own : slots.own()) {
    const EntityId entity = drawn.id(slots.slot_for(client_, own));
    if (corrected.is_live(entity))
      add(entity, slots.layout_of(own), object_of(entity, drawn), object_of(entity, corrected));
  }
}

void Fade::add(EntityId entity, const Layout& layout, const std::byte* drawn, const std::byte* corrected) {
  for (const FieldLayout& field : layout.fields) {
    for (const Lane& lane : field.of(std::span(layout.lanes))) {
      if (field.marks_teleports) guards_.push_back({entity, &lane, code_of(lane, drawn)});
      if (!field.lerp || field.shape == FieldLayout::Shape::rotation) continue;
      const float amount = wrapped(lane, lane.get<float>(drawn) - lane.get<float>(corrected));
      if (amount != 0) offsets_.push_back({entity, &lane, amount});
    }
  }
}

bool Fade::has_teleported(EntityId entity, const Entities& pose) const {
  return std::ranges::any_of(guards_, [&](const Guard& guard) {
    return guard.entity == entity && code_of(*guard.lane, object_of(entity, pose)) != guard.code;
  });
}

void Fade::apply(Time now, Entities& pose) const {
  if (offsets_.empty() || now - began_ >= length_) return;
  const auto left = static_cast<float>(1 - to_seconds(now - began_) / to_seconds(length_));
  for (const auto& [entity, lane, amount] : offsets_) {
    if (!pose.is_live(entity) || has_teleported(entity, pose)) continue;
    std::byte* object = object_of(entity, pose);
    lane->put(wrapped(*lane, lane->get<float>(object) + amount * left), object);
  }
}

}  // namespace tb
