#pragma once

#include <algorithm>
#include <cstddef>
#include <tickback/time.hpp>

namespace tb {

/// Holds a sender to a rate. It may send while it has any credit, and pays back what it overspends.
class TokenBucket {
 public:
  /// A longer gap between refills earns no more, which bounds a burst.
  static constexpr Duration longest_gap = 125ms;

  /// `depth` is the most credit, in bytes, that can be saved up beyond what `elapsed` earns.
  void refill(double bytes_per_second, Duration elapsed, double depth) {
    const double earned = bytes_per_second * to_seconds(std::min(elapsed, longest_gap));
    // Debts are forgiven beyond a limit, because some packets are sent whatever the credit.
    credit_ = std::clamp(credit_ + earned, -std::max(bytes_per_second / 4, 2400.0), std::max(depth, earned));
  }
  void spend(std::size_t bytes) { credit_ -= static_cast<double>(bytes); }
  [[nodiscard]] double credit() const { return credit_; }

 private:
  double credit_ = 1e9;  ///< The first refill makes it a full bucket.
};

}  // namespace tb
