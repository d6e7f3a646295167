#pragma once

#include "window/display.hpp"
#include "window/frame_log.hpp"
#include "window/gl/renderer.hpp"
#include "window/sound/speaker.hpp"
#include "window/ui/hud.hpp"

namespace window {

/// The one way from a frame to the screen and the speakers, for live play, the killcam and demos alike.
class Presenter {
 public:
  /// `display` and `preferences` must outlive it. Without a speaker it is silent.
  Presenter(const Display& display, const Preferences& preferences, Renderer renderer,
            std::unique_ptr<Speaker> speaker, std::optional<FrameLog> log)
      : display_(display),
        preferences_(preferences),
        renderer_(std::move(renderer)),
        speaker_(std::move(speaker)),
        log_(std::move(log)) {}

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
  const Display& display_;
  const Preferences& preferences_;
  Renderer renderer_;
  std::unique_ptr<Speaker> speaker_;
  std::optional<FrameLog> log_;
  std::optional<tb::Error> trouble_;
  std::shared_ptr<const arena::Level> level_;
  std::shared_ptr<const Scenery> scenery_;
  std::vector<Cue> extra_cues_;
};

}  // namespace window
