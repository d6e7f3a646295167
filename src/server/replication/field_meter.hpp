#pragma once

#include <tickback/server.hpp>
#include <tickback/trace.hpp>

#include "protocol/compression/compression_model.hpp"

namespace tb {

/// Adds up what each field, and each type of event, effect and message, has cost. All of its counts are in
/// one list, so that those of several meters can be summed, and those of an earlier time taken away.
class FieldMeter {
 public:
  /// The first counts, in bytes. The meter's owner fills in the first two.
  enum Total : std::uint8_t { sent, received, snapshots, sampled_snapshots, sleepers, total_count };

  /// `registry` must outlive it.
  explicit FieldMeter(const TypeRegistry& registry);

  /// The bits by scalar, for a coder to add to. Those of one sampled snapshot count towards
  /// `sampled_snapshots`.
  [[nodiscard]] std::span<std::uint64_t> bits_of(RecordKind kind);
  void add(Total total, std::size_t bytes) { counts_[total] += bytes; }
  void add_event(std::size_t type, std::size_t bytes) { counts_[total_count + type] += bytes; }
  void add_effect(std::size_t type, std::size_t bytes) { counts_[first_effect_ + type] += bytes; }
  void add_message(std::size_t type, std::size_t bytes) { counts_[first_message_ + type] += bytes; }

  [[nodiscard]] std::span<const std::uint64_t> counts() const { return counts_; }
  [[nodiscard]] std::vector<FieldCost> costs() const;
  /// Explains counts of this game's meters.
  [[nodiscard]] TracedTraffic traffic(std::span<const std::uint64_t> counts) const;

 private:
  /// Calls `visit(field, is_own_state, bits)` for each field of each layout.
  template <class Visit>
  void for_each_field(std::span<const std::uint64_t> counts, const Visit& visit) const;

  const TypeRegistry* registry_;
  std::size_t first_effect_, first_message_;
  Vector<std::size_t> record_starts_;  ///< Indexed by RecordKind, with the end of the last.
  Vector<std::uint64_t> counts_;
};

}  // namespace tb
