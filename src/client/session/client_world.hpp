#pragma once

#include "client/input/clocks.hpp"
#include "client/input/command_sender.hpp"
#include "client/input/view_stamper.hpp"
#include "client/prediction/predictor.hpp"
#include "protocol/snapshot/fragments.hpp"

namespace tb {

/// What a client keeps for one level. It turns snapshots and input into views and commands.
class ClientWorld {
 public:
  /// The parts of the client that outlast a level.
  struct Context {
    const GameOnBothEnds& game;
    const TypeRegistry& registry;
    const ClientConfig& config;
    const Policy& policy;
    const Tunings& tunings;
    const GameClock& game_clock;
    const Switches& switches;
    ReceivedModels& models;
    InputLatch& input;
    PredictedEvents& events;
    Connection& connection;
    SendQueue& send_queue;
    const Tampering& tampering;
    Tracer& tracer;
  };

  ClientWorld(const Context& context, Slots& slots, const Welcome& welcome, const LevelOffer& level,
              Time offered_at, Time now);

  /// These take the rest of a payload. A bad snapshot changes nothing.
  [[nodiscard]] ReceiveResult receive_snapshot(Time now, Sequence sequence, BitReader& in);
  [[nodiscard]] ReceiveResult receive_fragment(Time now, Sequence sequence, BitReader& in);
  /// These take the rest of a message, and return false if it is malformed.
  [[nodiscard]] bool receive_effect(Time now, BitReader& in);
  [[nodiscard]] bool receive_sleepers(Time now, BitReader& in);

  /// Whether a snapshot with the client's own state has arrived. Until then there is nothing to predict from.
  [[nodiscard]] bool has_snapshot() const {
    return has_begun() ||
           (ack_tick_.number >= 0 && context_.game_clock.real_time(params_.rate.time_of(ack_tick_)));
  }

  // Once `has_snapshot` is true, each frame calls this and the next five functions, in order.

  void advance_clocks(Time now);
  /// Returns false if no command was due.
  [[nodiscard]] bool make_commands(Vector<Correction>& corrections);
  /// Compares the newest state from the server with what was predicted, and rolls back if they differ.
  void reconcile(Vector<Correction>& corrections);
  /// Returns the next command for the game to step, whether replayed or new. Call it until it is empty.
  [[nodiscard]] GameCallback next_step() { return predictor_.next_step(); }
  void build_view(std::uint64_t frame);
  void send_commands(Time now);

  [[nodiscard]] bool has_begun() const { return clocks_.has_value(); }
  [[nodiscard]] bool all_commands_ran() const {
    return commands_sent_ == 0 || ack_.last_run >= predictor_.newest();
  }
  /// Whether the server has stepped neutral commands past the last that this client made.
  [[nodiscard]] bool is_overtaken() const { return ack_.last_run > predictor_.newest(); }
  [[nodiscard]] Epoch epoch() const { return epoch_; }
  [[nodiscard]] Interpolator& interpolator() { return interpolator_; }
  [[nodiscard]] View received_view();
  [[nodiscard]] View predicted_view();
  [[nodiscard]] std::uint64_t corrections() const { return corrections_; }
  [[nodiscard]] Tick newest_command() const { return predictor_.newest(); }
  [[nodiscard]] std::uint64_t frame_of(Tick command) const;
  [[nodiscard]] Moment server_time() const { return clocks_ ? clocks_->present_time() : Moment{}; }
  [[nodiscard]] double time_scale() const { return clocks_ ? clocks_->time_scale() : 1; }
  /// An estimate of the server's tick, close enough to restore the high bits of a tick from the wire.
  [[nodiscard]] Tick rough_tick(Time now) const;
  [[nodiscard]] std::optional<Duration> update_age(Slot slot) const;
  void add_counts_to(ClientStats& stats) const;
  void add_timing_to(ClientStats& stats) const;

 private:
  /// Once `messages` reliable messages have been delivered, so has every event up to the tick `command`.
  struct Watermark {
    std::int64_t messages;
    Tick command;
  };

  void commit(Time now);
  void begin(Time now, Tick tick);
  /// Frees the snapshots that neither a frame nor a replay can draw from any more.
  void release_old_snapshots();
  void draw(std::uint64_t frame);
  /// Delivers the events that are due, and cancels predicted events that can no longer be confirmed.
  void settle_events();
  [[nodiscard]] View pose_newest(Moment time, Owned<Interpolator>& interpolator);

  Context context_;
  SessionParameters params_;
  ClientId self_;
  Epoch epoch_;
  ReplicationReader reader_;
  FragmentAssembler fragments_;
  Entities stepped_;
  Predictor predictor_;
  ItemCodec effect_codec_;
  CommandSender command_sender_;
  Vector<Code> own_pose_;  ///< As the current frame draws it.
  Interpolator interpolator_;
  Owned<Interpolator> received_, predicted_;  ///< These are allocated on first use.
  ViewStamper stamper_;
  std::optional<Clocks> clocks_;

  Tick newest_tick_;
  Time newest_tick_at_;
  CommandAck ack_;  ///< The newest command ack to arrive.
  Tick ack_tick_{-1};
  bool ack_is_new_ = false;
  PacketId ack_packet_ = 0;    ///< The packet that carried `ack_`.
  PacketId state_packet_ = 0;  ///< The packet that the prediction was last compared with.
  std::optional<Watermark> watermark_;

  Tick first_command_;
  std::uint64_t commands_sent_ = 0, corrections_ = 0;
};

}  // namespace tb
