#pragma once

#include <functional>

#include "window/gl/renderer.hpp"
#include "window/preferences.hpp"
#include "window/ui/hud.hpp"

namespace window {

/// The one way from a frame to the screen and the speakers, for live play, the killcam and demos alike.
class Presenter {
 public:
  /// What a window and a browser each do in their own way. The last two may be empty.
  struct Platform {
    std::function<Size()> pixels;
    std::function<std::shared_ptr<const Scenery>(const std::shared_ptr<const arena::Level>&)> prepare;
    std::function<void(std::span<const Cue>, const Camera& listener, float volume)> play = {};
    std::function<tb::Result<>(const Frame&, const Picture&)> log = {};
  };

  /// `preferences` must outlive it.
  Presenter(const Preferences& preferences, Renderer renderer, Platform platform)
      : preferences_(preferences), renderer_(std::move(renderer)), platform_(std::move(platform)) {}

  [[nodiscard]] Stage::Taste taste() const {
    return {preferences_.field_of_view, preferences_.smooth_stairs};
  }

  /// `stage` has just been shown `frame`.
  void present(const Frame& frame, Stage& stage, bool with_scores);
  /// The sky alone, for when there is no frame.
  void present_nothing();
  void play(arena::Sound sound) { extra_cues_.push_back({sound}); }
  /// Why the frame log has stopped, once.
  [[nodiscard]] std::optional<tb::Error> take_trouble() { return std::exchange(trouble_, std::nullopt); }

 private:
  const Preferences& preferences_;
  Renderer renderer_;
  Platform platform_;
  std::optional<tb::Error> trouble_;
  std::shared_ptr<const arena::Level> level_;
  std::shared_ptr<const Scenery> scenery_;
  std::vector<Cue> extra_cues_;
};

}  // namespace window
