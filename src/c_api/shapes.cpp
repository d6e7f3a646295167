#include "c_api/shapes.hpp"

#include "c_api/values.hpp"

namespace tb::c {
namespace {

template <class T>
T value_of(const tb_field_def& field, const std::byte* state) {
  T value{};
  std::memcpy(&value, state + field.offset, sizeof value);
  return value;
}

template <class Signed>
std::int64_t widen(const tb_field_def& field, const std::byte* state) {
  const auto value = value_of<Signed>(field, state);
  return field.kind == TB_INT ? value : static_cast<std::int64_t>(std::make_unsigned_t<Signed>(value));
}

std::int64_t integer_of(const tb_field_def& field, const std::byte* state) {
  switch (field.bytes) {
    case 1: return widen<std::int8_t>(field, state);
    case 2: return widen<std::int16_t>(field, state);
    case 4: return widen<std::int32_t>(field, state);
    default: return value_of<std::int64_t>(field, state);
  }
}

Quat turn_of(const tb_field_def& field, const std::byte* state) {
  if (field.kind == TB_QUAT) return normalize(value_of<Quat>(field, state));
  return rotation(
      {0, 0, 1}, field.kind == TB_ANGLE ? value_of<float>(field, state) : value_of<Angles>(field, state).yaw);
}

Quat turn_of(const tb_hitbox& hitbox) {
  const Quat turn = from_c(hitbox.turn);
  return turn == Quat{0, 0, 0, 0} ? Quat{} : turn;
}

}  // namespace

bool add_hitbox(const tb_hitbox& hitbox, Hitboxes& out) {
  const Vec3 centre = from_c(hitbox.centre);
  const Vec3 reach = from_c(hitbox.reach);
  const auto part = static_cast<Part>(hitbox.part);
  switch (hitbox.shape) {
    case TB_SHAPE_BOX: out.box(centre, reach, part, turn_of(hitbox)); return true;
    case TB_SHAPE_SPHERE: out.sphere(centre, hitbox.radius, part); return true;
    case TB_SHAPE_CAPSULE: out.capsule(centre - reach, centre + reach, hitbox.radius, part); return true;
  }
  return false;
}

Shape::Shape(const tb_shape_def& def, const Fields& fields, const std::string& what)
    : hitbox_(def.hitbox), at_(fields.named(def.at, {TB_VEC3}, what + ": at")), is_(def.is) {
  within(hitbox_.shape, TB_SHAPE_BOX, TB_SHAPE_CAPSULE, what + ": shape");
  if (hitbox_.shape == TB_SHAPE_BOX ? from_c(hitbox_.reach) == Vec3{} : !(hitbox_.radius > 0))
    refuse(TB_BAD_ARGUMENT, what + " has no size");
  if (def.turn != nullptr) turn_ = fields.named(def.turn, {TB_QUAT, TB_ANGLE, TB_ANGLES}, what + ": turn");
  if (def.when != nullptr) when_ = fields.named(def.when, {TB_BOOL, TB_INT, TB_UINT}, what + ": when");
}

void Shape::pose(const std::byte* state, Hitboxes& out) const {
  if (when_ && integer_of(*when_, state) != is_) return;
  tb_hitbox posed = hitbox_;
  if (turn_) {
    const Quat turn = turn_of(*turn_, state);
    posed.centre = to_c(rotate(turn, from_c(posed.centre)));
    if (posed.shape == TB_SHAPE_CAPSULE) posed.reach = to_c(rotate(turn, from_c(posed.reach)));
    posed.turn = to_c(turn * turn_of(hitbox_));
  }
  posed.centre = to_c(value_of<Vec3>(at_, state) + from_c(posed.centre));
  add_hitbox(posed, out);
}

}  // namespace tb::c
