#include "server/replication/curve_tracker.hpp"

#include <cmath>

namespace tb {
namespace {

/// In snapshots: how often the choice is made, how often a trial begins, and how often costs are sampled.
constexpr std::int64_t choice_period = 64, trial_period = 4 * choice_period, measure_period = 3;
constexpr std::size_t entities_on_trial = 12;
/// Curves cost time and precision, so they must save a good share of the bits. The gap between the two shares
/// stops a field from switching back and forth.
constexpr double share_to_start = 0.7, share_to_stop = 1;
/// About what it takes to say which entity's curve has changed, and how long a value's residual is.
constexpr double entity_naming_bits = 12, residual_length_bits = 1.5;

}  // namespace

CurveTracker::CurveTracker(const Entities& entities, const CurvedField& field, std::uint32_t number)
    : entities_(&entities),
      field_(field),
      number_(number),
      tracked_(entities.slots().memory()),
      tracked_before_(entities.slots().memory()),
      tracks_(entities.slots().memory()),
      free_tracks_(entities.slots().memory()) {
  tracked_.reserve(entities_on_trial);
  tracked_before_.reserve(entities_on_trial);
  tracks_.reserve(2 * entities_on_trial);
  free_tracks_.reserve(2 * entities_on_trial);
}

bool CurveTracker::update(const Snapshot& snapshot, Vector<EntityCurve>& curves) {
  // The record of an entity at rest is copied from tick to tick, so a curve's last value must be replaced.
  const bool was_sent = is_sent_;
  if (++updates_ % choice_period == 0) choose();
  is_sent_ = is_chosen_ && snapshot.allows_curves;
  if (!snapshot.allows_curves) restarted_in_ = snapshot.number + 1;
  const bool is_on_trial = snapshot.allows_curves && updates_ % trial_period < choice_period;
  list_tracked(snapshot, is_sent_ || was_sent ? snapshot.live.size() : is_on_trial ? entities_on_trial : 0);

  for (const auto [slot, index] : tracked_) {
    Track& track = tracks_[index];
    const Steps value = follow(snapshot, slot, track);
    if (updates_ % measure_period == 0) measure(snapshot, track);
    if (!is_sent_ && !was_sent) continue;
    const std::span<Code> record = entities_->slots().record_in(snapshot.state, slot);
    for (std::size_t i = 0; i < field_.count; ++i)
      record[field_.first + i] = field_.code_for(is_sent_ ? value[i] : track.values[0].value[i]);
    if (is_sent_ && track.curve) curves.push_back({static_cast<std::uint32_t>(slot), number_, *track.curve});
  }
  return is_sent_;
}

void CurveTracker::choose() {
  is_chosen_ = bits_as_curves_ < bits_as_values_ * (is_chosen_ ? share_to_stop : share_to_start);
  bits_as_curves_ = bits_as_values_ = 0;
}

void CurveTracker::list_tracked(const Snapshot& snapshot, std::size_t most) {
  std::swap(tracked_, tracked_before_);
  tracked_.clear();
  auto before = tracked_before_.begin();
  const auto drop_until = [&](Slot slot) {
    for (; before != tracked_before_.end() && before->slot < slot; ++before)
      free_tracks_.push_back(before->track);
  };
  // Each trial takes other entities, spread over the list.
  const std::size_t stride = snapshot.live.size() <= most || most == 0 ? 1 : snapshot.live.size() / most + 1;
  const auto first = static_cast<std::size_t>(updates_ / trial_period);
  for (std::size_t i = 0; i < snapshot.live.size() && tracked_.size() < most; ++i) {
    const Slot slot = snapshot.live[i].slot();
    drop_until(slot);
    if (before != tracked_before_.end() && before->slot == slot) {
      tracked_.push_back(*before++);
    } else if ((first + i) % stride == 0) {
      if (free_tracks_.empty()) {
        free_tracks_.push_back(tracks_.size());
        tracks_.emplace_back();
      }
      tracked_.push_back({slot, free_tracks_.back()});
      tracks_[free_tracks_.back()].life = unknown_life;
      free_tracks_.pop_back();
    }
  }
  drop_until(entities_->slots().count());
}

Steps CurveTracker::follow(const Snapshot& snapshot, Slot slot, Track& track) const {
  const Codes record = entities_->slots().record_in(snapshot.state, slot);
  const std::uint32_t teleports =
      entities_->slots().type_of(slot).for_others.teleports_in(scalars_of(record));
  if (track.life != record[0] || track.teleports != teleports) {
    track.life = record[0];
    track.teleports = teleports;
    track.values.clear();
    track.curve.reset();
  }
  const Steps exact = field_.exact_value_in(entities_->object(slot));
  const bool is_at_rest = track.values.size() == 0 || track.values[0].value == exact;
  track.values.add(snapshot.tick, exact);
  if (!snapshot.allows_curves) {
    track.curve.reset();
    return exact;
  }

  if (track.curve && snapshot.tick - track.curve->start <= Curve::longest_life) {
    const Steps on_curve = track.curve->at(field_, snapshot.tick);
    if (is_good(on_curve, exact, is_at_rest)) return on_curve;
  }
  const std::optional<Curve> before = std::exchange(track.curve, std::nullopt);
  if (is_at_rest) return exact;
  const Curve& curve = track.curve.emplace(fit_curve(field_, track.values));
  BitWriter nowhere({});
  curve.write(field_, before.value_or(Curve::from({}, 0, {exact})), snapshot.tick, nowhere);
  track.changed_in = snapshot.number;
  track.change_bits = nowhere.bits();
  return curve.at(field_, snapshot.tick);
}

/// What is at rest is shown at its nearest step.
bool CurveTracker::is_good(const Steps& on_curve, const Steps& exact, bool is_at_rest) const {
  for (std::size_t i = 0; i < field_.count; ++i) {
    if (std::abs(field_.difference(on_curve[i], exact[i])) > 0.5) return false;
    if (is_at_rest && field_.code_for(on_curve[i]) != field_.code_for(exact[i])) return false;
  }
  return true;
}

/// Adds what this snapshot would take for the entity, as a curve and as a value.
void CurveTracker::measure(const Snapshot& snapshot, const Track& track) {
  const std::size_t age = std::min(snapshot.baseline_age, RecentValues::capacity - 2);
  if (track.values.size() < age + 2) return;
  if (track.curve && track.changed_in != restarted_in_ &&
      std::cmp_less(snapshot.number - track.changed_in, snapshot.baseline_age))
    bits_as_curves_ += static_cast<double>(track.change_bits) + entity_naming_bits;
  for (std::size_t i = 0; i < field_.count; ++i) {
    const auto rounded = [&](std::size_t back) { return std::round(track.values[back].value[i]); };
    const double moved = field_.difference(rounded(age), rounded(0));
    const double trend = field_.difference(rounded(age + 1), rounded(age)) * static_cast<double>(age);
    if (moved == 0 && trend == 0) continue;
    const double residual = std::min(std::abs(moved), std::abs(moved - trend));
    bits_as_values_ += residual_length_bits + bits_for(static_cast<std::uint64_t>(2 * residual));
  }
}

}  // namespace tb
