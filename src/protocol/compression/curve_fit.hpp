#pragma once

#include "protocol/compression/curve.hpp"

namespace tb {

/// The exact values that one field of one entity had in the last few snapshots.
class RecentValues {
 public:
  static constexpr std::size_t capacity = 16;

  struct Sample {
    Tick tick;
    Steps value;
  };

  void clear() { added_ = 0; }
  void add(Tick tick, const Steps& value) { samples_[added_++ % capacity] = {tick, value}; }
  [[nodiscard]] std::size_t size() const { return std::min(added_, capacity); }
  /// Sample 0 is the newest.
  [[nodiscard]] const Sample& operator[](std::size_t age) const {
    return samples_[(added_ - 1 - age) % capacity];
  }

 private:
  std::size_t added_ = 0;
  std::array<Sample, capacity> samples_{};
};

/// Returns the curve from the newest value on that is likely to last longest. There must be two values.
[[nodiscard]] Curve fit_curve(const CurvedField& field, const RecentValues& values);

}  // namespace tb
