#pragma once

#include <algorithm>
#include <tickback/time.hpp>

namespace window {

/// Holds frames to a rate. Where vsync does that already it keeps out of the way, since a cap a hair under
/// the display's true rate would drop frames.
class Pacer {
 public:
  /// Call it when a frame has been shown. Returns when to begin the next.
  [[nodiscard]] tb::Time next_frame_at(tb::Time now, int fps, bool trusts_vsync) {
    const tb::Duration period = tb::from_seconds(1.0 / fps);
    if (++frames_ == frames_judged) {
      vsync_fails_ = vsync_fails_ || now - judged_at_ < period * frames_judged * 95 / 100;
      judged_at_ = now;
      frames_ = 0;
    }
    due_ = std::max(now, due_ + (trusts_vsync && !vsync_fails_ ? period * 9 / 10 : period));
    return due_;
  }

 private:
  static constexpr int frames_judged = 30;

  tb::Time due_;
  tb::Time judged_at_;
  int frames_ = 0;
  bool vsync_fails_ = false;
};

}  // namespace window
