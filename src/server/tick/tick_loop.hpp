#pragma once

#include "server/session/sessions.hpp"
#include "server/tick/simulation.hpp"
#include "server/tick/snapshot_phase.hpp"
#include "sim/step/callback_loop.hpp"

namespace tb {

/// Runs the server's ticks as they fall due. `run` lists the phases of a tick.
class TickLoop {
 public:
  /// The parts of the server that it drives. They must outlive it.
  struct Context {
    const ServerConfig& config;
    SessionParameters& params;
    Sessions& sessions;
    Simulation& simulation;
    ReplicationWriter& replication;
    const ReplayObservers& observers;
    ServerStats& stats;
  };

  explicit TickLoop(const Context& context);
  TickLoop(const TickLoop&) = delete;
  TickLoop& operator=(const TickLoop&) = delete;

  void begin_update(Time now);
  /// Runs up to the next point where the game has something to do. Call it until the result is empty.
  [[nodiscard]] GameCallback next_callback(Server& server);

  /// When `begin_update` next has work.
  [[nodiscard]] Time next_work_at() const;

  [[nodiscard]] int per_mille() const { return per_mille_; }
  [[nodiscard]] Memory memory() const { return config_.hooks.memory; }

 private:
  [[nodiscard]] CallbackLoop<TickLoop> run();

  /// Returns the first tick to run. After a long stall it skips ticks, and counts and logs them.
  [[nodiscard]] Tick first_tick_up_to(Tick due);
  void begin_tick(Tick tick);
  void lengthen_history();
  /// Whether the game is slowed or paused, and the connections have had no attention for a tick of real time.
  [[nodiscard]] bool is_idle_work_due() const;
  /// Does what would be done in a tick for the sake of connections, while the game is paused.
  void begin_paused_work();
  [[nodiscard]] Peer& prepare_commands(std::size_t peer_index);
  /// Returns false if the peer has no command to run. `already_run` counts its commands in this tick.
  [[nodiscard]] bool take_command(Peer& peer, int already_run);
  void record_history();
  void send_snapshots();
  /// In a pause there are no snapshots for events to go with.
  void send_events_alone();
  void flush_connections(bool has_sent_snapshots);

  const ServerConfig& config_;
  SessionParameters& params_;
  Sessions& sessions_;
  const Roster& roster_;
  Simulation& simulation_;
  ReplicationWriter& replication_;
  const ReplayObservers& observers_;
  ServerStats& stats_;
  SnapshotPhase snapshot_phase_;
  Vector<Player*> players_;  ///< Scratch space.
  Time worked_at_;           ///< When the loop last ran a tick, or did what it does between ticks.
  int per_mille_ = GameClock::full_speed;  ///< How fast game time was passing at the last tick.

  Server* server_ = nullptr;  ///< A Server can be moved between updates, so each call sets this again.
  CallbackLoop<TickLoop> loop_;
};

}  // namespace tb
