#pragma once

#include <bitset>

#include "arena/shared/weapons.hpp"
#include "window/preferences.hpp"

namespace window {

/// Turns the keyboard and mouse into the arena's input.
class Controls {
 public:
  /// `preferences` must outlive it.
  explicit Controls(const Preferences& preferences) : preferences_(preferences) {}

  void press(Action action);
  void release(Action action) { held_[static_cast<std::size_t>(action)] = false; }
  void release_all() { held_.reset(); }
  /// In counts of the mouse.
  void turn(float right, float down);
  void level_gaze() { look_.pitch = 0; }
  void kick(arena::Weapon weapon) { kick_.kick(weapon); }

  /// Once a frame. A tap that began and ended since the last counts as held.
  [[nodiscard]] arena::Input take_input(tb::Duration elapsed);
  [[nodiscard]] bool holds(Action action) const {
    return (held_ | tapped_)[static_cast<std::size_t>(action)];
  }

 private:
  const Preferences& preferences_;
  std::bitset<actions.size()> held_, tapped_;
  tb::Angles look_;
  arena::ViewKick kick_;
  arena::Weapon weapon_ = arena::Weapon::machinegun;
};

}  // namespace window
