#include "entity/store/attachment.hpp"

namespace tb {
namespace {

constexpr Vec3 up_axis{0, 0, 1}, pitch_axis{0, 1, 0}, forward_axis{1, 0, 0};

/// A field's first scalar, whose offset is that of the whole member.
const QuantizedScalar& start_of(const Layout& layout, std::size_t field) {
  return layout.scalars[layout.fields[field].first];
}

Transform combined(const Transform& parent, const Transform& child) {
  return {parent.position + rotate(parent.rotation, child.position), parent.rotation * child.rotation};
}

Quat rotation_of(const Layout& layout, const std::byte* object) {
  if (!layout.orienter) return {};
  const QuantizedScalar& member = start_of(layout, *layout.orienter);
  switch (layout.fields[*layout.orienter].count) {
    case 1: return rotation(up_axis, member.get<float>(object));
    case 2: {
      const auto angles = member.get<Angles>(object);
      return rotation(up_axis, angles.yaw) * rotation(pitch_axis, angles.pitch);
    }
    default: return normalize(member.get<Quat>(object));
  }
}

void set_transform(const Layout& layout, std::byte* object, const Transform& transform) {
  start_of(layout, *layout.locator).put(transform.position, object);
  if (!layout.orienter) return;
  const QuantizedScalar& member = start_of(layout, *layout.orienter);
  const std::size_t count = layout.fields[*layout.orienter].count;
  if (count > 2) return member.put(transform.rotation, object);
  const Angles angles = angles_of(rotate(transform.rotation, forward_axis));
  count == 1 ? member.put(angles.yaw, object) : member.put(angles, object);
}

}  // namespace

EntityId parent_of(const Type& type, const void* object) {
  if (!type.exact.parent) return {};
  return start_of(type.exact, *type.exact.parent).get<EntityId>(static_cast<const std::byte*>(object));
}

Vec3 position_of(const Type& type, const void* object) {
  if (!type.exact.locator) return {};
  return start_of(type.exact, *type.exact.locator).get<Vec3>(static_cast<const std::byte*>(object));
}

Transform transform_of(const Type& type, const void* object) {
  return {position_of(type, object), rotation_of(type.exact, static_cast<const std::byte*>(object))};
}

void apply_parent(const Type& type, void* object, const Transform& parent) {
  set_transform(type.exact, static_cast<std::byte*>(object), combined(parent, transform_of(type, object)));
}

void detach(const Type& type, void* object, const Transform& place) {
  start_of(type.exact, *type.exact.parent).put(EntityId{}, static_cast<std::byte*>(object));
  set_transform(type.exact, static_cast<std::byte*>(object), place);
}

Transform world_transform(const Entities& entities, Slot slot) {
  const auto own_transform = [&](Slot of) {
    return transform_of(entities.slots().type_of(of), entities.object(of));
  };
  Transform transform = own_transform(slot);
  for_each_parent(entities, slot,
                  [&](Slot parent) { transform = combined(own_transform(parent), transform); });
  return transform;
}

}  // namespace tb
