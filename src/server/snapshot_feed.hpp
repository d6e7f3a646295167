#pragma once

#include "channel/connection.hpp"
#include "server/field_meter.hpp"
#include "server/record_cache.hpp"
#include "sim/snapshot.hpp"
#include "view/stamp.hpp"

namespace tb {

/// The snapshots that go to one client: what it was sent, and what it has acknowledged.
class SnapshotFeed {
 public:
  /// What every client's copy of one snapshot is made from.
  struct Source {
    Time now;
    Tick tick;
    Epoch epoch;

    RecordCache& cache;
    Port& port;
    FieldMeter* meter;  ///< May be null.
  };

  /// `slots` must outlive it.
  SnapshotFeed(const Slots& slots, const Terms& terms, ClientId client);

  /// What does not fit in this snapshot's share of datagrams leads the next.
  void send(const Source& source, const Report& report, Codes own_frame, Connection& connection);
  void acknowledge(const Acks& acks);

  [[nodiscard]] const LayerLog& sent() const { return sent_; }

 private:
  void write_own(const Source& source, Codes frame, BitWriter& out);
  /// Returns the slot at which it stopped.
  [[nodiscard]] Slot write_records(const Source& source, SlotRange range, BitWriter& out) const;
  /// 0 for a baseline that is too old to use.
  [[nodiscard]] std::int64_t age_of(Tick baseline, Tick tick) const;

  const Slots* slots_;
  Terms terms_;
  std::int64_t oldest_baseline_ticks_;
  ClientId client_;
  LayerLog sent_;
  History own_frames_;
  std::vector<Tick> baselines_;  ///< By slot.
  Tick newest_partial_;          ///< The newest of those.
  Tick common_baseline_;         ///< From layers of every slot, which most are.
  Tick own_baseline_;
  Slot first_slot_ = 0;
};

}  // namespace tb
