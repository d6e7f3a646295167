#pragma once

#include <tickback/client.hpp>
#include <tickback/settings.hpp>

namespace window {

/// What is added to the real network.
struct Impairment {
  float ping_ms = 0;
  float jitter_ms = 0, loss_percent = 0;  ///< In each direction.

  friend bool operator==(const Impairment&, const Impairment&) = default;
};

/// What the network panel sets. It outlasts a visit to a server, but is not saved.
struct Experiment {
  Impairment impairment;
  tb::Switches switches;
  bool show_hitboxes = false;
  bool show_reckoning = false;

  void add_to(tb::Settings& settings) {
    settings.add("ping", impairment.ping_ms, 0, 1000, "Milliseconds added to the round trip");
    settings.add("jitter", impairment.jitter_ms, 0, 200, "Milliseconds either way, in each direction");
    settings.add("loss", impairment.loss_percent, 0, 100, "Percent, in each direction");
    settings.add("predict", switches.predict, "Predicts your own moves");
    settings.add("rewind", switches.rewind, "Has your shots tested against what you saw");
    settings.add("dead_reckon", switches.dead_reckon, "Draws others in the present");
    settings.add("show_hitboxes", show_hitboxes, "As drawn, and as tested for your last shot");
    settings.add("show_reckoning", show_reckoning, "Others as received and as predicted");
  }
};

}  // namespace window
