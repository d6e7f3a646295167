#include "window/controls.hpp"

#include <algorithm>
#include <cctype>

namespace window {
namespace {

constexpr int weapon_count = static_cast<int>(arena::Weapon::laser) + 1;
constexpr float degrees_a_count = 0.022F;

bool is_wheel(std::string_view button) {
  constexpr std::string_view wheel = "wheel";
  return std::ranges::equal(button.substr(0, wheel.size()), wheel,
                            [](unsigned char typed, char lower) { return std::tolower(typed) == lower; });
}

}  // namespace

void Controls::press(Action action) {
  const auto index = static_cast<std::size_t>(action);
  tapped_[index] = true;
  // A wheel never comes up.
  held_[index] = !is_wheel(preferences_.key(action));

  int weapon = static_cast<int>(weapon_);
  if (action >= Action::machinegun && action <= Action::laser)
    weapon = static_cast<int>(action) - static_cast<int>(Action::machinegun);
  if (action == Action::next_weapon) ++weapon;
  if (action == Action::previous_weapon) weapon += weapon_count - 1;
  weapon_ = static_cast<arena::Weapon>(weapon % weapon_count);
}

void Controls::turn(float right, float down) {
  const float scale = degrees_a_count * preferences_.sensitivity;
  look_.yaw = tb::wrap_degrees(look_.yaw - right * scale);
  look_.pitch = std::clamp(look_.pitch + (preferences_.invert_mouse ? -down : down) * scale, -89.F, 89.F);
}

arena::Input Controls::take_input(tb::Duration elapsed) {
  const auto axis = [&](Action plus, Action minus) {
    return static_cast<std::int8_t>(arena::Input::full_stick * (int{holds(plus)} - int{holds(minus)}));
  };
  kick_.recover(elapsed);
  arena::Input input;
  input.aim = kick_.applied_to(look_);
  input.aim.pitch = std::max(input.aim.pitch, -89.F);
  input.forward = axis(Action::forward, Action::back);
  input.side = axis(Action::right, Action::left);
  input.jump = holds(Action::jump);
  input.crouch = holds(Action::crouch);
  input.fire = holds(Action::fire);
  input.use = holds(Action::use);
  input.turn_around = holds(Action::turn_around);
  input.weapon = weapon_;
  tapped_.reset();
  return input;
}

}  // namespace window
