#pragma once

#include "protocol/control/game_clock.hpp"
#include "server/session/bulk_transfers.hpp"
#include "server/session/held_seats.hpp"
#include "server/session/player_names.hpp"
#include "server/session/roster.hpp"
#include "server/world/server_world.hpp"
#include "sim/step/item_lists.hpp"

namespace tb {

/// The server's connections: who is let in, which seat each has, and what their datagrams say. receive.cpp
/// handles datagrams, admission.cpp handles joining and leaving, and sessions.cpp tells clients of changes.
class Sessions final : MessageSink {
 public:
  /// The parts of the server that it uses. They must outlive it.
  struct Context {
    const ServerConfig& config;
    const SessionParameters& params;
    const TypeRegistry& registry;
    ServerWorld& world;
    const Tunings& tunings;
    const ReplayObservers& observers;
    ServerStats& stats;
  };

  /// Tick 0 is at `now`.
  Sessions(const Context& context, Time now);

  /// Sets the time at which the other calls act. `receive` sets it too.
  void set_time(Time now) { now_ = now; }
  /// `tick` is the last that the server has run.
  void receive(Time now, Tick tick, const Address& from, Bytes datagram);

  // Joining and leaving, in the order that a tick calls them. Seats change hands only at the end of a tick,
  // once the game has read the last messages of those who leave.

  /// Returns the peers to pass to `join_if_ready`. On most ticks the list is empty.
  [[nodiscard]] std::span<Peer* const> peers_to_check(Tick tick);
  /// Ends a connection that has timed out. Returns true if the peer has loaded the level, and now plays.
  [[nodiscard]] bool join_if_ready(Peer& peer, Tick tick);
  /// Accepts or refuses the clients that have finished their handshakes.
  void admit_arrivals();
  /// Returns the next peer that the game must be told has left, or null. The following call removes it.
  [[nodiscard]] const Peer* next_leaver();
  /// Gives vacant seats to the clients that were accepted.
  void seat_pending(Tick tick);

  /// A shut-down calls this, then `next_leaver` until it returns null, then `close_all`.
  void end_all();
  void close_all();

  /// Takes every client out of its level, and offers it `level`.
  void offer_level(Tick tick, Bytes level, const LevelOptions& options);
  void send_tuning(const Tunings::Entry& tuning);
  /// Tells every client if the config, or whether a demo is being written, has changed the policy.
  void update_policy();
  void set_team(ClientId client, Team team);
  void hold_seat(ClientId client, Duration grace);
  /// Makes game time pass at another speed, once the slowest player can have heard of it.
  void change_time_scale(int per_mille);
  /// Passes every client to a new observer's `on_client`.
  void list_clients(ReplayObserver& observer) const;
  /// Ends the connections that have timed out.
  void check_timeouts();

  /// Sends a peer whatever no snapshot has carried.
  void flush(Peer& peer) { flush(peer, send_queue_); }
  void flush(Peer& peer, SendQueue& queue) const { peer.flush(now_, queue, bulk_.rate_per_client()); }

  [[nodiscard]] Time now() const { return now_; }
  /// The tick that the clock has reached, whether or not it has run.
  [[nodiscard]] Tick due_tick() const {
    return context_.params.rate.moment_at(clock_.game_time(uptime())).tick();
  }
  /// When a tick is due. Nothing if the game is paused before then.
  [[nodiscard]] std::optional<Time> time_of(Tick tick) const {
    const std::optional<Duration> real = clock_.real_time(context_.params.rate.time_of(tick));
    return real ? std::optional(started_ + *real) : std::nullopt;
  }
  [[nodiscard]] Duration uptime() const { return now_ - started_; }
  [[nodiscard]] const GameClock& clock() const { return clock_; }
  [[nodiscard]] const Policy& policy() const { return policy_; }
  [[nodiscard]] const Roster& roster() const { return roster_; }
  [[nodiscard]] const Level& level() const { return level_; }
  /// Each client's team, indexed by seat.
  [[nodiscard]] std::span<const Team> teams() const { return teams_; }
  [[nodiscard]] Team team_of(ClientId client) const {
    return client.seat < teams_.size() ? teams_[client.seat] : Team::none;
  }
  [[nodiscard]] const PublicKey& public_key() const { return handshake_.public_key(); }
  [[nodiscard]] SendQueue& send_queue() { return send_queue_; }
  [[nodiscard]] ItemCodec& message_codec() { return message_codec_; }
  [[nodiscard]] BulkTransfers& bulk() { return bulk_; }
  /// The game's messages that have arrived since the last tick.
  [[nodiscard]] Lists<ClientId>& messages() { return messages_; }

 private:
  [[nodiscard]] bool is_pending(ConnectionId id) const;
  [[nodiscard]] ReceiveResult route(Tick tick, const Address& from, Bytes datagram);
  [[nodiscard]] ReceiveResult receive_handshake(const Address& from, Bytes datagram);
  [[nodiscard]] ReceiveResult receive_packet(Tick tick, Peer& peer, const Address& from, Bytes datagram);
  void queue_commands(Tick tick, Player& player, CommandLog::Run run);
  void on_message(Bytes message) override;
  [[nodiscard]] bool take_message(Peer& peer, BitReader& in);
  [[nodiscard]] bool take_report(Peer& peer, MessageKind kind, const BitReader& in) const;

  void admit(ServerHandshake::Arrival arrival);
  void refuse(const PendingConnection& pending, const Disconnect& why);
  [[nodiscard]] ClientId seat_for(const PendingConnection& pending) const;
  /// Makes room by disconnecting the newest bot, or else for a registered player the newest guest. Returns
  /// false if nobody has to give way.
  [[nodiscard]] bool displace_one_for(const ClientInfo& newcomer);
  void welcome(ClientId seat, const PendingConnection& pending, Tick tick);
  void remove(Peer& peer);

  void send_tuning(const Tunings::Entry& tuning, Peer& peer) const;
  void notify_observers(const Peer& peer) const;
  void notify(ReplayObserver& observer, const Peer& peer) const;

  Context context_;
  Memory memory_;
  std::uint64_t fingerprint_;
  Time started_, now_;
  GameClock clock_{memory_};
  HeldSeats held_seats_{context_.world.entities()};
  Level level_;
  Policy policy_{context_.config.max_rewind, context_.config.allow_switches};

  SendQueue send_queue_;
  ServerHandshake handshake_;
  Vector<ServerHandshake::Arrival> arrivals_{memory_};
  Vector<PendingConnection> pending_{memory_};  ///< These wait for a zombie's seat, strongest claim first.
  Roster roster_;
  PlayerNames names_{roster_, memory_};
  BulkTransfers bulk_{roster_, memory_};
  Vector<Team> teams_;
  bool anyone_is_ready_ = false;  ///< Some peer has loaded the level since the last tick.
  Peer* leaver_ = nullptr;        ///< What `next_leaver` last returned.

  // The datagram that is being received.
  CommandLog incoming_;  ///< Its commands wait here until the whole datagram has proved valid.
  Peer* sender_ = nullptr;
  Address senders_address_;
  Time arrived_at_;

  ItemCodec message_codec_;
  Lists<ClientId> messages_;
};

}  // namespace tb
