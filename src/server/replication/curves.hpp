#pragma once

#include "server/replication/curve_tracker.hpp"

namespace tb {

/// The curves of the server's snapshots.
class Curves {
 public:
  /// The references must outlive it.
  Curves(const Entities& entities, const SessionParameters& params);

  /// Call it for each tick that has a snapshot, once `state` holds the records of `live`. It moves the fields
  /// that follow curves onto them. A curve tells where its entity has been since it began, so there are none
  /// while `may_withhold` says that some client may not know that.
  void update(Tick tick, Entries live, std::span<Code> state, bool may_withhold);
  /// Notes how old some client's baseline was, in ticks, since a curve's change is repeated for that long.
  void note_baseline_age(std::int64_t ticks) {
    baseline_age_ += (static_cast<double>(ticks) - baseline_age_) / 32;
  }

  [[nodiscard]] CurvedFieldSet fields() const { return fields_; }
  [[nodiscard]] EntityCurves newest() const { return newest_; }
  /// Describes the deltas from `baseline` to the newest snapshot.
  [[nodiscard]] CurveCoder::Run run_from(Baseline baseline) const {
    return {tick_, fields_,
            fields_ != 0 && baseline.age != 0 ? log_.find(tick_ - baseline.age) : EntityCurves{}};
  }

 private:
  const Slots& slots_;
  const SessionParameters& params_;
  Vector<CurveTracker> trackers_;
  double baseline_age_;

  Tick tick_;
  CurvedFieldSet fields_ = 0;
  Vector<EntityCurve> newest_, added_, merged_;
  CurveLog log_;
};

}  // namespace tb
