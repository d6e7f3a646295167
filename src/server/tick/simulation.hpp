#pragma once

#include "protocol/snapshot/slot_remap.hpp"
#include "server/input/tuning_delivery.hpp"
#include "server/replication/curves.hpp"
#include "server/replication/event_queue.hpp"
#include "server/session/player.hpp"
#include "server/tick/prediction_replayer.hpp"
#include "server/world/server_world.hpp"
#include "sim/step/clamped_values.hpp"
#include "sim/step/item_lists.hpp"
#include "sim/step/replay_observer.hpp"
#include "sim/step/stepper.hpp"

namespace tb {

/// The server's world: its entities, their history, and the commands that move them.
class Simulation final : Stepper {
 public:
  /// The references must outlive it.
  Simulation(const GameOnBothEnds& game, const TypeRegistry& registry, Slots& slots, ServerWorld& world,
             History& snapshots, const Tunings& tunings, const SessionParameters& params,
             const ReplayObservers& observers, ClampedValues& clamped_values);

  /// Sets what says whether a player may have a proxy of a slot's entity.
  void use_relevancy(std::function<bool(Slot, const Player&)> may_predict) {
    may_predict_ = std::move(may_predict);
  }

  void begin_tick(Tick tick);
  void prefetch_for_step(const Player& player) const;
  /// Takes the player's next command, and checks its view stamp. Returns false if no command is due.
  [[nodiscard]] bool take_command(Player& player, Rewind rewind, const TuningDelivery& tunings,
                                  bool first_of_tick);
  /// Returns the next step that is needed to reproduce the player's own pose in that view, or an empty
  /// callback. Call `end_replay` once the game has run it.
  [[nodiscard]] GameCallback begin_replay() { return replayer_.begin_replay(*player_); }
  void end_replay() { replayer_.end_replay(); }
  /// Returns the step of the command itself.
  [[nodiscard]] GameCallback begin_command();
  /// Call it once the game has run that step.
  void end_command();
  [[nodiscard]] ServerWorld& world() { return world_; }
  /// Call it after the tick's steps.
  void move_shared_entities() { world_.shared().move_all(); }
  /// Whether the order of the players' steps can decide who gets to an entity first.
  [[nodiscard]] bool has_contested_entities() const { return registry_.has_proxies; }

  /// Sends an event that no step emitted.
  void emit(TypeKey key, const void* event, ClientId about);
  /// Quantizes the entities as `resolve` left them, and adds the tick to the history.
  void end_tick(std::span<Player* const> players);
  /// Despawns everything and forgets the past.
  void clear();
  /// Makes the history as long as the session parameters now ask, and keeps what it holds.
  void lengthen_history();

  [[nodiscard]] Tick tick() const { return tick_; }
  /// The entities that were awake at the last tick recorded.
  [[nodiscard]] Entries live() const { return live_; }
  /// The live entities of each recent tick, each list stored as a packet whose id is the tick.
  [[nodiscard]] const SnapshotLog& ticks() const { return ticks_; }
  /// Returns a view of every entity as it was at a recorded tick. The view lasts until the next call.
  [[nodiscard]] View past(Tick tick);
  [[nodiscard]] Lists<Event>& events() { return events_; }
  [[nodiscard]] EventQueue& event_queue() { return event_queue_; }
  [[nodiscard]] Curves& curves() { return curves_; }
  [[nodiscard]] std::uint64_t state_hash() const { return state_hash_; }

 private:
  /// Quantizes a player's entities into its predicted state, and notes what the server has changed. That
  /// leaves their `set_by_server` fields as the client knows them.
  void record(Player& player);
  /// Puts the true `set_by_server` fields back in a player's structs.
  void restore_server_fields(const Player& player);
  void update_sleepers(std::span<Player* const> players);
  void record_snapshot_state(std::span<Player* const> players);
  [[nodiscard]] SharedEntities::MayPredict may_predict_for(const Player& player) const {
    return [this, &player](Slot slot) { return may_predict_(slot, player); };
  }
  void count_command() const;
  [[nodiscard]] const void* actual_state(EntityId id, const void* seen) override;
  [[nodiscard]] void* touch_without_proxy(EntityId id) override;
  void pose_view(Frame frame, Interpolator& interpolator) override;
  void pose_history(Tick tick, Interpolator& interpolator) override;
  void on_event(const Item& event) override;
  [[nodiscard]] bool has_tracers() const override;
  void trace(const Tracer::Cast& cast) override;
  /// Tells recorders of something that a client could not have predicted, in or after its last command.
  void note_cause(const Player& player, TracedCause::Kind kind) const;
  void add_event(const EventHeader& header, ClientId about, const Item& event);
  void notify_observers() const;
  [[nodiscard]] RewindBasis basis() const;
  [[nodiscard]] Rewinder::Shooter shooter(Tick own_pose_of) const;
  [[nodiscard]] bool shows_as_clamped(const LagCompensationLimits::AllowedView& view) const;

  const TypeRegistry& registry_;
  ServerWorld& world_;
  Entities& entities_;
  SlotRemap remap_;
  std::function<bool(Slot, const Player&)> may_predict_;
  const SessionParameters& params_;
  const ReplayObservers& observers_;
  ClampedValues& clamped_values_;

  Tick tick_, recorded_;
  History& snapshots_;
  CoarsePositions coarse_positions_;
  Curves curves_;
  SnapshotLog ticks_;
  Vector<Entry> live_;
  Vector<Entry> live_before_;
  Interpolator past_;
  Rewinder rewinder_;
  Entities replayed_entities_;
  PredictionReplayer replayer_;
  Lists<Event> events_;
  EventQueue event_queue_;
  Vector<Code> scratch_;
  Vector<Code> server_fields_;  ///< Scratch space.
  Vector<Code> state_before_;   ///< Scratch space for one predicted state.

  // The step that is running.
  Player* player_ = nullptr;
  Rewind rewind_ = Rewind::exact;
  CommandQueue::Command command_;
  EffectQueue::Due effects_;
  bool is_reproduced_ = false;  ///< Its own pose comes from the player's ClientPrediction.
  bool used_clamped_view_ = false;

  std::uint64_t state_hash_ = 0;
};

}  // namespace tb
