#pragma once

#include "server/session/player.hpp"
#include "sim/step/stepper.hpp"
#include "sim/view/rewinder.hpp"

namespace tb {

/// Runs the steps that a ClientPrediction asks for. They see what the client's own steps saw, run on copies
/// of the entities, and their events are dropped.
class PredictionReplayer final : Stepper {
 public:
  /// The references must outlive it. `entities` is scratch space.
  PredictionReplayer(const GameOnBothEnds& game, const TypeRegistry& registry, Entities& entities,
                     const History& snapshots, const CoarsePositions& positions, const Tunings& tunings,
                     const Rewinder& rewinder, TickRate rate)
      : Stepper(game, registry, entities, snapshots, tunings, rate),
        entities_(entities),
        rewinder_(rewinder) {
    use_coarse_positions(positions);
  }

  /// Returns the next step that the player's prediction needs, or an empty callback.
  [[nodiscard]] GameCallback begin_replay(Player& player);
  /// Call it once the game has run that step.
  void end_replay();

 private:
  void pose_view(Frame frame, Interpolator& interpolator) override;
  void pose_history(Tick tick, Interpolator& interpolator) override;
  void on_event(const Item& /*event*/) override {}

  Entities& entities_;
  const Rewinder& rewinder_;
  Player* player_ = nullptr;
  Tick due_;
};

}  // namespace tb
