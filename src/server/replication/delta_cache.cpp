#include "server/replication/delta_cache.hpp"

namespace tb {
namespace {

/// This many rows are allocated at the start. A snapshot that needs more allocates them.
constexpr std::size_t usual_rows = 32;
constexpr std::size_t room_for_one = TypeRegistry::max_item_size + 16;

}  // namespace

DeltaCache::DeltaCache(const Slots& slots, const History& snapshots, const Curves& curves,
                       const ModelVersions& models, Coders& coders)
    : slots_(&slots),
      snapshots_(&snapshots),
      curves_(&curves),
      models_(&models),
      coders_(&coders),
      rows_(slots.memory()),
      bytes_(slots.usual_count() * 16 + room_for_one, slots.memory()) {
  while (rows_.size() < usual_rows) rows_.emplace_back(slots);
  coded_.reserve(usual_rows * slots.usual_count());
}

void DeltaCache::begin(Tick tick) {
  tick_ = tick;
  state_ = snapshots_->find(tick);
  rows_used_ = bytes_used_ = 0;
  for (EncodedDelta* delta : coded_) *delta = {};
  coded_.clear();
}

DeltaCache::Row& DeltaCache::row(ModelVersion version, Baseline baseline) {
  for (Row& row : std::span(rows_).first(rows_used_)) {
    if (row.past.baseline == baseline && row.version == version) return row;
  }
  if (rows_used_ == rows_.size()) rows_.emplace_back(*slots_);
  Row& row = rows_[rows_used_++];
  row.deltas.resize(2 * slots_->snapshot_ranks());
  row.version = version;
  row.past = BaselineStates(*snapshots_, tick_, baseline);
  row.curves = curves_->run_from(baseline);
  assert(row.past.are_kept());
  return row;
}

void DeltaCache::encode(const Row& row, Entries entries, EncodedDelta& delta) {
  if (constexpr std::size_t ahead = 4; entries.size() > ahead && !row.past.older.empty()) {
    prefetch_all(slots_->record_in(row.past.base, entries[ahead].slot()));
    prefetch_all(slots_->record_in(row.past.older, entries[ahead].slot()));
  }
  const Entry entry = entries.front();
  if (bytes_.size() < bytes_used_ + room_for_one) bytes_.resize(2 * bytes_.size());
  BitWriter out({&bytes_[bytes_used_], room_for_one});
  const std::size_t offset = slots_->snapshot_offset(entry.slot());
  BaselineRecords past = row.past.at(offset);
  const bool has_new_curve =
      row.curves.fields != 0 &&
      curve_coder_.write(row.curves, entry.slot(), curves_->newest(), &state_[offset], past, out);
  const RecordKind kind = kind_for(*slots_, entry);
  const RecordHeader header =
      (*coders_)[kind].write(models_->model(row.version)[kind], past, &state_[offset], out);
  delta = {row.past.baseline, out, bytes_used_, header == RecordHeader::as_predicted && !has_new_curve};
  coded_.push_back(&delta);
  if (out.bits() > BitWriter::widest) bytes_used_ += out.size();
}

BaselineRecords DeltaCache::encode_again(Entry entry, const CompressionModel& model, Baseline baseline,
                                         std::span<std::uint64_t> costs) {
  const std::size_t offset = slots_->snapshot_offset(entry.slot());
  BaselineRecords past = BaselineStates(*snapshots_, tick_, baseline).at(offset);
  BitWriter nowhere({});
  curve_coder_.write(curves_->run_from(baseline), entry.slot(), curves_->newest(), &state_[offset], past,
                     nowhere, costs);
  const RecordKind kind = kind_for(*slots_, entry);
  if (!costs.empty()) (*coders_)[kind].write(model[kind], past, &state_[offset], nowhere, costs);
  return past;
}

}  // namespace tb
