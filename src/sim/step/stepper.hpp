#pragma once

#include <tickback/game.hpp>

#include "entity/store/proxies.hpp"
#include "sim/step/effect_log.hpp"
#include "sim/step/impact_numbers.hpp"
#include "sim/step/item_lists.hpp"
#include "sim/step/tracer.hpp"
#include "sim/step/tunings.hpp"
#include "sim/view/interpolator.hpp"

namespace tb {

/// Implements the `Step` that the game is given. The server and the client each derive from it, to say how a
/// view is built and where events go. stepper_proxies.cpp has the calls for transferable and shared entities,
/// and stepper_shots.cpp captures shots.
class Stepper : RayObserver {
 public:
  /// The references must outlive it.
  Stepper(const GameOnBothEnds& game, const TypeRegistry& registry, Entities& entities,
          const History& snapshots, const Tunings& tunings, TickRate rate);

 protected:
  /// Prepares a step, and returns the callback that runs it. Once the game has run it, the caller must call
  /// `end_step`, and then quantize the client's entities.
  [[nodiscard]] GameCallback begin_step(ClientId client, Tick tick, Codes input, const EffectLog& effects,
                                        EffectRange to_run);

  /// Moves the client's proxies on by a tick, and sets its `set_by_server` fields to those that the command's
  /// frame knew. `view_time` is when that frame showed others.
  void end_step(Moment view_time, Codes server_fields);
  /// Stops rays in the view from counting as shots. `end_step` does this too.
  void leave_step() { is_in_step_ = false; }
  [[nodiscard]] const Step& step() const { return step_; }
  void use_coarse_positions(const CoarsePositions& places) { coarse_positions_ = &places; }
  /// Whether the last step asked for its whole view, as one does to shoot.
  [[nodiscard]] bool used_view() const { return current_.tick.has_value(); }

  [[nodiscard]] bool used_history() const { return history_[0].tick || history_[1].tick; }
  /// Whether it claimed or touched an entity that it had no proxy of, and so saw the server's own state of
  /// it.
  [[nodiscard]] bool used_actual_entity() const { return used_actual_entity_; }
  void make_authoritative() { is_authoritative_ = true; }

  enum class Frame : std::uint8_t { current, previous };

  virtual void pose_view(Frame frame, Interpolator& interpolator) = 0;
  virtual void pose_history(Tick tick, Interpolator& interpolator) = 0;
  virtual void on_event(const Item& event) = 0;
  /// False for a run of a step that only repeats another, such as the server's copy of a misprediction.
  [[nodiscard]] virtual bool shots_count() const { return is_authoritative_; }
  /// Whether the command's `nth` shot of a kind is new. A client's replay fires those that it fired before.
  [[nodiscard]] virtual bool take_if_new(ShotKind /*kind*/, std::uint32_t /*nth*/) { return true; }
  [[nodiscard]] virtual bool has_tracers() const { return false; }
  virtual void trace(const Tracer::Cast& /*cast*/) {}
  /// What a step gets when it claims or touches an entity that its view has as `seen`, or null if it may not
  /// have it. Only the server knows better than the view.
  [[nodiscard]] virtual const void* actual_state(EntityId /*id*/, const void* seen) { return seen; }
  /// What a step changes when it touches an entity and has no room for a proxy. Null if the change goes
  /// nowhere.
  [[nodiscard]] virtual void* touch_without_proxy(EntityId /*id*/) { return nullptr; }
  [[nodiscard]] bool is_authoritative() const { return is_authoritative_; }

 private:
  friend Step;
  friend class StepRunner;  // The lab's step checker, which runs a step more than once.

  [[nodiscard]] static Stepper& behind(Step& step) { return step.stepper_; }
  void on_raycast(const View& view, const Ray& ray, const Hit& hit, const Hitboxes& tested) final;
  [[nodiscard]] bool captures_shots() const { return shots_count() && (game_.on_shot || has_tracers()); }
  void capture(ShotKind kind, Tick tick, std::uint32_t number, const Ray& ray, const Hit& hit,
               const View& view, const Hitboxes& tested);

  Step step_{*this};
  const GameOnBothEnds& game_;
  const Type& command_;
  std::span<const Type> event_types_;
  /// If set, it is called with each emitted event, packed and as the game's struct. False drops the event.
  std::function<bool(const Item&, const void*)> screen_event_;
  Entities& entities_;
  const History& snapshot_states_;
  const CoarsePositions* coarse_positions_ = nullptr;
  const Tunings& tunings_;
  TickRate rate_;
  ItemCodec events_;
  Vector<std::byte> input_;
  Lists<Tick> effects_;
  ClientId client_;
  Tick tick_;
  bool is_authoritative_ = false;
  bool used_actual_entity_ = false;
  bool is_in_step_ = false;               ///< A demo's replay also lends its view between steps.
  std::uint32_t rays_ = 0, impacts_ = 0;  ///< Of this step.
  Tick last_uncaptured_{INT64_MIN};       ///< The last command that ran while nobody listened for shots.
  ImpactNumbers impact_numbers_;
  Vector<std::byte> unpredicted_;  ///< A copy of a shared entity that was touched with no room for a proxy.
  Vector<Code> scratch_;

  /// An interpolator, and the tick that it has been posed for in this step, if any.
  struct Posed {
    Owned<Interpolator> interpolator;  ///< Allocated on first use, since most games use only a few.
    std::optional<Tick> tick;
  };

  [[nodiscard]] Interpolator& interpolator_of(Posed& posed);
  [[nodiscard]] View frame(Frame frame, Posed& posed);

  /// The current frame's snapshots, for looking up single entities.
  [[nodiscard]] View snapshots();
  [[nodiscard]] Proxies proxies_of(TypeKey key, Predictors predictors) const;
  /// The proxy of an entity that the client owns.
  [[nodiscard]] Ownership* find_owned_proxy(EntityId id) const;
  [[nodiscard]] EntityId spawn_in_proxy(TypeKey key, const void* state);
  /// Gives a proxy that was made from the view the state that its entity has now.
  void bring_up_to_date(Slot proxy, const void* actual);
  void advance_proxy(Slot slot, Ownership& ownership, Moment view_time);

  Posed current_, previous_, near_, snapshots_;
  std::array<Posed, 2> history_;
};

}  // namespace tb
