#pragma once

#include "client/input/input_latch.hpp"
#include "client/input/tampering.hpp"
#include "client/prediction/predicted_events.hpp"
#include "client/replication/replication_reader.hpp"
#include "protocol/command/command_log.hpp"
#include "sim/step/stepper.hpp"
#include "sim/view/error_smoothing.hpp"

namespace tb {

/// Runs a client's commands ahead of the server. When the server's state differs, it rolls back and replays.
class Predictor final : Stepper {
 public:
  /// What the client knew when it made a command.
  struct Origin {
    std::uint64_t frame = 0;
    Time last_frame_at;  ///< When the frame before the one that made it ran.
    std::uint32_t rays_captured = 0,
                  impacts_captured = 0;  ///< A replay fires them again, and only the first time counts.
  };

  /// The references must outlive it. Its steps run on `entities`.
  Predictor(const GameOnBothEnds& game, const TypeRegistry& registry, Entities& entities,
            const SessionParameters& params, ClientId self, const ReplicationReader& reader,
            const Tunings& tunings, const Switches& switches, PredictedEvents& events, Duration smoothing,
            Tracer& tracer);

  /// Discards the prediction, and takes `state` as the predicted state after the command of `tick`.
  void start(Tick tick, Codes state, std::int64_t effects_run);
  /// Compares `state`, the server's state after `command`, with the prediction. If they differ, it rolls
  /// back, and adds the differing fields to `corrections`. `next_step` then replays the later commands.
  void reconcile(Tick command, Codes state, std::int64_t effects_run, Vector<Correction>& corrections);
  /// Makes the commands up to `tick`, unless too many are unconfirmed. Returns how many it made.
  std::int64_t make_commands(Tick tick, InputLatch& input, Time last_frame_at, const Tampering& tampering);
  /// Returns the step of the next command that is new or must be replayed. Call it until the result is empty.
  [[nodiscard]] GameCallback next_step();

  /// The last command that the server has confirmed, and the last that was made.
  [[nodiscard]] Tick base() const { return base_; }
  [[nodiscard]] Tick newest() const { return newest_; }
  /// Whether so many commands are unconfirmed that no more can be made.
  [[nodiscard]] bool is_full() const { return newest_ >= base_ + window_; }
  /// Writes the own pose to draw at `time`.
  void pose_at(Moment time, std::span<Code> pose) { smoothing_.pose(states_at(time), pose); }
  /// Writes a predicted state as an own pose, with no smoothing.
  void pose_of(Codes state, std::span<Code> pose) { smoothing_.blend({{}, state, {}}, pose); }
  /// The next command to be made runs every effect that has been added.
  [[nodiscard]] EffectLog& effects() { return effects_; }
  void add_counts_to(ClientStats& stats) const;
  [[nodiscard]] const CommandLog& commands() const { return commands_; }
  /// Returns null if the command is too old to be kept, or was never made.
  [[nodiscard]] const Origin* origin(Tick command) const;

 private:
  /// How many effects the prediction has run by the end of a command.
  [[nodiscard]] std::int64_t effects_after(Tick command) const;
  [[nodiscard]] StatePair states_at(Moment time) const;
  /// Stores the outcome of the step that is running, if one is. After a step has thrown, one is in the next
  /// frame.
  void finish_step();
  void keep_server_fields(PacketId state_packet);
  void release_confirmed();
  void list_differences(Tick command, Codes actual, Vector<Correction>& corrections);

  void pose_view(Frame frame, Interpolator& interpolator) override;
  void pose_history(Tick tick, Interpolator& interpolator) override;
  void on_event(const Item& event) override;
  [[nodiscard]] bool shots_count() const override { return true; }
  [[nodiscard]] bool take_if_new(ShotKind kind, std::uint32_t nth) override;
  [[nodiscard]] bool has_tracers() const override { return tracer_.is_listening(); }
  void trace(const Tracer::Cast& cast) override { tracer_.on_ray(cast); }

  Entities& entities_;
  SessionParameters params_;
  ClientId self_;
  const ReplicationReader& reader_;
  const Switches& switches_;
  PredictedEvents& events_;
  Tracer& tracer_;
  std::int64_t window_;
  CommandLog commands_;
  Vector<Origin> origins_;
  History states_;  ///< The predicted state after each recent command.
  /// The own pose that each command was aimed in. A replay sees it again, as the server's step does.
  History own_poses_;
  History server_fields_;  ///< Those that each command's frame knew.
  Tick released_until_;    ///< The commands before it are confirmed, and their states and poses are freed.
  ErrorSmoothing smoothing_;
  EffectLog effects_;
  std::int64_t effects_at_rollback_ = 0;  ///< How many the state that was last rolled back to includes.
  std::uint64_t corrections_moved_ = 0, server_updates_ = 0;
  std::optional<Moment> smooth_from_;  ///< During a replay, the time from which its result will be smoothed.

  Vector<Code> input_, state_;
  Tick started_, rolled_back_to_, base_, newest_;
  Tick running_;  ///< The command being stepped or, between steps, the last whose state is stored.
  bool is_running_ = false;
};

}  // namespace tb
