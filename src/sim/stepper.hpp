#pragma once

#include <tickback/game.hpp>

#include "sim/items.hpp"
#include "view/scene.hpp"

namespace tb {

/// Runs the game's step for one end, which says how a view is found and where events go.
class Stepper {
 public:
  /// All three must outlive it.
  Stepper(const Game& game, const Catalog& catalog, Entities& entities, TickRate rate);
  virtual ~Stepper() = default;

 protected:
  /// The client's entities are left unrounded: quantise them next.
  void run_step(ClientId client, Tick tick, Codes input);

  /// Called at most once in a step.
  [[nodiscard]] virtual const Scene& pose_view() = 0;
  virtual void on_event(const Item& event) = 0;

 private:
  friend Step;

  const Game& game_;
  const Type& command_;
  Entities& entities_;
  TickRate rate_;
  ItemCodec events_;
  std::vector<std::byte> input_;
  ClientId client_;
  Tick tick_;
  const Scene* scene_ = nullptr;
};

}  // namespace tb
