#pragma once

#include <deque>

#include "window/experiment.hpp"
#include "window/ui/canvas.hpp"

namespace window {

/// The last six seconds of a connection.
class NetGraph {
 public:
  /// Call it every frame.
  void record(tb::Time now, const tb::ClientStats& stats);
  void draw(const Canvas& canvas) const;

 private:
  struct Sample {
    tb::Time at;
    tb::ClientStats stats;
    std::uint64_t frames = 0;      ///< So far.
    tb::Duration oldest_update{};  ///< Since the sample before.
  };

  std::deque<Sample> samples_;
  std::uint64_t frames_ = 0;
  tb::Duration oldest_update_{};
};

/// A line for each way in which the netcode is not at its best, so that nobody forgets a switch.
void draw_experiment(const Canvas& canvas, const Experiment& experiment, const tb::Switches& in_force);

}  // namespace window
