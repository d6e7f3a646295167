#include "window/sound/mixer.hpp"

#include <algorithm>
#include <cmath>

#include "window/sound/synth.hpp"

namespace window {

Mixer::Mixer() {
  for (int i = 0; i <= static_cast<int>(arena::Sound::last); ++i)
    sounds_.push_back(synthesise(static_cast<arena::Sound>(i)));
}

void Mixer::listen_from(const Camera& camera, float volume) {
  listener_ = camera;
  volume_ = volume;
}

Mixer::Gains Mixer::gains_of(const Cue& cue) const {
  constexpr float half_loud_at = 420;
  const Vec3 offset = cue.place ? listener_.relative(*cue.place) : Vec3{};
  const float distance = tb::length(offset);
  const Vec3 way = offset / (distance + 32);
  // What is behind is a little quieter, which is all that two speakers can say of it.
  const float gain = cue.gain * volume_ / (1 + distance / half_loud_at) * (1 + 0.25F * std::min(way.z, 0.F));
  return {gain * std::sqrt(0.5F - 0.47F * way.x), gain * std::sqrt(0.5F + 0.47F * way.x)};
}

void Mixer::play(const Cue& cue) {
  Voice& voice = *std::ranges::max_element(
      voices_, {}, [](const Voice& other) { return std::pair(other.samples == nullptr, other.played); });
  voice = {cue, &sounds_.at(static_cast<std::size_t>(cue.sound)), 0, gains_of(cue)};
}

void Mixer::mix(std::span<float> out) {
  constexpr float glide = 0.005F;  // A sudden change of gain would click.
  std::ranges::fill(out, 0.F);
  for (Voice& voice : voices_) {
    if (voice.samples == nullptr) continue;
    const std::vector<float>& samples = *voice.samples;
    const Gains wanted = gains_of(voice.cue);
    for (std::size_t i = 0; i + 1 < out.size(); i += 2) {
      const auto index = static_cast<std::size_t>(voice.played);
      if (index + 1 >= samples.size()) {
        voice.samples = nullptr;
        break;
      }
      const float sample =
          std::lerp(samples[index], samples[index + 1], voice.played - static_cast<float>(index));
      for (const std::size_t ear : {0U, 1U}) {
        voice.gains[ear] += (wanted[ear] - voice.gains[ear]) * glide;
        out[i + ear] += sample * voice.gains[ear];
      }
      voice.played += voice.cue.pitch;
    }
  }
  for (float& sample : out) sample = std::tanh(sample);
}

}  // namespace window
