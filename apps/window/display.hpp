#pragma once

#include <memory>

#include "window/pacer.hpp"
#include "window/preferences.hpp"
#include "window/scene/picture.hpp"

struct SDL_Window;

namespace window {

/// The window, its OpenGL context and Dear ImGui. A process has one.
class Display {
 public:
  [[nodiscard]] static tb::Result<std::unique_ptr<Display>> open(Size size, const Preferences& preferences);

  Display() = default;
  Display(const Display&) = delete;
  Display& operator=(const Display&) = delete;
  ~Display();

  /// Without a graphics card, smoothing costs more than it is worth.
  [[nodiscard]] bool is_smooth() const { return is_smooth_; }
  /// On a high-DPI display this is more than the size in which the interface and the pointer are measured.
  [[nodiscard]] Size pixels() const;
  /// Hides the pointer, and has motion come raw from the mouse.
  static void capture_mouse(bool wanted);
  /// Has keys produce text. Meanwhile an input method may keep keys for itself, so it is only for typing.
  static void take_text(bool wanted);

  void begin_frame(const Preferences& preferences);
  /// Draws the interface over what is there, shows it, and waits until the next frame is due.
  void end_frame(const Preferences& preferences);

 private:
  [[nodiscard]] bool create_window(Size size, int samples);
  void destroy_window();

  SDL_Window* window_ = nullptr;
  void* context_ = nullptr;
  bool has_interface_ = false;
  bool is_smooth_ = false;
  std::optional<bool> vsync_;
  bool fullscreen_ = false;
  float scale_ = 0, density_ = 0;  ///< As last given to `apply_theme`.
  Pacer pacer_;
};

}  // namespace window
