#pragma once

#include "protocol/compression/record_coder.hpp"
#include "protocol/snapshot/curve_log.hpp"

// An entity's delta begins with a flag for each of its fields that the snapshot sends as curves, and with the
// curves that differ from the baseline's. Its record follows, in which those fields cost nothing.

namespace tb {

/// A bit for each of a game's `curved_fields_of`.
using CurvedFieldSet = std::uint32_t;

/// Lists the first 32 fields that can be sent as curves: those that are blended, and that others see
/// coarsely.
[[nodiscard]] Vector<CurvedField> curved_fields_of(const Slots& slots);

/// Codes the curves of one entity at a time.
class CurveCoder {
 public:
  /// What the entities of a run of deltas have in common.
  struct Run {
    Tick tick;
    CurvedFieldSet fields = 0;
    EntityCurves in_baseline;
  };

  /// `slots` must outlive it.
  explicit CurveCoder(const Slots& slots);

  // Both calls set `past.known` to the curves' values, which last until the next call.

  /// Writes a slot's curves, which are among `curves`, and returns whether any differs from the baseline's.
  /// Adds their bits to `costs`, by scalar, if that is given.
  bool write(const Run& run, Slot slot, EntityCurves curves, const Code* record, BaselineRecords& past,
             BitWriter& out, std::span<std::uint64_t> costs = {});
  /// Appends a slot's curves to `curves`. If `in` is null, they are the baseline's.
  void read(const Run& run, Slot slot, BitReader* in, BaselineRecords& past, Vector<EntityCurve>& curves);

 private:
  const Slots* slots_;
  Vector<CurvedField> fields_;
  Vector<CurvedFieldSet> fields_of_type_;
  Vector<KnownCode> known_;
};

}  // namespace tb
