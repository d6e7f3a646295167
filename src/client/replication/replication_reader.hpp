#pragma once

#include "client/replication/received_models.hpp"
#include "net/channel/send_queue.hpp"
#include "net/channel/wire.hpp"
#include "protocol/command/view_stamp.hpp"
#include "protocol/snapshot/entity_deltas.hpp"
#include "protocol/snapshot/slot_remap.hpp"

#include "protocol/snapshot/baseline_schedule.hpp"
#include "protocol/snapshot/sleeper_changes.hpp"
#include "sim/view/coarse_positions.hpp"

namespace tb {

/// Decodes snapshot packets, and keeps the recent ones. Packets that arrive out of order are kept too, since
/// jitter can reorder half of them.
class ReplicationReader {
 public:
  /// The references must outlive it.
  ReplicationReader(Slots& slots, const SessionParameters& params, ReceivedModels& models);

  /// Decodes a packet into scratch space, for `commit` to keep. `near` and `messages_delivered` are used to
  /// restore the high bits of the packet's tick and message count.
  [[nodiscard]] ReceiveResult decode(Sequence sequence, Tick near, std::int64_t messages_delivered,
                                     BitReader& in);
  /// Keeps the packet that was last decoded.
  const SnapshotPacket& commit();
  /// Takes the changes of a `sleepers` message, which views show from `tick` on. Returns false if it is
  /// malformed.
  [[nodiscard]] bool receive_sleepers(Tick tick, BitReader& in);
  /// Frees what only views from before `oldest_shown` could need. Baselines stay while the server may use
  /// them.
  void release_before(Tick oldest_shown, Tick newest);

  /// The command ack of the packet that was last decoded. It is valid only if that packet had one.
  [[nodiscard]] const CommandAck& decoded_ack() const { return ack_; }

  [[nodiscard]] const History& snapshots() const { return snapshots_; }
  [[nodiscard]] const CoarsePositions& coarse_positions() const { return coarse_positions_; }
  [[nodiscard]] const SnapshotLog& packets() const { return packets_; }
  [[nodiscard]] Codes predicted_state(Tick tick) const { return own_.find(tick); }
  [[nodiscard]] Codes server_fields(Tick tick) const { return server_fields_.find(tick); }

 private:
  void release(Tick tick);
  [[nodiscard]] bool is_released(Tick tick) const;

  Slots& slots_;
  SessionParameters params_;
  BaselineSchedule schedule_;
  ReceivedModels& models_;
  SlotRemap remap_;
  History snapshots_;
  CurveLog curve_log_;
  CurveCoder curve_coder_;
  CoarsePositions coarse_positions_;
  History own_, server_fields_;
  Sleepers sleepers_;
  SleeperChangeCoder sleeper_coder_;
  /// Ticks before the first are released unless they are baselines, and those before the second in any case.
  Tick released_until_, baselines_released_until_;
  Tick oldest_usable_;  ///< The server has said that it uses no baseline from before this tick any more.
  SnapshotLog packets_;

  SnapshotPacket packet_;
  CommandAck ack_;
  Tick decoded_oldest_usable_;
  Vector<Entry> entries_;
  Vector<EntityCurve> curves_;
  Vector<Code> snapshot_state_, predicted_state_, decoded_server_fields_;
};

}  // namespace tb
