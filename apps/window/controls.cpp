#include "window/controls.hpp"

#include <SDL.h>

#include <algorithm>

namespace window {
namespace {

/// Numbered on from the keys, and in SDL's order.
constexpr std::array mouse_names{"Mouse1", "Mouse3", "Mouse2", "Mouse4", "Mouse5", "WheelUp", "WheelDown"};
constexpr int first_mouse_button = SDL_NUM_SCANCODES;
constexpr int wheel_up = first_mouse_button + 5;
constexpr int weapon_count = static_cast<int>(arena::Weapon::laser) + 1;
constexpr float degrees_a_count = 0.022F;

std::optional<Button> mouse_button(const SDL_MouseButtonEvent& event) {
  if (event.button < SDL_BUTTON_LEFT || event.button > SDL_BUTTON_X2) return std::nullopt;
  return Button{first_mouse_button + event.button - SDL_BUTTON_LEFT};
}

}  // namespace

std::optional<Button> button_named(const std::string& name) {
  for (std::size_t i = 0; i < mouse_names.size(); ++i) {
    if (SDL_strcasecmp(name.c_str(), mouse_names[i]) == 0)
      return Button{first_mouse_button + static_cast<int>(i)};
  }
  const SDL_Scancode key = SDL_GetScancodeFromName(name.c_str());
  return key == SDL_SCANCODE_UNKNOWN ? std::nullopt : std::optional(static_cast<Button>(key));
}

std::string name_of(Button button) {
  const int number = static_cast<int>(button);
  return number >= first_mouse_button ? mouse_names.at(static_cast<std::size_t>(number - first_mouse_button))
                                      : SDL_GetScancodeName(static_cast<SDL_Scancode>(number));
}

std::optional<Button> button_pressed(const SDL_Event& event) {
  if (event.type == SDL_KEYDOWN && event.key.repeat == 0)
    return static_cast<Button>(event.key.keysym.scancode);
  if (event.type == SDL_MOUSEBUTTONDOWN) return mouse_button(event.button);
  if (event.type == SDL_MOUSEWHEEL && event.wheel.y != 0)
    return Button{wheel_up + (event.wheel.y > 0 ? 0 : 1)};
  return std::nullopt;
}

std::optional<Action> Controls::action_of(Button button) const {
  for (std::size_t i = 0; i < actions.size(); ++i) {
    if (button_named(preferences_.keys[i]) == button) return static_cast<Action>(i);
  }
  return std::nullopt;
}

void Controls::press(Action action) {
  const auto index = static_cast<std::size_t>(action);
  tapped_[index] = true;
  // A wheel never comes up.
  held_[index] = button_named(preferences_.key(action)) < Button{wheel_up};

  int weapon = static_cast<int>(weapon_);
  if (action >= Action::machinegun && action <= Action::laser)
    weapon = static_cast<int>(action) - static_cast<int>(Action::machinegun);
  if (action == Action::next_weapon) ++weapon;
  if (action == Action::previous_weapon) weapon += weapon_count - 1;
  weapon_ = static_cast<arena::Weapon>(weapon % weapon_count);
}

void Controls::release(const SDL_Event& event) {
  std::optional<Button> button;
  if (event.type == SDL_KEYUP) button = static_cast<Button>(event.key.keysym.scancode);
  if (event.type == SDL_MOUSEBUTTONUP) button = mouse_button(event.button);
  if (const std::optional<Action> action = button ? action_of(*button) : std::nullopt)
    held_[static_cast<std::size_t>(*action)] = false;
}

void Controls::turn(int right, int down) {
  const float scale = degrees_a_count * preferences_.sensitivity;
  look_.yaw = tb::wrap_degrees(look_.yaw - static_cast<float>(right) * scale);
  look_.pitch = std::clamp(look_.pitch + static_cast<float>(preferences_.invert_mouse ? -down : down) * scale,
                           -89.F, 89.F);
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
