#include "window/buttons.hpp"

#include <SDL.h>

#include <array>

namespace window {
namespace {

/// Numbered on from the keys, and in SDL's order.
constexpr std::array mouse_names{"Mouse1", "Mouse3", "Mouse2", "Mouse4", "Mouse5", "WheelUp", "WheelDown"};
constexpr int first_mouse_button = SDL_NUM_SCANCODES;
constexpr int wheel_up = first_mouse_button + 5;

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

std::optional<Button> button_released(const SDL_Event& event) {
  if (event.type == SDL_KEYUP) return static_cast<Button>(event.key.keysym.scancode);
  return event.type == SDL_MOUSEBUTTONUP ? mouse_button(event.button) : std::nullopt;
}

}  // namespace window
