#include "sim/stepper.hpp"

#include <cassert>

namespace tb {

Stepper::Stepper(const Game& game, const Catalog& catalog, Entities& entities, TickRate rate)
    : game_(game),
      command_(catalog.command()),
      entities_(entities),
      rate_(rate),
      events_(catalog.events),
      input_(command_.prototype) {}

void Stepper::run_step(ClientId client, Tick tick, Codes input) {
  client_ = client;
  tick_ = tick;
  scene_ = nullptr;
  command_.exact.unpack(input, input_.data());
  Step step(*this);
  game_.step(step);
}

const void* Step::input(TypeKey key) const {
  assert(key == stepper_.command_.key && "this is not the game's command type");
  return stepper_.input_.data();
}

RawRows<EntityId> Step::own(TypeKey key) const { return stepper_.entities_.owned_by(stepper_.client_, key); }

EntityId Step::spawn(TypeKey key, const void* state) {
  return stepper_.entities_.spawn(key, stepper_.client_, state);
}

void Step::despawn(EntityId id) {
  if (stepper_.entities_.owner(id) == stepper_.client_) stepper_.entities_.despawn(id);
}

void Step::emit(TypeKey key, const void* event) { stepper_.on_event(stepper_.events_.pack(key, event)); }

View Step::view() const {
  if (stepper_.scene_ == nullptr) stepper_.scene_ = &stepper_.pose_view();
  return View(*stepper_.scene_);
}

ClientId Step::client() const { return stepper_.client_; }

Tick Step::tick() const { return stepper_.tick_; }

TickRate Step::rate() const { return stepper_.rate_; }

}  // namespace tb
