#pragma once

#include <tickback/server.hpp>

#include "state/catalog.hpp"

namespace tb {

/// Adds up the bits that each field and each event type has cost.
class FieldMeter {
 public:
  /// `catalog` must outlive it.
  explicit FieldMeter(const Catalog& catalog);

  /// `layout` is one of an entity type's two.
  void add(const Layout& layout, Codes base, Codes codes, std::uint64_t copies);
  void add_event(std::size_t type, std::size_t bytes) { costs_[type].bits += bytes * 8; }

  [[nodiscard]] const std::vector<FieldCost>& costs() const { return costs_; }

 private:
  std::vector<FieldCost> costs_;  ///< Event types first.
};

}  // namespace tb
