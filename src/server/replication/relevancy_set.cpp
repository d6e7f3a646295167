#include "server/replication/relevancy_set.hpp"

#include <utility>

#include "entity/store/attachment.hpp"

namespace tb {

RelevancySet::Choice::Choice(const Slots& slots) : entries(slots.memory()), weights(slots.memory()) {
  entries.reserve(slots.usual_count());
  weights.reserve(slots.usual_count());
}

RelevancySet::RelevancySet(const Entities& entities, int max_clients)
    : entities_(&entities),
      slots_(&entities.slots()),
      included_clients_(static_cast<std::size_t>(max_clients), false, slots_->memory()) {}

bool RelevancySet::update(const World& world, const Viewer& viewer, bool review_is_due) {
  // Rebuild when an owned `per_client = 1` entity spawns, despawns or teleports. Projectiles do not count.
  const auto has_jumped = [&](const Slots::OwnSlot& own) {
    return slots_->types()[own.type].capacity.per_client == 1 &&
           world.grid.has_changed(slots_->slot_for(viewer.client, own));
  };
  const bool any_changed = !world.grid.changed().empty();
  const bool jumped = any_changed && focus_ && std::ranges::any_of(slots_->own(), has_jumped);
  if (!is_valid_ || review_is_due || jumped) {
    rebuild(world, viewer);
  } else if (any_changed && !takes_everything_ && is_touched(world.grid)) {
    apply_changes(world, viewer);
  }
  return jumped;
}

void RelevancySet::rebuild(const World& world, const Viewer& viewer) {
  const bool had_everything = is_valid_ && !focus_;
  is_valid_ = true;
  focus_ = world.game.focus(world.server, viewer);
  takes_everything_ = !focus_ && viewer.team == Team::none;
  if (takes_everything_) return adopt(world.scratch.draft);
  if (had_everything && !focus_ && world.grid.changed().empty()) return;
  const Entries candidates =
      focus_ ? world.grid.within(focus_->centre, focus_->radius, world.scratch.in_focus) : world.grid.live();
  for (const Entry entry : candidates) consider(world, viewer, entry.slot());
  add_parents(world, viewer);
  adopt(world.scratch.draft);
}

bool RelevancySet::is_touched(const RelevancyGrid& grid) const {
  return !focus_ || std::ranges::any_of(grid.changed(), [&](Entry changed) {
    return (grid.is_alive(changed.slot()) &&
            grid.is_within(changed.slot(), focus_->centre, focus_->radius)) ||
           find_entry(choice_.entries, changed.slot()) != nullptr;
  });
}

bool RelevancySet::has_changed_parent(const RelevancyGrid& grid, Slot slot) const {
  bool has = false;
  for_each_parent(*entities_, slot, [&](Slot parent) { has = has || grid.has_changed(parent); });
  return has;
}

void RelevancySet::apply_changes(const World& world, const Viewer& viewer) {
  if (focus_) focus_ = world.game.focus(world.server, viewer).value_or(*focus_);
  std::size_t kept = 0;
  const auto keep_until = [&](Slot end) {
    for (; kept < choice_.entries.size() && choice_.entries[kept].slot() < end; ++kept) {
      const Slot slot = choice_.entries[kept].slot();
      if (world.has_attachments && has_changed_parent(world.grid, slot)) {
        consider(world, viewer, slot);
        continue;
      }
      world.scratch.draft.entries.push_back(choice_.entries[kept]);
      world.scratch.draft.weights.push_back(choice_.weights[kept]);
    }
  };
  for (const Entry changed : world.grid.changed()) {
    const Slot slot = changed.slot();
    keep_until(slot);
    if (kept < choice_.entries.size() && choice_.entries[kept].slot() == slot) ++kept;
    if (world.grid.is_alive(slot) && (!focus_ || world.grid.is_within(slot, focus_->centre, focus_->radius)))
      consider(world, viewer, slot);
  }
  keep_until(slots_->count());
  add_parents(world, viewer);
  adopt(world.scratch.draft);
}

float RelevancySet::weight_of(const World& world, const Viewer& viewer, Slot slot) const {
  if (!focus_ || entities_->owner_of(slot) == viewer.client) return 1;
  return world.game.relevance(world.server, viewer, entities_->id(slot));
}

Entry RelevancySet::entry_for(const World& world, const Viewer& viewer, Slot slot) const {
  const ClientId owner = entities_->owner_of(slot);
  const bool is_teammate = viewer.team != Team::none && owner && world.teams[owner.seat] == viewer.team;
  return Entry(slot, is_teammate && slots_->type_of(slot).has_team_fields());
}

void RelevancySet::consider(const World& world, const Viewer& viewer, Slot slot) {
  // The viewer's transferable entities are sent too, since its view goes back to their snapshots when it
  // gives them up.
  if (slots_->owner_of(slot) == viewer.client) return;
  float weight = weight_of(world, viewer, slot);
  // A child cannot be drawn without its parents, so it is withheld with them.
  for_each_parent(*entities_, slot, [&](Slot parent) {
    if (weight > 0 && !(weight_of(world, viewer, parent) > 0)) weight = 0;
  });
  if (!(weight > 0)) return;
  world.scratch.draft.entries.push_back(entry_for(world, viewer, slot));
  world.scratch.draft.weights.push_back(weight);
}

void RelevancySet::add_parents(const World& world, const Viewer& viewer) {
  if (!focus_ || !world.has_attachments) return;
  Choice& draft = world.scratch.draft;
  const auto add = [&](Slot parent) {
    if (!world.grid.is_alive(parent) || slots_->owner_of(parent) == viewer.client ||
        find_entry(draft.entries, parent) != nullptr)
      return;
    const std::ptrdiff_t place = first_from(draft.entries, parent) - draft.entries.data();
    draft.entries.insert(draft.entries.begin() + place, entry_for(world, viewer, parent));
    draft.weights.insert(draft.weights.begin() + place, 1);
  };
  // An insertion shifts later entries up, so some are visited twice and none is missed.
  // NOLINTNEXTLINE(modernize-loop-convert): it also invalidates iterators.
  for (std::size_t i = 0; i < draft.entries.size(); ++i)
    for_each_parent(*entities_, draft.entries[i].slot(), add);
  for (const Slots::OwnSlot& own : slots_->own()) {
    const Slot slot = slots_->slot_for(viewer.client, own);
    if (entities_->id(slot) && (!slots_->is_proxy(slot) || entities_->ownership(slot).is_owned()))
      for_each_parent(*entities_, slot, add);
  }
}

void RelevancySet::adopt(Choice& draft) {
  choice_.entries.clear();
  choice_.weights.clear();
  append(choice_.entries, draft.entries);
  append(choice_.weights, draft.weights);
  draft.entries.clear();
  draft.weights.clear();
  has_dropped_any_ = focus_.has_value();
  if (focus_) mark_included_clients();
}

void RelevancySet::forget_dropped_clients() {
  if (!std::exchange(has_dropped_any_, false)) return;
  std::fill(included_clients_.begin(), included_clients_.end(), false);
  mark_included_clients();
}

void RelevancySet::mark_included_clients() {
  for (const Entry entry : choice_.entries) {
    if (const ClientId owner = entities_->owner(entities_->id(entry.slot())))
      included_clients_[owner.seat] = true;
  }
}

}  // namespace tb
