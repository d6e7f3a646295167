#include "server/interest.hpp"

#include <utility>

namespace tb {

Interest::Interest(const Slots& slots, int max_clients)
    : slots_(&slots), followed_(static_cast<std::size_t>(max_clients), false, slots.memory()) {
  for (Vector<Entry>* list : {&entries_, &next_entries_}) list->reserve(slots.count());
  for (Vector<float>* list : {&weights_, &next_weights_}) list->reserve(slots.count());
}

bool Interest::update(const World& world, const Viewer& viewer, bool review_is_due) {
  // A client's eyes go with what it has only one of, and not with its projectiles.
  const auto has_jumped = [&](const Slots::Own& own) {
    return slots_->types()[own.type].capacity.per_client == 1 &&
           world.census.has_changed(slots_->slot_for(viewer.client, own));
  };
  const bool any_changed = !world.census.changed().empty();
  const bool jumped = any_changed && focus_ && std::ranges::any_of(slots_->own(), has_jumped);
  if (!is_settled_ || review_is_due || jumped) {
    review(world, viewer);
  } else if (any_changed && !takes_everything_ && is_touched(world.census)) {
    amend(world, viewer);
  }
  return jumped;
}

void Interest::review(const World& world, const Viewer& viewer) {
  const bool had_everything = is_settled_ && !focus_;
  is_settled_ = true;
  focus_ = world.game.focus(world.server, viewer);
  takes_everything_ = !focus_ && viewer.team == Team::none;
  if (takes_everything_) return adopt_next();
  if (had_everything && !focus_ && world.census.changed().empty()) return;
  for (const Entry entry :
       focus_ ? world.census.within(focus_->centre, focus_->radius) : world.census.live()) {
    judge(world, viewer, entry.slot());
  }
  adopt_next();
}

bool Interest::is_touched(const Census& census) const {
  return !focus_ || std::ranges::any_of(census.changed(), [&](Entry changed) {
    return (census.is_alive(changed.slot()) &&
            census.is_within(changed.slot(), focus_->centre, focus_->radius)) ||
           find_entry(entries_, changed.slot()) != nullptr;
  });
}

void Interest::amend(const World& world, const Viewer& viewer) {
  if (focus_) focus_ = world.game.focus(world.server, viewer).value_or(*focus_);
  std::size_t kept = 0;
  const auto keep_until = [&](Slot end) {
    for (; kept < entries_.size() && entries_[kept].slot() < end; ++kept) {
      next_entries_.push_back(entries_[kept]);
      next_weights_.push_back(weights_[kept]);
    }
  };
  for (const Entry changed : world.census.changed()) {
    const Slot slot = changed.slot();
    keep_until(slot);
    if (kept < entries_.size() && entries_[kept].slot() == slot) ++kept;
    if (world.census.is_alive(slot) &&
        (!focus_ || world.census.is_within(slot, focus_->centre, focus_->radius)))
      judge(world, viewer, slot);
  }
  keep_until(slots_->count());
  adopt_next();
}

void Interest::judge(const World& world, const Viewer& viewer, Slot slot) {
  const ClientId owner = slots_->owner_of(slot);
  if (owner == viewer.client) return;
  const float weight = focus_ ? world.game.relevance(world.server, viewer, world.entities.id(slot)) : 1;
  if (!(weight > 0)) return;
  const bool is_teammate = viewer.team != Team::none && owner && world.teams[owner.seat] == viewer.team;
  next_entries_.emplace_back(slot, is_teammate && slots_->type_of(slot).has_team_fields());
  next_weights_.push_back(weight);
}

void Interest::adopt_next() {
  std::swap(entries_, next_entries_);
  std::swap(weights_, next_weights_);
  next_entries_.clear();
  next_weights_.clear();
  follows_too_many_ = focus_.has_value();
  if (focus_) mark_followed();
}

void Interest::forget_followed() {
  if (!std::exchange(follows_too_many_, false)) return;
  std::fill(followed_.begin(), followed_.end(), false);
  mark_followed();
}

void Interest::mark_followed() {
  for (const Entry entry : entries_) {
    if (const ClientId owner = slots_->owner_of(entry.slot())) followed_[owner.seat] = true;
  }
}

}  // namespace tb
