#pragma once

#include "server/replication/encoders.hpp"
#include "server/replication/field_meter.hpp"
#include "server/replication/recipient.hpp"

namespace tb {

/// The snapshot that the server is sending.
struct SnapshotInfo {
  Time now;
  Tick tick;
  Epoch epoch{};
  std::int64_t number = 0;
  BaselineSchedule::Role role;
  bool is_ack_due = false;
};

/// Prioritises, encodes and sends a snapshot to one client after another. It changes only itself and the
/// recipient, so several can run at once, and what a client is sent does not depend on which of them serves
/// it.
class SnapshotSender {
 public:
  /// What it reads. These must outlive it.
  struct Context {
    const ServerConfig& config;
    const SessionParameters& params;
    const Slots& slots;
    const History& snapshots;
    const SnapshotLog& ticks;
    const RelevancyGrid& grid;
    const ModelVersions& models;
    const Curves& curves;
    const SnapshotInfo& snapshot;
  };

  explicit SnapshotSender(const Context& context);
  SnapshotSender(const SnapshotSender&) = delete;
  SnapshotSender& operator=(const SnapshotSender&) = delete;

  /// Call it when `snapshot` has changed.
  void begin();
  /// Sends nothing if the client's bandwidth allows no snapshot now. `trainer` and `meter` may be null, and
  /// are otherwise given the snapshot's records. Returns the bytes of payload.
  std::size_t send_to(const Recipient& to, SendQueue& send_queue, ModelVersions* trainer, FieldMeter* meter);

 private:
  /// Fills in the plan of `outgoing_`. Returns false if the client's bandwidth allows no snapshot now.
  [[nodiscard]] bool plan_snapshot(const Recipient& to);
  [[nodiscard]] std::int64_t bits_for_deltas(const Recipient& to) const;
  /// Returns null if the client needs a snapshot of its own.
  [[nodiscard]] const SharedSnapshotCache::SharedSnapshot* try_shared_snapshot(const Recipient& to);
  /// Fills `deltas_`, and returns the selected entities, with those that must wait marked as deferred.
  [[nodiscard]] Entries prioritise(const Recipient& to);
  void encode(const Recipient& to, Entries entries);
  void send(const Recipient& to, SendQueue& send_queue);
  /// Returns the sequence number of the packet's first datagram.
  [[nodiscard]] Sequence send_packet(const Recipient& to, const OutgoingSnapshot::Packet& encoded,
                                     SendQueue& send_queue) const;
  void report(const Recipient& to, Entries entries, std::span<const EncodedDelta> deltas,
              ModelVersions* trainer, FieldMeter* meter);

  Context context_;
  const SnapshotInfo& snapshot_;
  Coders coders_;
  DeltaCache delta_cache_;
  SharedSnapshotCache shared_snapshots_;

  // Scratch space for the current client.
  Vector<Entry> entries_;
  Vector<EncodedDelta> deltas_;
  OutgoingSnapshot outgoing_;
};

}  // namespace tb
