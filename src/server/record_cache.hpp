#pragma once

#include "server/editions.hpp"
#include "sim/records.hpp"

namespace tb {

/// Codes an entity once for each baseline in use, for every client that shares that baseline to copy.
class RecordCache {
 public:
  /// The entities under one baseline and edition. Each is coded when a client first needs it.
  class Row {
   private:
    friend RecordCache;
    struct Cell {
      std::uint32_t snapshot;  ///< That the piece is of.
      std::uint32_t offset;
      std::uint16_t bits;
      bool as_forecast;
    };

    explicit Row(const Slots& slots) : cells_(2 * slots.count(), slots.memory()) {}

    Edition edition_ = 0;
    PastFrames past_{{}, {}, {}};
    Zeroed<Cell> cells_;  ///< For other clients, and then for teammates.
  };

  /// The references must outlive it.
  RecordCache(const Slots& slots, const History& seen, Editions& editions);

  /// Forgets the last snapshot.
  void begin(Tick tick);
  /// `seen` must hold the baseline. The row lasts until the next call.
  [[nodiscard]] Row& row(Edition edition, Baseline baseline);
  void fetch(Row& row, Entry entry, Piece& piece) {
    Row::Cell& cell = row.cells_[entry.slot() + (entry.for_team() ? slots_->count() : 0)];
    if (cell.snapshot != snapshot_) encode(row, entry, cell);
    piece.baseline = row.past_.baseline;
    piece.offset = cell.offset;
    piece.bits = cell.bits;
    piece.as_forecast = cell.as_forecast;
  }
  /// What the pieces lie in, as far as they have been asked for.
  [[nodiscard]] Bytes bytes() const { return bytes_; }

 private:
  void encode(const Row& row, Entry entry, Row::Cell& cell);

  const Slots* slots_;
  const History* seen_;
  Editions* editions_;
  Tick tick_;
  Codes frame_;
  std::uint32_t snapshot_ = 0;
  Vector<Row> rows_;
  std::size_t rows_used_ = 0;
  Vector<std::uint8_t> bytes_;
  std::size_t bytes_used_ = 0;
};

}  // namespace tb
