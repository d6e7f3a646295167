#include "window/sound/synth.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <tickback/random.hpp>

namespace window {
namespace {

using arena::Sound;

enum class Wave : std::uint8_t { sine, saw, noise };

/// One part of a sound: a wave that glides in pitch as it dies away. The pitch of noise is where it is
/// muffled.
struct Partial {
  Wave wave;
  float from_hz, to_hz;
  float seconds;
  float gain;
  float delay = 0;
};

std::vector<Partial> notes(std::initializer_list<float> pitches, float apart, float seconds) {
  std::vector<Partial> partials;
  for (const float hz : pitches)
    partials.push_back({Wave::sine, hz, hz, seconds, 0.25F, apart * static_cast<float>(partials.size())});
  return partials;
}

std::vector<Partial> recipe_of(Sound sound) {
  using enum Wave;
  switch (sound) {
    case Sound::machinegun: return {{noise, 6000, 700, 0.13F, 0.5F}, {sine, 190, 60, 0.1F, 0.45F}};
    case Sound::shotgun:
      return {{noise, 5000, 250, 0.5F, 0.9F},
              {sine, 130, 40, 0.25F, 0.7F},
              {noise, 3000, 2000, 0.05F, 0.2F, 0.45F}};
    case Sound::lightning: return {{saw, 118, 122, 0.13F, 0.22F}, {noise, 9000, 5000, 0.09F, 0.14F}};
    case Sound::rail:
      return {{saw, 1900, 110, 0.7F, 0.28F}, {sine, 95, 45, 0.5F, 0.6F}, {noise, 9000, 1200, 0.35F, 0.35F}};
    case Sound::rocket: return {{noise, 500, 2600, 0.55F, 0.7F}, {sine, 110, 50, 0.22F, 0.55F}};
    case Sound::grenade: return {{sine, 260, 85, 0.18F, 0.7F}, {noise, 1400, 300, 0.1F, 0.4F}};
    case Sound::laser: return {{sine, 2100, 330, 0.2F, 0.35F}, {saw, 1050, 160, 0.16F, 0.1F}};
    case Sound::explosion: return {{noise, 1900, 60, 1.3F, 1.5F}, {sine, 85, 28, 0.7F, 0.8F}};
    case Sound::dry_fire: return {{noise, 7000, 3000, 0.03F, 0.4F}};
    case Sound::jump: return {{noise, 500, 1100, 0.12F, 0.3F}, {sine, 140, 210, 0.1F, 0.15F}};
    case Sound::land: return {{noise, 700, 150, 0.13F, 0.7F}, {sine, 95, 50, 0.11F, 0.4F}};
    case Sound::jump_pad: return {{sine, 120, 720, 0.45F, 0.5F}, {noise, 400, 3000, 0.4F, 0.25F}};
    case Sound::teleport: return {{sine, 1500, 200, 0.5F, 0.25F}, {sine, 210, 1600, 0.5F, 0.25F}};
    case Sound::spawn: return {{sine, 260, 1040, 0.45F, 0.22F}, {sine, 390, 1560, 0.45F, 0.14F}};
    case Sound::pain: return {{saw, 170, 100, 0.16F, 0.22F}, {noise, 900, 300, 0.1F, 0.35F}};
    case Sound::death: return {{saw, 240, 40, 0.7F, 0.3F}, {noise, 3500, 200, 0.45F, 0.55F}};
    case Sound::health: return notes({523, 659, 784}, 0.05F, 0.22F);
    case Sound::armour: return notes({294, 440, 587}, 0.04F, 0.3F);
    case Sound::ammunition:
      return {{noise, 5000, 2500, 0.04F, 0.4F}, {noise, 3500, 1500, 0.07F, 0.5F, 0.08F}};
    case Sound::charge: return {{sine, 440, 560, 0.25F, 0.18F}};
    case Sound::denied: return {{saw, 140, 130, 0.2F, 0.18F}};
    case Sound::hit: return {{sine, 1320, 1320, 0.09F, 0.3F}, {sine, 1980, 1980, 0.06F, 0.12F}};
    case Sound::chat: return notes({880, 1175}, 0.06F, 0.1F);
    case Sound::marker: return notes({1175, 1175}, 0.12F, 0.25F);
    case Sound::match_over: return notes({392, 523, 659, 784}, 0.16F, 0.9F);
  }
  return {};
}

void add_partial(const Partial& partial, tb::Random& random, std::vector<float>& out) {
  constexpr float turn = 2 * std::numbers::pi_v<float>;
  constexpr float attack_samples = 60;
  const auto first = static_cast<std::size_t>(partial.delay * sample_rate);
  const auto count = static_cast<std::size_t>(partial.seconds * sample_rate);
  out.resize(std::max(out.size(), first + count));
  float phase = 0;
  float muffled = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const float done = static_cast<float>(i) / static_cast<float>(count);
    const float cycles = partial.from_hz * std::pow(partial.to_hz / partial.from_hz, done) / sample_rate;
    phase = std::fmod(phase + cycles, 1.F);
    const bool is_noise = partial.wave == Wave::noise;
    muffled += ((is_noise ? random.between(-2, 2) : 2 * phase - 1) - muffled) *
               (1 - std::exp(-turn * cycles * (is_noise ? 1 : 8)));
    const float envelope = std::min(1.F, static_cast<float>(i) / attack_samples) * std::pow(1 - done, 3.F);
    out[first + i] +=
        (partial.wave == Wave::sine ? std::sin(turn * phase) : muffled) * envelope * partial.gain;
  }
}

}  // namespace

std::vector<float> synthesise(Sound sound) {
  std::vector<float> samples;
  tb::Random random(static_cast<std::uint64_t>(sound));
  for (const Partial& partial : recipe_of(sound)) add_partial(partial, random, samples);
  for (float& sample : samples) sample = std::tanh(sample);
  return samples;
}

}  // namespace window
