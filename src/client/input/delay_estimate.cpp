#include "client/input/delay_estimate.hpp"

#include <algorithm>
#include <span>

namespace tb {

void RecentSamples::add(Time now, Duration sample) {
  if (used_ == 0 || now - opened_ >= span_) {
    std::shift_right(lows_.begin(), lows_.end(), 1);
    std::shift_right(highs_.begin(), highs_.end(), 1);
    lows_[0] = highs_[0] = sample;
    used_ = std::min(used_ + 1, spans_);
    opened_ = now;
  }
  lows_[0] = std::min(lows_[0], sample);
  highs_[0] = std::max(highs_[0], sample);
}

Duration RecentSamples::low() const { return empty() ? 0s : std::ranges::min(std::span(lows_).first(used_)); }

Duration RecentSamples::high() const {
  if (empty()) return 0s;
  std::array<Duration, most_spans> sorted;
  const std::span<Duration> worst = std::span(sorted).first(std::min(used_, ignored_ + 1));
  std::ranges::partial_sort_copy(std::span(highs_).first(used_), worst, std::greater{});
  return worst.back();
}

Duration DelayEstimate::needed(Duration most_for_rare) const {
  const Duration recent = recent_.high();
  return std::clamp(floor_ + rare_.high(), recent, recent + most_for_rare);
}

}  // namespace tb
