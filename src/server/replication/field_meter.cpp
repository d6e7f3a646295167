#include "server/replication/field_meter.hpp"

#include <map>
#include <numeric>

namespace tb {

FieldMeter::FieldMeter(const TypeRegistry& registry)
    : registry_(&registry),
      first_effect_(total_count + registry.events.size()),
      first_message_(first_effect_ + registry.effects.size()),
      record_starts_(1, first_message_ + registry.messages.size(), registry.memory),
      counts_(registry.memory) {
  for (const Type& type : registry.entities) {
    for (const Layout* layout : layouts_of(type))
      record_starts_.push_back(record_starts_.back() + 1 + layout->size());
  }
  counts_.resize(record_starts_.back());
}

std::span<std::uint64_t> FieldMeter::bits_of(RecordKind kind) {
  const auto index = static_cast<std::size_t>(kind);
  return std::span(counts_).subspan(record_starts_[index], record_starts_[index + 1] - record_starts_[index]);
}

template <class Visit>
void FieldMeter::for_each_field(std::span<const std::uint64_t> counts, const Visit& visit) const {
  auto start = record_starts_.begin();
  for (const Type& type : registry_->entities) {
    for (const Layout* layout : layouts_of(type)) {
      const std::span<const std::uint64_t> scalars = scalars_of(counts.subspan(*start++));
      for (const FieldLayout& field : layout->fields)
        visit(field, layout == &type.exact,
              std::accumulate(field.of(scalars).begin(), field.of(scalars).end(), std::uint64_t{0}));
    }
  }
}

std::vector<FieldCost> FieldMeter::costs() const {
  std::vector<FieldCost> costs;
  for (std::size_t type = 0; type < registry_->events.size(); ++type)
    costs.push_back({registry_->events[type].name, 8 * counts_[total_count + type]});
  for (const Type& type : registry_->entities) {
    for (const FieldLayout& field : type.exact.fields) costs.push_back({field.name});
  }
  for_each_field(counts_, [&](const FieldLayout& field, bool /*is_own_state*/, std::uint64_t bits) {
    std::ranges::find(costs, field.name, &FieldCost::name)->bits += bits;
  });
  return costs;
}

TracedTraffic FieldMeter::traffic(std::span<const std::uint64_t> counts) const {
  using Use = TracedTraffic::Use;
  TracedTraffic all{counts[received], {}};
  // Messages count when they are queued, so at the end of a burst they can add up to more than has left.
  std::uint64_t left = counts[sent];
  const auto add_part = [&](Use use, std::string name, std::uint64_t bytes) {
    bytes = std::min(bytes, left);
    left -= bytes;
    if (bytes > 0) all.sent.push_back({use, std::move(name), bytes});
  };

  std::map<std::pair<Use, std::string>, std::uint64_t> field_bits;
  for_each_field(counts, [&](const FieldLayout& field, bool is_own_state, std::uint64_t bits) {
    if (bits > 0)
      field_bits[{is_own_state ? Use::own_state : Use::entities, without_indices(field.name)}] += bits;
  });
  const double bytes_a_bit = static_cast<double>(counts[snapshots]) / 8 /
                             static_cast<double>(std::max<std::uint64_t>(1, counts[sampled_snapshots]));
  for (const auto& [field, bits] : field_bits)
    add_part(field.first, field.second, static_cast<std::uint64_t>(static_cast<double>(bits) * bytes_a_bit));
  add_part(Use::snapshot_headers, {}, counts[snapshots] - std::min(counts[snapshots], counts[sent] - left));
  add_part(Use::sleepers, {}, counts[sleepers]);

  std::size_t next = total_count;
  for (const auto& [use, types] : {std::pair{Use::events, &registry_->events},
                                   {Use::effects, &registry_->effects},
                                   {Use::messages, &registry_->messages}}) {
    for (const Type& type : *types) add_part(use, type.name, counts[next++]);
  }
  add_part(Use::packets, {}, left);
  return all;
}

}  // namespace tb
