#pragma once

#include "server/baselines.hpp"
#include "server/budget.hpp"
#include "server/field_meter.hpp"
#include "server/interest.hpp"
#include "server/record_cache.hpp"
#include "server/triage.hpp"
#include "sim/tap.hpp"

namespace tb {

/// The snapshots that go to one client: what it was sent, and what it has acknowledged.
class SnapshotFeed {
 public:
  /// What every client's copy of one snapshot is made from.
  struct Source {
    Time now;
    Tick tick;
    Anchors::Role role;
    Epoch epoch;
    Editions& editions;
    RecordCache& cache;
    Port& port;
    FieldMeter* meter;  ///< May be null, as may the tap.
    Tap* tap;
    // Room to work in.
    Vector<Entry>& entries;
    Vector<Piece>& pieces;
  };

  /// What is this client's own.
  struct Order {
    const std::optional<Report>& report;  ///< The own frame goes with it.
    Codes own_frame;
    const Interest& interest;
    Edition edition;
    Budget& budget;
    Connection& connection;
  };

  /// `slots` must outlive it.
  SnapshotFeed(const Slots& slots, const Terms& terms, ClientId client);

  void send(const Source& source, const Order& order);
  void acknowledge(const Acks& acks);
  void prefetch_for_sending(bool reports) const;
  [[nodiscard]] const LayerLog& sent() const { return sent_; }

 private:
  [[nodiscard]] std::size_t own_record() const { return slots_->count(); }
  [[nodiscard]] std::size_t steady_record() const { return slots_->count() + 1; }
  /// The layer whose list a new one is written against; null if none is recent enough.
  [[nodiscard]] const Layer* reference_for(LayerId id, Tick tick) const;
  /// Before a layer that is not whole, or has another list.
  void end_steady_list(LayerId next);

  /// Returns the bits that they take.
  std::int64_t gather_pieces(const Source& source, Edition edition);
  void write_own(const Source& source, const Order& order, BitWriter& out) const;
  /// Writes as many entries as fit from `first` on, and returns the range of slots that they cover.
  [[nodiscard]] SlotRange write_entities(const Source& source, Slot start, Baseline usual, Entries reference,
                                         BitWriter& out) const;
  [[nodiscard]] std::span<Code> kept_frame(Tick tick);
  void keep_own_frame(const Source& source, Codes frame);
  void acknowledge(const Layer& layer);

  const Slots* slots_;
  ClientId client_;
  Anchors anchors_;
  int most_layers_;  ///< To a snapshot.
  std::int64_t oldest_baseline_ticks_;
  LayerLog sent_;
  /// By slot; then the own frame; then the steady list as a whole.
  Baselines baselines_;
  /// From this layer on, all have been whole and have had one list. Once that list has a baseline of its own,
  /// its slots' are not kept up.
  LayerId steady_since_ = 0;
  bool steady_has_baseline_ = false;
  /// The own frames of anchors and lead-ins. The place of one that can no longer be needed is used again.
  Vector<Tick> kept_ticks_;
  Vector<Code> kept_frames_;
  PastFrames own_past_{{}, {}, {}};  ///< Of the newest snapshot.
  LayerId reference_ = -1;           ///< The newest first layer to be acknowledged.
  Triage triage_;
  /// Of its datagrams' room, what entities may count on. It falls when they prove not to fit.
  double usable_share_ = 0.9;
};

}  // namespace tb
