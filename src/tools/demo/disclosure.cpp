#include "tools/demo/disclosure.hpp"

namespace tb::demo {

Disclosure::Disclosure(const Schemas& schemas, ClientId viewer, ClientId recipient)
    : schemas_(schemas), viewer_(viewer), recipient_(recipient), recipients_(schemas, recipient) {}

void Disclosure::operator()(const SeatRecord& seat) {
  end_tick();
  roster_.apply(seat);
  recipients_.note(seat);
  if (seat.plays || seat.player.client != recipient_) return;
  // Whoever takes the seat next is another player, and was sent none of this.
  snapshots_.clear();
  pending_events_.clear();
  allowed_events_.clear();
}

void Disclosure::operator()(const EventRecord& event) {
  end_tick();
  const std::size_t number = events_seen_++;
  if (recipients_.all_hear(event, roster_))
    pending_events_.push_back({number, {event.header, event.about, {event.event.type, {}}}});
}

void Disclosure::operator()(const SnapshotStateRecord& state) {
  end_tick();
  tick_ = state.tick;
  viewers_entities_.clear();
  for (const Entry entry : state.live) {
    // The viewer may have a proxy of any transferable or shared entity.
    if (schemas_.slots.owner_of(entry.slot()) != viewer_ &&
        !schemas_.slots.type_of(entry.slot()).has_proxies())
      continue;
    const Codes record = schemas_.slots.record_in(state.codes, entry.slot());
    viewers_entities_.push_back(entity_id(entry.slot(), generation_of(record)));
  }
}

void Disclosure::operator()(const PacketRecord& packet) {
  recipients_.note(packet);
  if (!recipient_ || packet.client == recipient_) tick_has_snapshot_ = true;
}

/// A tick's packets follow its state, so the tick is judged when a record of another kind comes.
void Disclosure::end_tick() {
  if (!std::exchange(tick_has_snapshot_, false)) return;
  Snapshot& snapshot = snapshots_[tick_] = {};
  bool viewer_exists = false;
  for (const EntityId id : viewers_entities_) {
    const std::optional<Reader> reader = recipients_.reader_of(slot_of(id));
    if (reader) snapshot.entities[id] = *reader;
    if (!stands_for_player(schemas_.slots.type_of(slot_of(id)))) continue;
    viewer_exists = true;
    if (reader) snapshot.has_viewer = true;
  }
  snapshot.withholds_viewer = viewer_exists && !snapshot.has_viewer;

  for (const PendingEvent& event : pending_events_) {
    if (recipients_.all_hear(event.record, roster_)) allowed_events_.insert(event.number);
  }
  pending_events_.clear();
}

/// A player is the entity that it has just one of, as opposed to its projectiles. In a game with no such
/// type, any entity counts.
bool Disclosure::stands_for_player(const Type& type) const {
  const auto is_single = [](const Type& one) { return one.capacity.per_client == 1 && !one.has_proxies(); };
  return is_single(type) ||
         (!type.has_proxies() && std::ranges::none_of(schemas_.registry.entities, is_single));
}

Disclosure::Span Disclosure::viewer_span() const {
  Span chosen, current;
  bool is_open = false, has_viewer = false, was_withheld = false;
  for (const auto& [tick, snapshot] : snapshots_) {
    if (snapshot.withholds_viewer) {
      is_open = has_viewer = false;
      was_withheld = true;
      continue;
    }
    if (!std::exchange(is_open, true)) current.after = tick;
    current.last = tick;
    has_viewer = has_viewer || snapshot.has_viewer;
    if (has_viewer || !was_withheld) chosen = current;
  }
  return chosen;
}

std::optional<Reader> Disclosure::reader_of(EntityId id, Tick tick) const {
  const auto next = snapshots_.lower_bound(tick);
  if (next == snapshots_.begin() || next == snapshots_.end()) return std::nullopt;
  const std::map<EntityId, Reader>& before = std::prev(next)->second.entities;
  const std::map<EntityId, Reader>& after = next->second.entities;
  if (!before.contains(id) || !after.contains(id)) return std::nullopt;
  return std::min(before.at(id), after.at(id));
}

bool Disclosure::hides_viewer_in(const PredictedStateRecord& state, Tick tick) const {
  bool viewer_exists = false;
  for (const Slots::OwnSlot& own : schemas_.slots.own()) {
    const Codes record = own.in(state.codes);
    const Slot slot = schemas_.slots.slot_for(viewer_, own);
    if (!is_live(record) || !stands_for_player(schemas_.slots.type_of(slot))) continue;
    if (reader_of(entity_id(slot, generation_of(record)), tick)) return false;
    viewer_exists = true;
  }
  return viewer_exists;
}

}  // namespace tb::demo
