#pragma once

#include "base/logging.hpp"
#include "client/session/client_world.hpp"
#include "client/session/level_loader.hpp"
#include "client/session/spawn_lists.hpp"
#include "client/session/trace_reporter.hpp"
#include "net/channel/client_handshake.hpp"
#include "net/channel/path_check.hpp"
#include "sim/step/callback_loop.hpp"
#include "sim/step/clamped_values.hpp"

namespace tb {

/// The parts of a client. receive.cpp handles datagrams, frame_loop.cpp runs a frame, and client.cpp has the
/// calls that a game makes.
class Client::Impl final : MessageSink {
 public:
  Impl(GameOnBothEnds& game, const ClientConfig& config, TypeRegistry registry, Time now);

  [[nodiscard]] ReceiveResult receive(Time now, const Address& from, Bytes datagram);
  void begin_update(Time now);
  [[nodiscard]] Memory memory() const { return registry_.memory; }

 private:
  friend Client;
  friend Tampering;
  friend Tracer;

  [[nodiscard]] ReceiveResult receive_handshake(Bytes datagram);
  [[nodiscard]] ReceiveResult receive_packet(Bytes datagram);
  [[nodiscard]] ReceiveResult receive_bulk(Bytes datagram);
  [[nodiscard]] ReceiveResult receive_probe(Bytes datagram);
  void on_message(Bytes message) override;
  [[nodiscard]] bool take_message(BitReader& in);
  [[nodiscard]] bool take_message_for_level(MessageKind kind, BitReader& in);
  [[nodiscard]] bool take_welcome(BitReader& in);
  [[nodiscard]] bool take_policy(BitReader& in);

  /// The client's main loop, which lists the phases of a frame.
  [[nodiscard]] CallbackLoop<Impl> run();
  void begin_frame();
  void keep_connected();
  /// The level for the game to load, once all of it has arrived.
  [[nodiscard]] std::optional<Bytes> downloaded_level();
  /// Asks the game how its loading goes, and makes the world once it has finished.
  void follow_loading();
  void refuse_level(const Error& error);
  void drop_world();
  void build_view();
  void send_packets();
  void send_status();
  /// Pass `tell_server` when the server does not know yet.
  void disconnect(const Disconnect& why, bool tell_server);
  [[nodiscard]] Interpolator& interpolator() { return world_ ? world_->interpolator() : empty_interpolator_; }

  GameOnBothEnds& game_;
  ClientConfig config_;
  TypeRegistry registry_;
  State state_ = State::connecting;
  std::optional<Disconnect> disconnect_;
  Time now_, began_;
  std::optional<Time> leave_by_;
  std::uint64_t frame_ = 0;

  SendQueue send_queue_;
  ClientHandshake handshake_;
  std::optional<Connection> connection_;
  std::optional<Welcome> welcome_;
  Logon logon_;
  Policy policy_;
  Tunings tunings_;
  GameClock game_clock_{registry_.memory};
  Switches switches_;
  Time echoed_at_ = Time::min();
  /// The status that was last sent to the server, and when.
  bool sent_rewind_ = true;
  std::uint64_t sent_corrections_ = 0;
  Time status_sent_at_;
  LevelLoader loader_{config_};
  bool has_just_loaded_ = false;  ///< The last frame called `Game::load`, which may have blocked for minutes.
  std::optional<Slots> slots_;
  std::optional<ReceivedModels> models_;
  Owned<ClientWorld> world_;
  /// A newer level has been offered, or the connection is over. The world is only dropped in the next
  /// `update`, because the game may still hold its view.
  bool world_is_stale_ = false;

  ClampedValues clamped_values_{config_.hooks};
  InputLatch input_;
  Tampering tampering_;
  TraceReporter reporter_{policy_, connection_};
  Tracer* tracer_ = &reporter_;  ///< A lab puts its own here.
  PredictedEvents events_;
  ItemCodec message_codec_;
  Lists<ClientId> messages_, arriving_messages_;
  int arriving_count_ = 0;
  Vector<BulkTransfer> bulk_transfers_{registry_.memory};
  std::optional<SpawnLists> spawn_lists_;
  Vector<Correction> corrections_{registry_.memory};
  ClientStats earlier_levels_;

  // The view that the client shows while it has no world.
  Slots empty_slots_;
  History empty_history_{1, 0, registry_.memory};
  Interpolator empty_interpolator_;

  Result<> load_result_;  ///< What the game answered to the last `load` callback.
  CallbackLoop<Impl> loop_ = run();
};

}  // namespace tb
