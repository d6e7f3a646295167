#pragma once

#include <memory>
#include <tickback/result.hpp>

#include "window/sound/mixer.hpp"

namespace window {

/// A mixer on the machine's audio device.
class Speaker {
 public:
  [[nodiscard]] static tb::Result<std::unique_ptr<Speaker>> open();

  Speaker() = default;
  Speaker(const Speaker&) = delete;
  Speaker& operator=(const Speaker&) = delete;
  ~Speaker();

  void play(std::span<const Cue> cues, const Camera& listener, float volume);

 private:
  Mixer mixer_;
  std::uint32_t device_ = 0;
};

}  // namespace window
