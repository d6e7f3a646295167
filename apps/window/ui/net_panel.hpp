#pragma once

#include "window/experiment.hpp"

namespace window {

/// `shot_error` is how far the last shot's hitboxes were from those drawn.
void draw_net_panel(Experiment& experiment, bool& keep_graph, bool may_switch,
                    std::optional<float> shot_error);

}  // namespace window
