#pragma once

#include "server/input/command_queue.hpp"
#include "server/input/lag_compensation_limits.hpp"
#include "server/replication/encoders.hpp"
#include "server/replication/event_queue.hpp"
#include "server/replication/priority_accumulator.hpp"
#include "server/replication/relevancy_set.hpp"
#include "server/replication/sleeper_sender.hpp"
#include "sim/step/replay_observer.hpp"

namespace tb {

/// What replication remembers about one client, for the length of one level.
struct ClientReplication {
  ClientReplication(const Entities& entities, const SessionParameters& params)
      : relevancy(entities, params.max_clients),
        baselines(entities.slots(), params),
        priorities(entities.slots().count(), entities.slots().memory()),
        sleepers(entities.slots()) {}
  ClientReplication(const ClientReplication&) = delete;
  ClientReplication& operator=(const ClientReplication&) = delete;

  RelevancySet relevancy;
  ClientBaselines baselines;
  PriorityAccumulator priorities;
  SleeperSender sleepers;
  /// The share of a snapshot's packets that deltas may count on. It falls whenever they prove not to fit.
  double usable_share = 0.9;
  TokenBucket budget;  ///< It holds snapshots to `ServerConfig::bytes_per_second`.
  std::uint64_t events_skipped = 0;
  Tick acks_until;  ///< Up to this tick, every snapshot carries a command ack.
};

/// Sends each client its snapshots and events. `replicate_to` is the pipeline: select, prioritise, encode,
/// send.
class ReplicationWriter {
 public:
  /// The parts of the server that it reads from and writes to. They must outlive it.
  struct Context {
    GameRelevancy& game;
    const ServerConfig& config;
    const SessionParameters& params;
    const TypeRegistry& registry;
    const Entities& entities;
    const History& snapshots;
    const SnapshotLog& ticks;  ///< Lists the live entities of each recent tick.
    const Sleepers& sleepers;
    EventQueue& events;
    std::span<const Team> teams;  ///< By seat.
    const ReplayObservers& observers;
    SendQueue& send_queue;
  };

  /// One playing client, for the length of one call.
  struct Recipient {
    ClientId client;
    Connection& connection;
    ClientReplication& replication;
    ModelVersion model_version;
    bool is_disconnecting;  ///< If true, the client gets its last events and no snapshot.

    Codes predicted_state, server_fields;
    std::size_t predicted_size_in_use;
    Duration view_age;    ///< How old its last view was when the command ran.
    Duration view_ahead;  ///< How much later than the rest that view showed dead-reckoned entities.

    // The command ack is made from these.
    CommandQueue& commands;
    const CommandCounts& counts;
    LagCompensationLimits& limits;
    std::int64_t effects_run;
  };

  explicit ReplicationWriter(const Context& context);

  /// Call this, then `replicate_to` for each playing client, then `end_snapshot`. `live` lists the entities
  /// of `tick`, and must last until the next snapshot begins.
  void begin_snapshot(Time now, Tick tick, Epoch epoch, Entries live);
  /// `server` is only passed on to the game.
  void replicate_to(Server& server, const Recipient& to);
  void end_snapshot();

  /// Queues the waiting events that a client may know of.
  void send_events(Time now, Epoch epoch, ClientId client, ClientReplication& replication,
                   Connection& connection);

  /// Starts to load what `replicate_to` will need for this client.
  void prefetch(const ClientReplication& replication) const;

  [[nodiscard]] ModelVersions& models() { return models_; }
  /// Whether the client's newest snapshot had the slot's entity, or the client has been sent it as a sleeper.
  [[nodiscard]] bool is_sent(Slot slot, const ClientReplication& replication) const;
  /// Whether a client may be told the present state of a live shared entity, through a proxy.
  [[nodiscard]] bool may_predict(Slot slot, const ClientReplication& replication) const;
  [[nodiscard]] std::vector<FieldCost> field_costs() const;

 private:
  void select(Server& server, const Recipient& to);
  void send_sleepers(Server& server, const Recipient& to);
  [[nodiscard]] RelevancySet::World world_of(Server& server);
  [[nodiscard]] Viewer viewer_for(const Recipient& to) const;
  /// Fills in the plan of `outgoing_`. Returns false if the client's bandwidth allows no snapshot now.
  [[nodiscard]] bool plan_snapshot(const Recipient& to);
  [[nodiscard]] static CommandAck command_ack_for(const Recipient& to);
  /// How many bytes the budget and the link allow now. It is negative if earlier snapshots overspent.
  [[nodiscard]] double credit_of(const Recipient& to) const;
  [[nodiscard]] std::int64_t bits_for_deltas(const Recipient& to) const;
  [[nodiscard]] bool try_shared_snapshot(const Recipient& to);
  /// Fills `deltas_`, and returns the selected entities, with those that must wait marked as deferred.
  [[nodiscard]] Entries prioritise(const Recipient& to);
  void encode(const Recipient& to, Entries entries);
  void send(const Recipient& to);
  /// Returns the id of the packet.
  [[nodiscard]] Sequence send_packet(const Recipient& to, const OutgoingSnapshot::Packet& encoded);

  [[nodiscard]] FieldMeter* meter() { return meter_ ? &*meter_ : nullptr; }

  Context context_;
  const Slots& slots_;
  Duration snapshot_interval_;
  int review_period_;  ///< In snapshots: how often a client's relevancy set is rebuilt.

  // These are shared by all clients.
  RelevancyGrid grid_;
  ModelVersions models_;
  DeltaCache delta_cache_;
  SharedSnapshotCache shared_snapshots_;
  std::optional<FieldMeter> meter_;

  // The snapshot that is being sent.
  Time now_;
  Tick tick_;
  Epoch epoch_{};
  std::int64_t snapshot_number_ = 0;
  BaselineSchedule::Role role_;
  bool is_ack_due_ = false;

  // Scratch space for the current client.
  RelevancySet::Choice draft_choice_;
  Vector<Entry> entries_;
  Vector<EncodedDelta> deltas_;
  OutgoingSnapshot outgoing_;
};

}  // namespace tb
