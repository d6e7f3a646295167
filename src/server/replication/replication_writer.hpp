#pragma once

#include "server/replication/event_queue.hpp"
#include "server/replication/snapshot_sender.hpp"
#include "sim/step/replay_observer.hpp"

namespace tb {

/// Sends each client its snapshots, events and sleepers.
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
    Curves& curves;
  };

  explicit ReplicationWriter(const Context& context);

  /// Call this, then `select`, `send` and `finish` for each playing client, and then `end_snapshot`. `live`
  /// lists the entities of `tick`, and must last until the next snapshot begins. The compression model learns
  /// from what `sampled` is sent.
  void begin_snapshot(Time now, Tick tick, Epoch epoch, Entries live, ClientId sampled);
  /// Chooses the relevant entities. `server` is only passed on to the game.
  void select(std::size_t task, Server& server, const Recipient& to);
  /// Sends the events and the snapshot.
  void send(std::size_t task, const Recipient& to, SendQueue& send_queue);
  /// Tells the observers of the packets, and sends sleepers with the bandwidth that is left.
  void finish(Server& server, const Recipient& to);
  void end_snapshot();

  // Calls of `send` with different tasks and recipients can run at once. These say if the other two can.
  [[nodiscard]] std::size_t task_count() const { return tasks_.size(); }
  [[nodiscard]] bool selects_in_parallel() const { return selects_in_parallel_; }
  [[nodiscard]] bool finishes_in_parallel() const {
    return context_.observers.empty() && context_.sleepers.newest() == 0;
  }

  /// Queues the waiting events that a client may know of.
  void send_events(Time now, Epoch epoch, ClientId client, ClientReplication& replication,
                   Connection& connection, std::size_t task = 0);

  /// Starts to load what `send` will need for this client.
  void prefetch(const ClientReplication& replication) const;

  [[nodiscard]] ModelVersions& models() { return models_; }
  /// Whether the client's newest snapshot had the slot's entity, or the client has been sent it as a sleeper.
  [[nodiscard]] bool is_sent(Slot slot, const ClientReplication& replication) const;
  /// Whether a client may be told the present state of a live shared entity, through a proxy.
  [[nodiscard]] bool may_predict(Slot slot, const ClientReplication& replication) const;
  [[nodiscard]] std::vector<FieldCost> field_costs() const;
  /// The sum of the tasks' meters. They start with the first call, or at once with `measure_fields`.
  [[nodiscard]] std::vector<std::uint64_t> count_traffic();
  /// Null until they have started.
  [[nodiscard]] FieldMeter* meter(std::size_t task = 0) {
    return tasks_[task]->meter ? &*tasks_[task]->meter : nullptr;
  }

 private:
  struct Task {
    explicit Task(const SnapshotSender::Context& context) : relevancy(context.slots), sender(context) {}

    RelevancySet::Scratch relevancy;
    SnapshotSender sender;
    std::optional<FieldMeter> meter;
  };

  void send_sleepers(Server& server, const Recipient& to);
  [[nodiscard]] RelevancySet::World world_of(std::size_t task, Server& server);
  [[nodiscard]] Viewer viewer_for(std::size_t task, const Recipient& to) const;

  Context context_;
  const Slots& slots_;
  Duration snapshot_interval_;
  int review_period_;  ///< In snapshots: how often a client's relevancy set is rebuilt.

  RelevancyGrid grid_;
  ModelVersions models_;

  SnapshotInfo snapshot_;
  ClientId sampled_;
  bool selects_in_parallel_ = false;
  Vector<Owned<Task>> tasks_;
};

}  // namespace tb
