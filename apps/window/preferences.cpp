#include "window/preferences.hpp"

namespace window {

std::array<std::string, actions.size()> Preferences::default_keys() {
  std::array<std::string, actions.size()> keys;
  for (std::size_t i = 0; i < actions.size(); ++i) keys[i] = actions[i].default_key;
  return keys;
}

void Preferences::add_play_settings_to(tb::Settings& settings) {
  settings.add("sensitivity", sensitivity, 0.05F, 30, "Times 0.022 degrees for each count of the mouse");
  settings.add("invert_mouse", invert_mouse, "Pushing the mouse looks down");
  settings.add("fov", field_of_view, 60, 130, "Degrees across a 16:9 screen");
  settings.add("smooth_stairs", smooth_stairs,
               "The camera glides up steps, and the crosshair moves to stay true");
  settings.add("volume", volume, 0, 1, "Of all sound");
  settings.add("net_graph", net_graph, "Shows the net graph while its panel is closed");
  settings.add("killcam", killcam, "Replays each death as the killer saw it");
}

}  // namespace window
