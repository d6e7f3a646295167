#include "server/field_meter.hpp"

#include "state/codec.hpp"

namespace tb {

FieldMeter::FieldMeter(const Catalog& catalog) {
  for (const Type& type : catalog.events) costs_.push_back({type.name});
  for (const Type& type : catalog.entities) {
    for (const FieldLayout& field : type.exact.fields) costs_.push_back({field.name});
  }
}

void FieldMeter::add(const Layout& layout, Codes base, Codes codes, std::uint64_t copies) {
  // Both layouts list their fields in the order of `costs_`.
  auto cost = costs_.begin();
  for (const FieldLayout& field : layout.fields) {
    cost = std::ranges::find(cost, costs_.end(), field.name, &FieldCost::name);
    cost->bits += copies * delta_bits(layout, field, base, codes);
  }
}

}  // namespace tb
