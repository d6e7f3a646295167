#pragma once

#include <optional>
#include <string>

union SDL_Event;

namespace window {

/// A key by its place on the keyboard, a button of the mouse, or a turn of its wheel.
enum class Button : int {};

[[nodiscard]] std::optional<Button> button_named(const std::string& name);
[[nodiscard]] std::string name_of(Button button);
/// Nothing for any other event, or for a key's repeats.
[[nodiscard]] std::optional<Button> button_pressed(const SDL_Event& event);
[[nodiscard]] std::optional<Button> button_released(const SDL_Event& event);

}  // namespace window
