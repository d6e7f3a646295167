#include "server/simulation.hpp"

#include "state/hash.hpp"

namespace tb {
namespace {

constexpr Duration suspiciously_early = 500ms;

Stamp stamp_at(Tick tick) { return {.others = Moment::at(tick), .own = {}, .layers = {}}; }

}  // namespace

Simulation::Simulation(const Game& game, const Catalog& catalog, Entities& entities, History& seen,
                       const Tunings& tunings, const Terms& terms)
    : Stepper(game, catalog, entities, seen, tunings, terms.rate),
      entities_(entities),
      terms_(terms),

      seen_(seen),
      rough_places_(terms.history_ticks(), entities.slots().count()),
      ticks_(entities.slots().count(), terms.history_ticks()),
      past_(entities.slots(), seen, terms.rate),
      events_(catalog.events, 16 + 4 * static_cast<std::size_t>(terms.max_clients)),
      event_feed_(catalog.events, terms.max_clients) {
  use_rough_places(rough_places_);
  live_.reserve(entities.slots().count());
  recorded_ids_.resize(entities.slots().count());
  for (const Type& type : catalog.entities) scratch_.resize(std::max(scratch_.size(), 1 + type.exact.size()));
}

void Simulation::prefetch_for_step(const Player& player) const {
  player.commands.prefetch_next_to_run();
  prefetch_all(std::span(player.own_frame));
  entities_.prefetch_own(player.id);
  if (!player.ruling) return;
  player.after_command.prefetch_frame(tick_ - 1);
  player.snapshots.sent().prefetch_layers(player.ruling->stamp.newest - 1, 4);
}

void Simulation::run_commands(Player& player, Rewind rewind) {
  rewind_ = rewind;
  for (const bool first : {true, false}) {
    const std::optional<CommandQueue::Command> command = player.commands.pop(tick_, first);
    if (!command) return;
    run(player, *command);
  }
}

void Simulation::run(Player& player, const CommandQueue::Command& command) {
  player_ = &player;
  due_ = command.due;
  player.previous_ruling = player.ruling;
  player.ruling = player.guard.rule(command, player.snapshots.sent());
  used_clamped_view_ = false;

  // Whatever the server did since the command before counts as that command's outcome, as the client learns
  // it.
  note(entities_.quantise_own(player.id, player.own_frame));
  player.after_command.put(due_ - 1, player.own_frame);
  if (tap_ != nullptr) tell_tap(command, player);
  run_step(player.id, due_, command.input);
  note(entities_.quantise_own(player.id, player.own_frame));
  for (const Slots::Own& own : entities_.slots().own()) {
    const Codes record = own.in(Codes(player.own_frame));
    if (is_live(record)) state_hash_ = fold_codes(state_hash_, record);
  }
  if (command.stamp != nullptr) count(command, player);
}

void Simulation::tell_tap(const CommandQueue::Command& command, const Player& player) const {
  using Basis = Tap::Command::Basis;
  const StampGuard::Ruling& ruling = *player.ruling;
  const Basis basis = rewind_ == Rewind::off                        ? Basis::present
                      : rewind_ == Rewind::exact && !ruling.clamped ? Basis::layers
                                                                    : Basis::history;
  tap_->on_command({player.id, due_, command.input, player.own_frame, ruling.stamp, basis,
                    ruling.clamped && rewind_ != Rewind::off, command.stamp == nullptr,
                    ruling.forfeited_ticks});
}

void Simulation::count(const CommandQueue::Command& command, Player& player) const {
  CommandCounts& counts = player.counts;
  ++counts.run;
  counts.starved += player.commands.take_neutral_count();
  if (used_clamped_view_) ++counts.clamped;
  if (used_view() && rewind_ != Rewind::off) ++counts.rewound;
  if (command.waited_ticks - command.late_ticks > terms_.ticks_in(suspiciously_early)) ++counts.early;
  switch (player.ruling->breach) {
    case StampGuard::Breach::none: break;
    case StampGuard::Breach::too_old: ++counts.too_old; break;
    case StampGuard::Breach::backdated: ++counts.backdated; break;
    case StampGuard::Breach::frozen: ++counts.frozen; break;
  }
  player.waited_ticks = command.waited_ticks;
  player.view_age = terms_.rate.time_of(tick_) - terms_.rate.time_of(player.ruling->shows);
}

void Simulation::pose_frame(Frame frame, Scene& scene) {
  const StampGuard::Ruling& ruling =
      frame == Frame::previous && player_->previous_ruling ? *player_->previous_ruling : *player_->ruling;
  bool clamped = ruling.clamped && rewind_ != Rewind::off;
  if (rewind_ == Rewind::exact && !clamped) clamped = !scene.pose(player_->snapshots.sent(), ruling.stamp);
  if (rewind_ != Rewind::exact || clamped) {
    scene.pose_from_history(ticks_, rewind_ == Rewind::off ? stamp_at(recorded_) : ruling.stamp);
  }
  scene.pose_own(player_->id, player_->after_command, ruling.stamp.own, due_ - 1);
  if (clamped) scene.mark_clamped();
  used_clamped_view_ = used_clamped_view_ || clamped;
}

void Simulation::pose_history(Tick tick, Scene& scene) {
  tick = tick + player_->ruling->forfeited_ticks;
  scene.pose_from_history(ticks_, stamp_at(std::max(tick, recorded_ - terms_.history_ticks())));
  scene.pose_own(player_->id, player_->after_command, Moment::at(due_ - 1), due_ - 1);
}

View Simulation::past(Tick tick) {
  past_.pose_from_history(ticks_, stamp_at(tick));
  return View(past_);
}

void Simulation::on_event(const Item& event) {
  const Moment seen = player_->ruling->shows;
  events_.add(event.type,
              {.status = Event::Status::confirmed, .source = player_->id, .tick = due_, .seen = seen},
              event.codes);
  add_event({player_->id, tick_, due_}, player_->id, event);
}

void Simulation::emit(TypeKey key, const void* event, ClientId about) {
  add_event({ClientId{}, tick_, tick_}, about, event_feed_.codec().pack(key, event));
}

void Simulation::add_event(const EventHeading& heading, ClientId about, const Item& event) {
  if (tap_ != nullptr) tap_->on_event(heading, about, event);
  event_feed_.add(heading, about, event);
}

void Simulation::record(Player& player) { note(entities_.quantise_own(player.id, player.own_frame)); }

void Simulation::end_tick() {
  const Slots& slots = entities_.slots();
  const std::span<Code> frame = seen_.claim(tick_);
  const Codes last_frame = recorded_ < tick_ ? seen_.find(recorded_) : Codes{};
  live_.clear();
  for (Slot slot = 0; slot < slots.count(); ++slot) {
    const EntityId id = entities_.id(slot);
    if (!id) continue;
    live_.emplace_back(slot);
    if (!slots.owner_of(slot)) {
      if (std::exchange(recorded_ids_[slot], id) == id && !last_frame.empty() &&
          entities_.is_as_quantised(slot)) {
        copy_all(slots.seen(last_frame, slot), slots.seen(frame, slot).begin());
        continue;
      }
      const std::span<Code> record = std::span(scratch_).first(1 + slots.type_of(slot).exact.size());
      note(entities_.quantise(slot, record));
      state_hash_ = fold_codes(state_hash_, record);
    }
    entities_.pack_seen(slot, frame);
  }
  const std::span<Code> places = rough_places_.claim(tick_);
  for (const Entry entry : live_) {
    places[entry.slot()] =
        Sieve::rough_place(slots.type_of(entry.slot()).seen, lanes_of(slots.seen(frame, entry.slot())));
  }
  Layer everything{.id = tick_.number, .tick = tick_};
  everything.cover({0, slots.count()});
  ticks_.add(everything, live_);
  if (tap_ != nullptr) tap_->on_tick(tick_, frame, live_);
  recorded_ = tick_;
  events_.clear();
}

void Simulation::clear() {
  for (Slot slot = 0; slot < entities_.slots().count(); ++slot) entities_.despawn(entities_.id(slot));
  seen_.clear();
  ticks_.clear();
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
