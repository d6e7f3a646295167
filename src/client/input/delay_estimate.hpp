#pragma once

#include <array>
#include <tickback/time.hpp>

namespace tb {

/// Keeps the lowest and the highest sample of each of the last few spans of time.
class RecentSamples {
 public:
  static constexpr std::size_t most_spans = 16;

  /// `high` ignores the peaks of the `ignored` worst spans. By default it covers a second, and ignores one
  /// hitch.
  explicit RecentSamples(Duration span = 100ms, std::size_t spans = 10, std::size_t ignored = 1)
      : span_(span), spans_(spans), ignored_(ignored) {}

  void add(Time now, Duration sample);

  [[nodiscard]] bool empty() const { return used_ == 0; }
  [[nodiscard]] Duration low() const;
  [[nodiscard]] Duration high() const;

 private:
  Duration span_;
  std::size_t spans_, ignored_;
  std::array<Duration, most_spans> lows_{}, highs_{};  ///< Newest first.
  std::size_t used_ = 0;
  Time opened_;
};

/// Sizes a buffer from samples of the delay that would have been just enough. The last second shows at once
/// that a link has changed, and the last sixteen show what is rare but regular, such as a little loss.
class DelayEstimate {
 public:
  /// `floor` is about the least that a sample could be now. Older samples move with it as the path changes.
  void add(Time now, Duration sample, Duration floor) {
    recent_.add(now, sample);
    rare_.add(now, sample - floor);
    floor_ = floor;
  }

  [[nodiscard]] const RecentSamples& recent() const { return recent_; }
  /// Returns the delay that covers about 99.8% of 128 samples a second, but at most `most_for_rare` more
  /// than the last second needed.
  [[nodiscard]] Duration needed(Duration most_for_rare) const;

 private:
  RecentSamples recent_, rare_{1s, 16, 3};
  Duration floor_{};
};

}  // namespace tb
