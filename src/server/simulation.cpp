#include "server/simulation.hpp"

#include "state/hash.hpp"

namespace tb {

Simulation::Simulation(const Game& game, const Catalog& catalog, Entities& entities, const Terms& terms,
                       Rewind rewind)
    : Stepper(game, catalog, entities, terms.rate),
      entities_(entities),
      terms_(terms),
      rewind_(rewind),
      seen_(terms.history_ticks(), entities.slots().seen_size()),
      scene_(entities.slots(), seen_),
      events_(catalog.events, 16 + 4 * static_cast<std::size_t>(terms.max_clients)),
      event_feed_(catalog.events, terms.max_clients) {
  for (const Type& type : catalog.entities) scratch_.resize(std::max(scratch_.size(), 1 + type.exact.size()));
}

void Simulation::run_commands(Player& player) {
  for (const bool first : {true, false}) {
    const std::optional<CommandQueue::Command> command = player.commands.pop(tick_, first);
    if (!command) return;
    run(player, *command);
  }
}

void Simulation::run(Player& player, const CommandQueue::Command& command) {
  player_ = &player;
  due_ = command.due;
  ruling_ = player.guard.rule(command, player.snapshots.sent());
  if (command.stamp != nullptr) {
    ++player.counts.run;
    player.counts.starved += player.commands.take_neutral_count();
    player.waited_ticks = command.waited_ticks;
    player.view_age = terms_.rate.time_of(tick_) - terms_.rate.time_of(ruling_.shows);
  }

  // Whatever the server did since the command before counts as that command's outcome, as the client learns
  // it.
  note(entities_.quantise_own(player.id, player.after_command.claim(due_ - 1)));
  run_step(player.id, due_, command.input);
  note(entities_.quantise_own(player.id, player.own_frame));
}

const Scene& Simulation::pose_view() {
  const Stamp& stamp = ruling_.stamp;
  bool clamped = ruling_.clamped && rewind_ != Rewind::off;
  if (rewind_ == Rewind::exact && !clamped) clamped = !scene_.pose(player_->snapshots.sent(), stamp);
  if (rewind_ != Rewind::exact || clamped) {
    scene_.pose_from_history(rewind_ == Rewind::off ? Moment::at(recorded_) : stamp.others, recorded_);
  }
  scene_.pose_own(player_->id, player_->after_command, stamp.own, due_ - 1);
  if (clamped) {
    scene_.mark_clamped();
    ++player_->counts.clamped;
  }
  return scene_;
}

void Simulation::on_event(const Item& event) {
  events_.add(event.type, {.status = Event::Status::confirmed, .source = player_->id, .tick = due_},
              event.codes);
  event_feed_.add({player_->id, tick_, due_}, event);
}

void Simulation::emit(TypeKey key, const void* event) {
  event_feed_.add({ClientId{}, tick_, tick_}, event_feed_.codec().pack(key, event));
}

void Simulation::record(Player& player) {
  note(entities_.quantise_own(player.id, player.own_frame));
  state_hash_ = fold(state_hash_, std::as_bytes(std::span(player.own_frame)));
}

void Simulation::end_tick() {
  const Slots& slots = entities_.slots();
  for (std::size_t type = 0; type < slots.types().size(); ++type) {
    const SlotRange unowned = slots.owned_by(ClientId{}, type);
    const std::span<Code> record = std::span(scratch_).first(1 + slots.types()[type].exact.size());
    for (Slot slot = unowned.first; slot < unowned.end; ++slot) {
      if (!entities_.id(slot)) continue;
      note(entities_.quantise(slot, record));
      state_hash_ = fold(state_hash_, std::as_bytes(record));
    }
  }
  entities_.pack_seen(seen_.claim(tick_));
  recorded_ = tick_;
  events_.clear();
}

void Simulation::clear() {
  for (Slot slot = 0; slot < entities_.slots().count(); ++slot) entities_.despawn(entities_.id(slot));
  seen_.clear();
  event_feed_.clear();
}

void Simulation::note(const FieldLayout* out_of_range) {
  if (out_of_range == nullptr) return;
  ++values_out_of_range_;
  last_out_of_range_ = out_of_range->name;
}

void Simulation::add_to(ServerStats& stats) const {
  stats.state_hash = state_hash_;
  stats.values_out_of_range = values_out_of_range_;
  stats.last_out_of_range = last_out_of_range_;
}

}  // namespace tb
