#pragma once

#include "entity/store/slots.hpp"
#include "protocol/compression/curve.hpp"
#include "protocol/snapshot/baseline_schedule.hpp"

namespace tb {

/// The curve that one field of one entity follows.
struct EntityCurve {
  std::uint32_t slot = 0;
  std::uint32_t field = 0;  ///< An index into the game's `curved_fields_of`.
  Curve curve;
};

/// Such a list is sorted by slot, and then by field.
using EntityCurves = std::span<const EntityCurve>;

[[nodiscard]] inline EntityCurves within(EntityCurves curves, SlotRange range) {
  const auto first = std::ranges::lower_bound(curves, range.first, {}, &EntityCurve::slot);
  return {first,
          std::find_if(first, curves.end(), [&](const EntityCurve& one) { return one.slot >= range.end; })};
}

/// The curves of the recent snapshots that may serve as baselines. Views do not need them, since records hold
/// the curves' values.
class CurveLog {
 public:
  CurveLog(const SessionParameters& params, Memory memory)
      : schedule_(params),
        ticks_(schedule_.number_of(Tick{params.ticks_in(oldest_baseline * 3 / 2)}) + 2, Tick{-1}, memory),
        curves_(ticks_.size(), memory) {}

  /// Keeps the curves that a range of slots has at `tick`, if that is a baseline.
  void add(Tick tick, SlotRange range, EntityCurves curves) {
    if (curves.empty() || !schedule_.role_of(tick).is_baseline || !can_hold(tick)) return;
    Vector<EntityCurve>& kept = curves_[index(tick)];
    if (std::exchange(ticks_[index(tick)], tick) != tick) kept.clear();
    std::erase_if(kept, [&](const EntityCurve& one) { return range.contains(one.slot); });
    kept.insert(std::ranges::lower_bound(kept, range.first, {}, &EntityCurve::slot), curves.begin(),
                curves.end());
  }

  /// Returns false for a tick so old that a newer one has taken its place.
  [[nodiscard]] bool can_hold(Tick tick) const { return tick.number >= 0 && ticks_[index(tick)] <= tick; }
  [[nodiscard]] EntityCurves find(Tick tick) const {
    return can_hold(tick) && ticks_[index(tick)] == tick ? curves_[index(tick)] : EntityCurves{};
  }

 private:
  [[nodiscard]] std::size_t index(Tick tick) const { return schedule_.number_of(tick) % ticks_.size(); }

  BaselineSchedule schedule_;
  Vector<Tick> ticks_;
  Vector<Vector<EntityCurve>> curves_;
};

}  // namespace tb
