#pragma once

#include <tickback/server.hpp>

#include "protocol/compression/compression_model.hpp"

namespace tb {

/// Adds up the bits that each field and event type has cost.
class FieldMeter {
 public:
  /// `registry` must outlive it.
  explicit FieldMeter(const TypeRegistry& registry);

  /// The totals by scalar, for a coder to add to.
  [[nodiscard]] std::span<std::uint64_t> bits_of(RecordKind kind) {
    return scalar_bits_[static_cast<std::size_t>(kind)];
  }
  void add_event(std::size_t type, std::size_t bytes) { event_bits_[type] += bytes * 8; }

  [[nodiscard]] std::vector<FieldCost> costs() const;

 private:
  const TypeRegistry* registry_;
  Vector<std::uint64_t> event_bits_;
  Vector<Vector<std::uint64_t>> scalar_bits_;  ///< Indexed by RecordKind.
};

}  // namespace tb
