#include "server/replication/priority_accumulator.hpp"

namespace tb {
namespace {

/// Roughly what a delta between deferred entities costs on top: the header of its run, and of the next run.
constexpr int framing_bits = 14;

}  // namespace

void PriorityAccumulator::defer(std::span<Entry> entries, std::span<const EncodedDelta> deltas,
                                std::span<const float> weights, bool is_baseline, std::int64_t bits) {
  queue_.clear();
  for (std::size_t i = 0; i < entries.size(); ++i) {
    Wait& wait = waits_.at(entries[i].slot());
    const float weight = weights.empty() ? 1 : weights[i];
    wait.weight += weight;
    if (is_baseline) wait.baselines += std::clamp(weight, 1.F, 4.F);
    if (deltas[i].as_predicted()) {
      wait = {0, is_baseline ? 0 : wait.baselines};
    } else {
      queue_.emplace_back(is_baseline ? -wait.baselines : -wait.weight, i);
    }
  }
  std::ranges::sort(queue_);
  for (const auto& [urgency, i] : queue_) {
    // An entity is sent if any bits are left, however large it is. Later snapshots pay back the excess.
    const bool fits = bits > 0;
    bits -= deltas[i].bits() + framing_bits;
    entries[i] = entries[i].deferred(!fits);
    Wait& wait = waits_.at(entries[i].slot());
    if (fits) wait = {0, is_baseline ? 0 : wait.baselines};
  }
}

}  // namespace tb
