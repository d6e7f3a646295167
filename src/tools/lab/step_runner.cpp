#include "tools/lab/step_runner.hpp"

#include "base/scoped.hpp"

namespace tb {
namespace {

Specimen copy_of_object(const Type& type, const void* object, Generation generation) {
  const auto* bytes = static_cast<const std::byte*>(object);
  Specimen copy{&type, std::vector<Code>(1 + type.exact.size()), {bytes, bytes + type.prototype.size()}};
  copy.record[0] = life_code(generation, true);
  type.exact.pack(object, scalars_of(std::span(copy.record)));
  return copy;
}

/// A vacant slot's record holds the generation of its next entity, which a spawn and a despawn move on.
Specimen copy_of_slot(const Entities& entities, Slot slot) {
  const Type& type = entities.slots().type_of(slot);
  if (entities.id(slot)) return copy_of_object(type, entities.object(slot), entities.generation(slot));
  Specimen vacant{&type, {life_code(entities.generation(slot), false)}, {}};
  vacant.record.insert(vacant.record.end(), type.exact.defaults.begin(), type.exact.defaults.end());
  return vacant;
}

}  // namespace

OwnState StepRunner::state() const {
  const Slots& slots = stepper_.entities_.slots();
  OwnState state;
  for (const Slots::OwnSlot& own : slots.own())
    state.push_back(copy_of_slot(stepper_.entities_, slots.slot_for(step_.client(), own)));
  return state;
}

void StepRunner::restore(const OwnState& state) {
  Entities& entities = stepper_.entities_;
  for (std::size_t i = 0; i < state.size(); ++i) {
    const Slot slot = entities.slots().slot_for(step_.client(), entities.slots().own()[i]);
    entities.blend(slot, state[i].type->exact, state[i].record, {}, 0);
    if (entities.id(slot)) std::ranges::copy(state[i].bytes, static_cast<std::byte*>(entities.object(slot)));
  }
}

StepOutcome StepRunner::run(const Game& game, bool events_go_out) {
  std::vector<Specimen> events;
  stepper_.screen_event_ = [&](const Item& item, const void* event) {
    events.push_back(copy_of_object(stepper_.event_types_[item.type], event, 0));
    return events_go_out;
  };
  game.step(step_);
  stepper_.screen_event_ = nullptr;
  return {state(), std::move(events)};
}

StepOutcome StepRunner::perform(const Game& game) { return run(game, true); }

StepOutcome StepRunner::rehearse(const Game& game, const OwnState& from) {
  const OwnState kept = state();
  restore(from);
  const Scoped as_on_a_client(stepper_.is_authoritative_, false);
  StepOutcome outcome = run(game, false);
  restore(kept);
  return outcome;
}

}  // namespace tb
