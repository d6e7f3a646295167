#include "sim/step/stepper.hpp"

#include "base/misuse.hpp"
#include "entity/store/entity_rows.hpp"
#include "entity/store/server_fields.hpp"

namespace tb {

Stepper::Stepper(const GameOnBothEnds& game, const TypeRegistry& registry, Entities& entities,
                 const History& snapshots, const Tunings& tunings, TickRate rate)
    : game_(game),
      command_(registry.command()),
      event_types_(registry.events),
      entities_(entities),
      snapshot_states_(snapshots),
      tunings_(tunings),
      rate_(rate),
      events_(registry.events, registry.memory),
      input_(command_.prototype.begin(), command_.prototype.end(), registry.memory),
      effects_(registry.effects, 16, registry.memory),
      impact_numbers_(registry.memory),
      unpredicted_(registry.memory),
      scratch_(registry.memory) {}

Interpolator& Stepper::interpolator_of(Posed& posed) {
  const Slots& slots = entities_.slots();
  if (!posed.interpolator)
    posed.interpolator = make_owned<Interpolator>(slots.memory(), slots, snapshot_states_, rate_);
  return *posed.interpolator;
}

GameCallback Stepper::begin_step(ClientId client, Tick tick, Codes input, const EffectLog& effects,
                                 EffectRange to_run) {
  client_ = client;
  tick_ = tick;
  used_actual_entity_ = false;
  is_in_step_ = true;
  rays_ = impacts_ = 0;
  if (!captures_shots()) last_uncaptured_ = std::max(last_uncaptured_, tick);
  for (Posed* posed : {&current_, &previous_, &snapshots_, &history_[0], &history_[1]}) posed->tick.reset();
  command_.exact.unpack(input, input_.data());
  effects_.clear();
  for (auto [number, end] = effects.kept(to_run); number < end; ++number) {
    const Item effect = effects.effect(number);
    effects_.add(effect.type, effects.applied_at(number), effect.codes);
  }
  return {.kind = GameCallback::Kind::step, .client = client, .step = &step_};
}

void Stepper::end_step(Moment view_time, Codes server_fields) {
  leave_step();
  for_each_proxy(entities_, client_,
                 [&](Slot slot, Ownership& ownership) { advance_proxy(slot, ownership, view_time); });
  store_server_fields(entities_, client_, server_fields);
}

const void* SharedStep::tuning(TypeKey key) const { return tunings_->at(tick_, key); }

const void* Step::input(TypeKey key) const {
  expect_type({&stepper_.command_, 1}, key);
  return stepper_.input_.data();
}

const void* Step::tuning(TypeKey key) const { return stepper_.tunings_.at(stepper_.tick_, key); }

RawRows<Tick> Step::effects(TypeKey key) const { return stepper_.effects_.rows(key); }

RawRows<EntityId> Step::own(TypeKey key) const {
  const RawRows<EntityId> rows = EntityRows::predicted_by(stepper_.entities_, stepper_.client_, key);
  return stepper_.entities_.slots().types()[rows.type].is_shared() ? RawRows<EntityId>{} : rows;
}

EntityId Step::spawn(TypeKey key, const void* state) {
  const std::span<const Type> types = stepper_.entities_.slots().types();
  if (types[index_of(types, key)].has_proxies()) return stepper_.spawn_in_proxy(key, state);
  return stepper_.entities_.spawn(key, stepper_.client_, state);
}

void Step::despawn(EntityId id) {
  if (Ownership* ownership = stepper_.find_owned_proxy(id)) {
    ownership->change = Ownership::Change::despawned;
  } else if (stepper_.entities_.is_live(id) &&
             stepper_.entities_.slots().owner_of(slot_of(id)) == stepper_.client_) {
    stepper_.entities_.despawn(id);
  }
}

void Step::emit(TypeKey key, const void* event) {
  const Item item = stepper_.events_.pack(key, event);
  if (!stepper_.screen_event_ || stepper_.screen_event_(item, event)) stepper_.on_event(item);
}

View Stepper::frame(Frame frame, Posed& posed) {
  if (!posed.tick) {
    pose_view(frame, interpolator_of(posed));
    posed.interpolator->report_rays_to(*this);
  }
  posed.tick = tick_;
  return View(*posed.interpolator);
}

View Step::view() const { return stepper_.frame(Stepper::Frame::current, stepper_.current_); }

View Step::previous_view() const { return stepper_.frame(Stepper::Frame::previous, stepper_.previous_); }

bool Step::is_located(TypeKey key) const {
  const std::span<const Type> types = stepper_.entities_.slots().types();
  return types[index_of(types, key)].exact.locator.has_value();
}

View Step::view_near(TypeKey key, Vec3 centre, float radius) const {
  if (!is_located(key)) misuse({"Step::view_near needs a type with a field that is marked locates"});
  stepper_.near_.tick.reset();
  Interpolator& nearby = stepper_.interpolator_of(stepper_.near_);
  nearby.limit_to(Vicinity{key, centre, radius});
  nearby.use_coarse_positions(stepper_.coarse_positions_);
  return stepper_.frame(Stepper::Frame::current, stepper_.near_);
}

View Step::history(Tick tick) const {
  tick = std::min(tick, stepper_.tick_ - 1);
  Stepper::Posed& posed = stepper_.history_.at(static_cast<std::size_t>(tick.number & 1));
  if (posed.tick != tick) stepper_.pose_history(tick, stepper_.interpolator_of(posed));
  posed.tick = tick;
  return View(*posed.interpolator);
}

bool Step::is_authoritative() const { return stepper_.is_authoritative_; }

ClientId Step::client() const { return stepper_.client_; }

Tick Step::tick() const { return stepper_.tick_; }

TickRate Step::rate() const { return stepper_.rate_; }

}  // namespace tb
