#pragma once

#include "protocol/snapshot/entity_deltas.hpp"
#include "server/replication/curves.hpp"
#include "server/replication/model_versions.hpp"

namespace tb {

/// Encodes each entity's delta once per baseline in use, so that clients with the same baseline can copy it.
class DeltaCache {
 public:
  /// The references must outlive it.
  DeltaCache(const Slots& slots, const History& snapshots, const Curves& curves, const ModelVersions& models,
             Coders& coders);

  /// Starts the snapshot of `tick`, and discards the deltas of the snapshot before.
  void begin(Tick tick);
  /// Fills `deltas` with each entry's delta, and returns their total size in bits. An entry's baseline is
  /// `baseline_of(key_of_entry(entry))`, which `snapshots` must hold. Runs of equal keys share one look-up.
  template <class KeyOf, class BaselineOf>
  std::int64_t gather(Entries entries, ModelVersion version, std::span<EncodedDelta> deltas,
                      KeyOf key_of_entry, BaselineOf baseline_of);
  /// Adds the bits of an entry's delta to `costs`, by scalar, if that is given. Returns what its record was
  /// predicted from, which lasts until the next call.
  BaselineRecords encode_again(Entry entry, const CompressionModel& model, Baseline baseline,
                               std::span<std::uint64_t> costs);
  /// The buffer that holds the deltas encoded so far that are too long to fit in an EncodedDelta.
  [[nodiscard]] Bytes bytes() const { return bytes_; }

 private:
  /// The deltas for one baseline and model version. Each is encoded when a client first needs it.
  struct Row {
    explicit Row(const Slots& slots) : deltas(slots.memory()) { deltas.reserve(2 * slots.usual_count()); }

    ModelVersion version = 0;
    BaselineStates past{{}, {}, {}};
    CurveCoder::Run curves;
    Vector<EncodedDelta> deltas;  ///< Indexed by snapshot rank. The second half is for teammates.
  };

  /// Finds or starts the row for a version and baseline. The reference lasts until the next call.
  [[nodiscard]] Row& row(ModelVersion version, Baseline baseline);
  /// Encodes the first of `entries` into `delta`, and prefetches a later entry's baseline records.
  void encode(const Row& row, Entries entries, EncodedDelta& delta);

  const Slots* slots_;
  const History* snapshots_;
  const Curves* curves_;
  const ModelVersions* models_;
  Coders* coders_;
  CurveCoder curve_coder_{*slots_};
  Tick tick_;
  Codes state_;
  Vector<EncodedDelta*> coded_{slots_->memory()};
  Vector<Row> rows_;
  std::size_t rows_used_ = 0;
  Buffer bytes_;
  std::size_t bytes_used_ = 0;
};

template <class KeyOf, class BaselineOf>
std::int64_t DeltaCache::gather(Entries entries, ModelVersion version, std::span<EncodedDelta> deltas,
                                KeyOf key_of_entry, BaselineOf baseline_of) {
  constexpr std::size_t ahead = 6;
  const Slots& slots = *slots_;
  std::int64_t bits = 0;
  for (std::size_t i = 0; i < entries.size();) {
    const auto key = key_of_entry(entries[i]);
    Row& of_key = row(version, baseline_of(key));
    const auto delta_of = [&, coded = std::span(of_key.deltas)](Entry entry) -> EncodedDelta& {
      return coded[slots.snapshot_rank(entry.slot()) + (entry.for_team() ? coded.size() / 2 : 0)];
    };
    do {
      prefetch_line(&delta_of(entries[std::min(i + ahead, entries.size() - 1)]));
      EncodedDelta& delta = delta_of(entries[i]);
      if (delta.bits() == 0) encode(of_key, entries.subspan(i), delta);
      bits += delta.as_predicted() ? 0 : delta.bits();
      deltas[i] = delta;
    } while (++i < entries.size() && key_of_entry(entries[i]) == key);
  }
  return bits;
}

}  // namespace tb
