#include "server/tick/simulation.hpp"

#include "entity/schema/hash.hpp"
#include "entity/store/server_fields.hpp"

namespace tb {
namespace {

constexpr Duration suspiciously_early = 500ms;
/// In ticks: how often each player is given the shared entities that have come near.
constexpr int sharing_period = 4;

}  // namespace

Simulation::Simulation(const GameOnBothEnds& game, const TypeRegistry& registry, Slots& slots,
                       ServerWorld& world, History& snapshots, const Tunings& tunings,
                       const SessionParameters& params, const ReplayObservers& observers,
                       ClampedValues& clamped_values)
    : Stepper(game, registry, world.entities(), snapshots, tunings, params.rate),
      registry_(registry),
      world_(world),
      entities_(world.entities()),
      remap_(slots, params, params.rate.hz),
      params_(params),
      observers_(observers),
      clamped_values_(clamped_values),
      snapshots_(snapshots),
      coarse_positions_(slots, params.history_ticks()),
      curves_(entities_, params),
      ticks_(slots.count(), params.history_ticks(), registry.memory),
      live_(registry.memory),
      live_before_(registry.memory),
      past_(slots, snapshots, params.rate),
      rewinder_(snapshots, ticks_, params),
      replayed_entities_(slots),
      replayer_(game, registry, replayed_entities_, snapshots, coarse_positions_, tunings, rewinder_,
                params.rate),
      events_(registry.events, 16 + 4 * static_cast<std::size_t>(params.max_clients), registry.memory),
      event_queue_(registry.events, params.max_clients, registry.memory),
      scratch_(registry.memory),
      server_fields_(slots.server_fields_size(), registry.memory),
      state_before_(slots.predicted_size(), registry.memory) {
  make_authoritative();
  use_coarse_positions(coarse_positions_);
  ticks_.show_with(world.sleeping().records());
  live_.reserve(slots.usual_count());
  live_before_.reserve(slots.usual_count());
  for (const Type& type : registry.entities)
    scratch_.resize(std::max(scratch_.size(), 1 + type.exact.size()));
}

void Simulation::begin_tick(Tick tick) {
  tick_ = tick;
  world_.shared().begin_tick(tick);
}

void Simulation::prefetch_for_step(const Player& player) const {
  player.after_command.prefetch_place(tick_ - 1);
  player.commands.prefetch_waiting();
  prefetch_all(std::span(player.predicted_state).first(player.predicted_size_in_use));
  prefetch_all(player.replication.relevancy.entries());
  entities_.prefetch_own(player.id);
  if (!player.view) return;
  player.server_fields.prefetch_newest();
  player.sent().prefetch_packets(player.view->stamp.newest - 1, 4);
  player.sent().prefetch_packets(player.view->stamp.state_packet, 3);
  player.after_command.prefetch_state(tick_ - 1, player.predicted_size_in_use + 1);
}

bool Simulation::take_command(Player& player, Rewind rewind, const TuningDelivery& tunings,
                              bool first_of_tick) {
  const std::optional<CommandQueue::Command> command = player.commands.pop(tick_, first_of_tick);
  if (!command) return false;
  player_ = &player;
  rewind_ = rewind;
  command_ = *command;
  player.last_command = command_.due;
  player.previous_view = player.view;
  player.view = player.limits.check(command_, player.sent());
  if (player.view->clamped) rewinder_.name_packets_sent(player.sent(), player.view->stamp);
  used_clamped_view_ = false;

  // Whatever the server did to the player since the command before counts as part of that command's outcome,
  // because that is how the client will learn of it.
  record(player);
  player.is_in_command = true;
  player.predicted_size_in_use = entities_.predicted_size_in_use(player.id);
  const std::span<Code> kept = player.after_command.claim(command_.due - 1);
  std::copy_n(player.predicted_state.begin(), player.predicted_size_in_use, kept.begin());
  if (player.predicted_size_in_use < kept.size()) kept[player.predicted_size_in_use] = rest_are_vacant;

  const Tick deadline = command_.due - params_.ticks_in(player.limits.allowance());
  effects_ = player.effects.take(player.view->stamp.effects_run, deadline);
  player.view->stamp.effects_run = effects_.claimed;
  player.counts.effects_forced += static_cast<std::uint64_t>(effects_.forced);

  if (!observers_.empty()) {
    using enum TracedCause::Kind;
    if (command_.stamp == nullptr) note_cause(player, command_lost);
    if (command_.stamp != nullptr && (player.view->clamped || rewind != Rewind::exact))
      note_cause(player, view_differed);
    if (effects_.forced > 0) note_cause(player, effect_forced);
    if (tunings.may_have_missed(command_.due)) note_cause(player, tuning_late);
  }

  is_reproduced_ = rewind == Rewind::exact && !player.view->clamped &&
                   player.prediction.is_next(command_.due) && !tunings.may_have_missed(command_.due);
  if (is_reproduced_) {
    player.prediction.begin_command(command_.due, *player.view);
  } else {
    // A replay that threw an exception may have left the copies of the entities half stepped.
    if (!player.replayed_state.empty()) player.replayed_state[0] = unknown_life;
    player.prediction.skip_command(tick_, command_.due, player.view->stamp);
  }
  return true;
}

GameCallback Simulation::begin_command() {
  if (is_reproduced_) player_->prediction.finish_command(command_.input);
  // After a very long frame, the client names the oldest pose that is kept, although it drew an older one.
  const bool is_pose_kept =
      player_->view->stamp.own > Moment::at(command_.due - params_.predicted_history_ticks());
  player_->view->has_exact_own_pose = is_pose_kept && player_->prediction.is_exact();
  if (!observers_.empty()) notify_observers();
  return begin_step(player_->id, command_.due, command_.input, player_->effects.log(), effects_.range);
}

// A player's structs hold the true `set_by_server` fields whenever a hook can see them. From `record` to the
// end of a command they hold those that the client knew, and so does the predicted state at all times.

void Simulation::end_command() {
  const Codes actual_fields = player_->server_fields.newest();
  if (registry_.has_proxies) {
    world_.transferable().apply_step(player_->id);
    world_.shared().apply_step(player_->id, command_.due);
  }
  const LagCompensationLimits::AllowedView& view = *player_->view;
  end_step(view.stamp.others, view.clamped ? actual_fields : player_->server_fields_in(view.stamp));

  player_->prediction.note_stepped();
  if (used_history() || used_actual_entity()) note_cause(*player_, TracedCause::Kind::server_state);
  if (is_reproduced_ && (used_history() || used_actual_entity() || effects_.forced > 0))
    player_->prediction.note_unpredictable_step(tick_, player_->predicted_state, effects_.range.first,
                                                command_.input);
  clamped_values_.note(entities_.quantize_own(player_->id, player_->predicted_state));
  for (const Slots::OwnSlot& own : entities_.slots().own()) {
    if (entities_.id(entities_.slots().slot_for(player_->id, own)))
      state_hash_ = fold_codes(state_hash_, own.in(Codes(player_->predicted_state)));
  }
  extract_server_fields(entities_.slots(), player_->predicted_state, server_fields_);
  player_->knows_server_fields = std::ranges::equal(server_fields_, actual_fields);
  restore_server_fields(*player_);
  player_->is_in_command = false;
  if (command_.stamp != nullptr) count_command();
}

const void* Simulation::actual_state(EntityId id, const void* /*seen*/) {
  const ClientId owner = entities_.owner(id);
  return entities_.is_live(id) && (!owner || owner == player_->id) ? entities_.object(slot_of(id)) : nullptr;
}

void* Simulation::touch_without_proxy(EntityId id) {
  return is_authoritative() ? world_.find(entities_.slots().type_of(slot_of(id)).key, id) : nullptr;
}

RewindBasis Simulation::basis() const {
  if (rewind_ == Rewind::off) return RewindBasis::present;
  return rewind_ == Rewind::exact ? RewindBasis::packets : RewindBasis::history;
}

Rewinder::Shooter Simulation::shooter(Tick own_pose_of) const {
  const std::optional<ClientPrediction::Command> kept = player_->prediction.find(own_pose_of);
  return {player_->id, command_.due, player_->sent(), player_->after_command,
          kept ? kept->own_pose : Codes{}};
}

bool Simulation::shows_as_clamped(const LagCompensationLimits::AllowedView& view) const {
  return rewind_ == Rewind::exact ? view.clamped || !view.has_exact_own_pose
                                  : view.clamped && rewind_ != Rewind::off;
}

void Simulation::notify_observers() const {
  const LagCompensationLimits::AllowedView& view = *player_->view;
  const ReplayObserver::Command command{player_->id,
                                        command_.due,
                                        command_.input,
                                        player_->predicted_state,
                                        view.stamp,
                                        basis(),
                                        shows_as_clamped(view),
                                        command_.stamp == nullptr,
                                        view.forfeited_ticks,
                                        shooter(command_.due).own_pose};
  const EffectLog& effects = player_->effects.log();
  for (ReplayObserver* observer : observers_) {
    for (std::int64_t number = effects_.range.first; number < effects_.range.end; ++number)
      observer->on_effect(player_->id, effects.applied_at(number), effects.effect(number));
    observer->on_command(command);
  }
}

void Simulation::count_command() const {
  Player& player = *player_;
  CommandCounts& counts = player.counts;
  ++counts.run;
  counts.starved += player.commands.take_neutral_count();
  if (used_clamped_view_) ++counts.clamped;
  if (used_view() && rewind_ != Rewind::off) ++counts.rewound;
  if (command_.waited_ticks - command_.late_ticks > params_.ticks_in(suspiciously_early)) ++counts.early;
  switch (player.view->violation) {
    case LagCompensationLimits::Violation::none: break;
    case LagCompensationLimits::Violation::too_old: ++counts.too_old; break;
    case LagCompensationLimits::Violation::backdated: ++counts.backdated; break;
    case LagCompensationLimits::Violation::frozen: ++counts.frozen; break;
  }
  player.waited_ticks = command_.waited_ticks;
  player.view_age = params_.rate.time_of(tick_) - params_.rate.time_of(player.view->shows);
}

void Simulation::pose_view(Frame frame, Interpolator& interpolator) {
  const bool wants_previous = frame == Frame::previous && player_->previous_view;
  const LagCompensationLimits::AllowedView& view = wants_previous ? *player_->previous_view : *player_->view;
  if (rewinder_.rewind(shooter(wants_previous ? command_.due - 1 : command_.due), view.stamp, basis(),
                       view.clamped && rewind_ != Rewind::off, interpolator))
    used_clamped_view_ = true;
  if (shows_as_clamped(view)) interpolator.mark_clamped();
}

void Simulation::pose_history(Tick tick, Interpolator& interpolator) {
  rewinder_.rewind_to_tick(shooter(command_.due), tick + player_->view->forfeited_ticks, interpolator);
}

View Simulation::past(Tick tick) {
  rewinder_.pose_truth(Moment::at(tick), past_);
  return View(past_);
}

void Simulation::on_event(const Item& event) {
  const Moment seen = player_->view->shows;
  events_.add(event.type,
              {.status = Event::Status::confirmed, .source = player_->id, .tick = command_.due, .seen = seen},
              event.codes);
  add_event({player_->id, tick_, command_.due}, player_->id, event);
}

bool Simulation::has_tracers() const { return observers_.lab_tracer != nullptr || !observers_.empty(); }

void Simulation::trace(const Tracer::Cast& cast) {
  if (observers_.lab_tracer != nullptr) observers_.lab_tracer->on_ray(cast);
  observers_.for_each_recorder([&](Tracer& tracer) { tracer.on_ray(cast); });
}

void Simulation::note_cause(const Player& player, TracedCause::Kind kind) const {
  observers_.for_each_recorder([&](Tracer& tracer) {
    tracer.on_cause({player.id, player.last_command, kind});
  });
}

void Simulation::emit(TypeKey key, const void* event, ClientId about) {
  add_event({ClientId{}, tick_, tick_}, about, event_queue_.codec().pack(key, event));
}

void Simulation::add_event(const EventHeader& header, ClientId about, const Item& event) {
  clamped_values_.note(event.clamped);
  for (ReplayObserver* observer : observers_) observer->on_event(header, about, event);
  event_queue_.add(header, about, event);
}

void Simulation::restore_server_fields(const Player& player) {
  if (!player.knows_server_fields) store_server_fields(entities_, player.id, player.server_fields.newest());
}

void Simulation::record(Player& player) {
  // A command is left unfinished if its step throws an exception.
  if (std::exchange(player.is_in_command, false)) {
    player.knows_server_fields = false;
    restore_server_fields(player);
  }
  if (registry_.has_proxies) {
    world_.transferable().update_proxies(player.id, tick_);
    world_.shared().update_proxies(player.id, may_predict_for(player));
  }
  if (player.knows_server_fields && entities_.are_own_as_quantized(player.id)) return;

  player.knows_server_fields = false;
  load_server_fields(entities_, player.id, server_fields_);
  player.server_fields.add(tick_, server_fields_);
  extract_server_fields(entities_.slots(), player.predicted_state, server_fields_);
  store_server_fields(entities_, player.id, server_fields_);

  const bool is_first = player.predicted_state.empty() || player.predicted_state[0] == unknown_life;
  if (!is_first && entities_.are_own_as_quantized(player.id)) return;
  copy_all(player.predicted_state, state_before_.begin());
  clamped_values_.note(entities_.quantize_own(player.id, player.predicted_state));
  if (is_first || state_before_ == player.predicted_state) return;
  player.prediction.note_change(tick_, state_before_, player.effects.run());
  note_cause(player, TracedCause::Kind::outside_change);
}

void Simulation::end_tick(std::span<Player* const> players) {
  if (registry_.has_attachments) world_.check_parents();
  update_sleepers(players);
  std::swap(live_, live_before_);
  world_.list_awake(live_);
  for (Player* player : players) {
    // A player whose commands are late would get the entity as it is some ticks too early.
    if (registry_.has_proxies && (tick_.number + player->id.seat) % sharing_period == 0 &&
        player->last_command == tick_)
      world_.shared().choose_nearby(player->id, live_, may_predict_for(*player));
    record(*player);
    restore_server_fields(*player);
  }
  record_snapshot_state(players);
  events_.clear();
}

void Simulation::update_sleepers(std::span<Player* const> players) {
  SleepingEntities& sleeping = world_.sleeping();
  const Sleepers::Version before = sleeping.records().newest();
  Tick acknowledged = tick_;
  for (const Player* player : players.first(before != 0 ? players.size() : 0))
    acknowledged = std::min(acknowledged, player->replication.sleepers.up_to_date_at());
  sleeping.end_tick(tick_, live_, acknowledged);
  if (!sleeping.changes().empty()) {
    for (Player* player : players) player->replication.sleepers.note_changes(sleeping.changes());
  }
  if (sleeping.records().newest() == before) return;
  for (ReplayObserver* observer : observers_) observer->on_sleepers({}, sleeping.records());
}

void Simulation::record_snapshot_state(std::span<Player* const> players) {
  const Slots& slots = entities_.slots();
  remap_.assign(live_);
  remap_.count_snapshot();
  snapshots_.widen(slots.snapshot_size());
  const std::span<Code> state = snapshots_.claim(tick_);
  const Codes last_state = recorded_ < tick_ ? snapshots_.find(recorded_) : Codes{};
  auto before = live_before_.begin();
  for (const Entry entry : live_) {
    const Slot slot = entry.slot();
    if (!slots.owner_of(slot)) {
      before = std::find_if(before, live_before_.end(), [&](Entry earlier) { return earlier >= entry; });
      const bool was_recorded = !last_state.empty() && before != live_before_.end() && *before == entry &&
                                slots.record_in(last_state, slot)[0] == entities_.life(slot);
      if (was_recorded && entities_.is_as_quantized(slot)) {
        copy_all(slots.record_in(last_state, slot), slots.record_in(state, slot).begin());
        continue;
      }
      const std::span<Code> record = std::span(scratch_).first(1 + slots.type_of(slot).exact.size());
      clamped_values_.note(entities_.quantize(slot, record));
      state_hash_ = fold_codes(state_hash_, record);
    }
    entities_.pack_for_snapshot(slot, state);
  }
  const auto may_withhold = [](const Player* player) { return player->replication.relevancy.may_withhold(); };
  if (params_.has_snapshot(tick_))
    curves_.update(tick_, live_, state, std::ranges::any_of(players, may_withhold));
  coarse_positions_.add(tick_, state, live_);
  SnapshotPacket everything{.id = tick_.number, .tick = tick_};
  everything.cover({0, slots.count()});
  ticks_.add(everything, live_);
  for (ReplayObserver* observer : observers_) observer->on_tick(tick_, state, live_);
  recorded_ = tick_;
}

void Simulation::clear() {
  world_.clear();
  live_.clear();
  snapshots_.clear();
  ticks_.clear();
  event_queue_.clear();
}

void Simulation::lengthen_history() {
  snapshots_.lengthen(params_.history_ticks());
  coarse_positions_.lengthen(params_.history_ticks());
  ticks_.lengthen(params_.history_ticks());
}

}  // namespace tb
