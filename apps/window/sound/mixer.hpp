#pragma once

#include <span>

#include "window/scene/stage.hpp"

namespace window {

/// Plays cues at once, each from its place round a listener.
class Mixer {
 public:
  Mixer();

  void listen_from(const Camera& camera, float volume);
  /// With every voice in use, it takes the one that has played longest.
  void play(const Cue& cue);
  /// Fills `out` with left and right samples in turn.
  void mix(std::span<float> out);

 private:
  using Gains = std::array<float, 2>;

  struct Voice {
    Cue cue;
    const std::vector<float>* samples = nullptr;  ///< Null while it is free.
    float played = 0;
    Gains gains{};
  };

  [[nodiscard]] Gains gains_of(const Cue& cue) const;

  std::vector<std::vector<float>> sounds_;
  std::array<Voice, 32> voices_{};
  Camera listener_;
  float volume_ = 1;
};

}  // namespace window
