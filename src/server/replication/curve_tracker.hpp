#pragma once

#include "entity/store/entities.hpp"
#include "protocol/compression/curve_fit.hpp"
#include "protocol/snapshot/curve_coder.hpp"
#include "protocol/snapshot/snapshot_log.hpp"

namespace tb {

/// Keeps a curve through one field of each moving entity, and changes it when the exact value strays by over
/// half a step. It measures whether that takes fewer bits than the values do. While it does not, only a few
/// entities are followed, now and then, as a trial.
class CurveTracker {
 public:
  /// One snapshot's entities.
  struct Snapshot {
    Tick tick;
    std::int64_t number;
    Entries live;              ///< Those of the field's type.
    std::span<Code> state;     ///< Their records.
    std::size_t baseline_age;  ///< In snapshots: for how long a change is usually repeated.
    bool allows_curves;        ///< If not, every curve ends, and the field is sent as values.
  };

  /// `entities` must outlive it. `number` is the field's index among `curved_fields_of`.
  CurveTracker(const Entities& entities, const CurvedField& field, std::uint32_t number);

  /// Call it for each snapshot. If the field is sent as curves, it puts their values in the records, appends
  /// them to `curves`, and returns true.
  bool update(const Snapshot& snapshot, Vector<EntityCurve>& curves);
  [[nodiscard]] const CurvedField& field() const { return field_; }

 private:
  struct Track {
    Code life = 0;
    std::uint32_t teleports = 0;
    RecentValues values;
    std::optional<Curve> curve;
    std::int64_t changed_in = 0;  ///< The number of the snapshot that last changed the curve.
    std::size_t change_bits = 0;
  };
  struct Tracked {
    Slot slot;
    std::size_t track;
  };

  void choose();
  /// Lists in `tracked_` the entities to follow, which are at most `most`.
  void list_tracked(const Snapshot& snapshot, std::size_t most);
  /// Adds the entity's exact value to its track. Returns the curve's value, or that one if it has no curve.
  Steps follow(const Snapshot& snapshot, Slot slot, Track& track) const;
  void measure(const Snapshot& snapshot, const Track& track);
  [[nodiscard]] bool is_good(const Steps& on_curve, const Steps& exact, bool is_at_rest) const;

  const Entities* entities_;
  CurvedField field_;
  std::uint32_t number_;
  bool is_chosen_ = false;  ///< Curves have been found to take fewer bits.
  bool is_sent_ = false;    ///< The last snapshot had them.
  std::int64_t updates_ = 0;
  /// The number of the snapshot after the last that allowed no curves. Every curve begins anew in it.
  std::int64_t restarted_in_ = 0;
  double bits_as_curves_ = 0, bits_as_values_ = 0;  ///< Since the last choice.

  Vector<Tracked> tracked_, tracked_before_;  ///< Sorted by slot.
  Vector<Track> tracks_;
  Vector<std::size_t> free_tracks_;
};

}  // namespace tb
