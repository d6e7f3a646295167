#include "protocol/snapshot/curve_coder.hpp"

namespace tb {
namespace {

constexpr std::size_t most_curved_fields = std::numeric_limits<CurvedFieldSet>::digits;
/// In steps: exact values are never taken to be more precise than this.
constexpr double least_noise = 1.0 / 4096;

std::optional<CurvedField> as_curved(const Type& type, std::size_t type_index, const FieldLayout& field) {
  const bool is_rotation = field.shape == FieldLayout::Shape::rotation;
  if (!field.lerp || field.count > (is_rotation ? 4 : 3)) return std::nullopt;
  const QuantizedScalar& grid = type.for_others.scalars[field.first];
  const QuantizedScalar& exact =
      *std::ranges::find(type.exact.scalars, grid.offset, &QuantizedScalar::offset);
  const double noise = exact.kind == QuantizedScalar::Kind::raw ? 0 : double{exact.step} / grid.step;
  if (grid.kind == QuantizedScalar::Kind::raw || noise >= 1) return std::nullopt;
  return CurvedField{
      type_index, 1 + field.first, field.count, is_rotation, grid, std::max(noise, least_noise)};
}

const Curve* find_curve(EntityCurves of_slot, std::uint32_t field) {
  const auto found = std::ranges::find(of_slot, field, &EntityCurve::field);
  return found != of_slot.end() ? &found->curve : nullptr;
}

/// What a new curve is coded against: the baseline's curve, or else the value in its record.
Curve reference_for(const CurvedField& field, const Curve* before, const BaselineRecords& past) {
  if (before != nullptr) return *before;
  return Curve::from({}, 0, {past.base != nullptr ? field.value_in(past.base) : Steps{}});
}

}  // namespace

Vector<CurvedField> curved_fields_of(const Slots& slots) {
  Vector<CurvedField> fields(slots.memory());
  for (std::size_t index = 0; index < slots.types().size(); ++index) {
    const Type& type = slots.types()[index];
    std::size_t bits = max_record_bits(type.for_team);
    for (const FieldLayout& field : type.for_others.fields) {
      const std::optional<CurvedField> curved = as_curved(type, index, field);
      // The longest delta must still fit in a packet.
      if (curved && (bits += Curve::max_bits) <= TypeRegistry::max_item_size * 8 &&
          fields.size() < most_curved_fields)
        fields.push_back(*curved);
    }
  }
  return fields;
}

CurveCoder::CurveCoder(const Slots& slots)
    : slots_(&slots),
      fields_(curved_fields_of(slots)),
      fields_of_type_(slots.types().size(), slots.memory()),
      known_(slots.memory()) {
  for (std::size_t i = 0; i < fields_.size(); ++i) fields_of_type_[fields_[i].type] |= CurvedFieldSet{1} << i;
  known_.reserve(fields_.size() * Steps{}.size());
}

bool CurveCoder::write(const Run& run, Slot slot, EntityCurves curves, const Code* record,
                       BaselineRecords& past, BitWriter& out, std::span<std::uint64_t> costs) {
  CurvedFieldSet rest = run.fields & fields_of_type_[slots_->type_index(slot)];
  if (rest == 0) return false;
  const EntityCurves in_baseline = within(run.in_baseline, {slot, slot + 1});
  curves = within(curves, {slot, slot + 1});
  known_.clear();
  bool any_changed = false;
  for (; rest != 0; rest &= rest - 1) {
    const auto number = static_cast<std::uint32_t>(std::countr_zero(rest));
    const CurvedField& field = fields_[number];
    const Curve* before = find_curve(in_baseline, number);
    const Curve* now = find_curve(curves, number);
    const bool has_changed = before != nullptr && now != nullptr ? *before != *now : before != now;
    const std::size_t start = out.bits();
    out.write_flag(has_changed);
    if (has_changed && before != nullptr) out.write_flag(now != nullptr);
    if (has_changed && now != nullptr) now->write(field, reference_for(field, before, past), run.tick, out);
    if (!costs.empty()) costs[field.first] += out.bits() - start;
    any_changed = any_changed || has_changed;
    for (std::size_t i = field.first; now != nullptr && i < field.first + field.count; ++i)
      known_.push_back({i, record[i]});
  }
  past.known = known_;
  return any_changed;
}

void CurveCoder::read(const Run& run, Slot slot, BitReader* in, BaselineRecords& past,
                      Vector<EntityCurve>& curves) {
  CurvedFieldSet rest = run.fields & fields_of_type_[slots_->type_index(slot)];
  if (rest == 0) return;
  const EntityCurves in_baseline = within(run.in_baseline, {slot, slot + 1});
  known_.clear();
  for (; rest != 0; rest &= rest - 1) {
    const auto number = static_cast<std::uint32_t>(std::countr_zero(rest));
    const CurvedField& field = fields_[number];
    const Curve* before = find_curve(in_baseline, number);
    const bool has_changed = in != nullptr && in->read_flag();
    const bool has_curve = has_changed ? before == nullptr || in->read_flag() : before != nullptr;
    if (!has_curve) continue;
    const Curve curve =
        has_changed ? Curve::read(field, reference_for(field, before, past), run.tick, *in) : *before;
    curves.push_back({static_cast<std::uint32_t>(slot), number, curve});
    const Steps value = curve.at(field, run.tick);
    for (std::size_t i = 0; i < field.count; ++i)
      known_.push_back({field.first + i, field.code_for(value[i])});
  }
  past.known = known_;
}

}  // namespace tb
