#include "server/replication/curves.hpp"

#include <cmath>

namespace tb {

Curves::Curves(const Entities& entities, const SessionParameters& params)
    : slots_(entities.slots()),
      params_(params),
      trackers_(slots_.memory()),
      baseline_age_(static_cast<double>(params.ticks_in(100ms))),
      newest_(slots_.memory()),
      added_(slots_.memory()),
      merged_(slots_.memory()),
      log_(params, slots_.memory()) {
  const Vector<CurvedField> fields = curved_fields_of(slots_);
  trackers_.reserve(fields.size());
  for (const CurvedField& field : fields)
    trackers_.emplace_back(entities, field, static_cast<std::uint32_t>(trackers_.size()));
}

void Curves::update(Tick tick, Entries live, std::span<Code> state, bool may_withhold) {
  tick_ = tick;
  fields_ = 0;
  newest_.clear();
  const auto age =
      static_cast<std::size_t>(std::lround(baseline_age_ * params_.snapshot_rate / params_.rate.hz));
  for (std::size_t i = 0; i < trackers_.size(); ++i) {
    const Entries of_type = within(live, slots_.all_of(trackers_[i].field().type));
    added_.clear();
    if (!trackers_[i].update({tick, params_.snapshots_until(tick), of_type, state,
                              std::max<std::size_t>(age, 1), !may_withhold},
                             added_))
      continue;
    fields_ |= CurvedFieldSet{1} << i;
    merged_.clear();
    std::ranges::merge(newest_, added_, std::back_inserter(merged_), {}, &EntityCurve::slot,
                       &EntityCurve::slot);
    std::swap(newest_, merged_);
  }
  log_.add(tick, {0, slots_.count()}, newest_);
}

}  // namespace tb
