#include "server/replication/shared_snapshot_cache.hpp"

namespace tb {
namespace {

/// This many blocks are allocated at the start. A snapshot that needs more allocates them.
constexpr std::size_t usual_snapshots = 32;

/// Drops the baseline, or only the previous baseline, if it is older than an entity that has lived `ticks`.
Baseline reaching_back(std::int64_t ticks, Baseline baseline) {
  if (ticks < baseline.age) return {};
  return {baseline.age, ticks < baseline.age + baseline.gap ? 0 : baseline.gap};
}

}  // namespace

SharedSnapshotCache::SharedSnapshotCache(const Slots& slots, const RelevancyGrid& grid, DeltaCache& cache)
    : grid_(&grid), cache_(&cache), snapshots_(usual_snapshots, slots.memory()), deltas_(slots.memory()) {
  deltas_.reserve(slots.usual_count());
}

void SharedSnapshotCache::begin(Tick tick) {
  tick_ = tick;
  used_ = 0;
  deltas_.resize(grid_->live().size());
}

const SharedSnapshotCache::SharedSnapshot& SharedSnapshotCache::find_or_encode(ModelVersion version,
                                                                               Baseline baseline) {
  for (const SharedSnapshot& shared : std::span(snapshots_).first(used_)) {
    if (shared.baseline == baseline && shared.version == version) return shared;
  }
  if (used_ == snapshots_.size()) snapshots_.emplace_back();
  SharedSnapshot& shared = snapshots_[used_++];
  shared.version = version;
  shared.baseline = baseline;
  BitWriter out(shared.bytes);
  const std::span<const EncodedDelta> deltas = deltas_of(shared);
  write_records(grid_->live(), deltas, cache_->bytes(), baseline, out);
  shared.bits = out.bits();
  return shared;
}

std::span<const EncodedDelta> SharedSnapshotCache::deltas_of(const SharedSnapshot& shared) {
  const auto baseline_of = [&](Entry entry) {
    return reaching_back(tick_ - grid_->alive_since(entry.slot()), shared.baseline);
  };
  cache_->gather(grid_->live(), shared.version, deltas_, baseline_of, std::identity{});
  return deltas_;
}

}  // namespace tb
