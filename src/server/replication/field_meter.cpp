#include "server/replication/field_meter.hpp"

namespace tb {

FieldMeter::FieldMeter(const TypeRegistry& registry)
    : registry_(&registry),
      event_bits_(registry.events.size(), registry.memory),
      scalar_bits_(registry.memory) {
  for (const Type& type : registry.entities) {
    for (const Layout* layout : layouts_of(type)) scalar_bits_.emplace_back(1 + layout->size());
  }
}

std::vector<FieldCost> FieldMeter::costs() const {
  std::vector<FieldCost> costs;
  for (std::size_t type = 0; type < event_bits_.size(); ++type)
    costs.push_back({registry_->events[type].name, event_bits_[type]});
  auto scalars = scalar_bits_.begin();
  for (const Type& type : registry_->entities) {
    for (const FieldLayout& field : type.exact.fields) costs.push_back({field.name});
    for (const Layout* layout : layouts_of(type)) {
      for (const FieldLayout& field : layout->fields) {
        FieldCost& cost = *std::ranges::find(costs, field.name, &FieldCost::name);
        for (const std::uint64_t bits : field.of(scalars_of(std::span(*scalars)))) cost.bits += bits;
      }
      ++scalars;
    }
  }
  return costs;
}

}  // namespace tb
