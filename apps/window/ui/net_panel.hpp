#pragma once

#include <deque>

#include "window/session.hpp"
#include "window/ui/canvas.hpp"

namespace window {

/// What the network panel sets. It outlasts a visit to a server, but is not saved.
struct Experiment {
  Impairment impairment;
  tb::Switches switches;
  bool show_hitboxes = false;
  bool show_reckoning = false;
};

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

/// `shot_error` is how far the last shot's hitboxes were from those drawn.
void draw_net_panel(Experiment& experiment, bool& keep_graph, bool may_switch,
                    std::optional<float> shot_error);
/// A line for each way in which the netcode is not at its best, so that nobody forgets a switch.
void draw_experiment(const Canvas& canvas, const Experiment& experiment, const tb::Switches& in_force);

}  // namespace window
