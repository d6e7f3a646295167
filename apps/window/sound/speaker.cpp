#include "window/sound/speaker.hpp"

#include <SDL.h>

#include "window/sound/synth.hpp"

namespace window {

tb::Result<std::unique_ptr<Speaker>> Speaker::open() {
  auto speaker = std::make_unique<Speaker>();
  SDL_AudioSpec wanted{};
  wanted.freq = sample_rate;
  wanted.format = AUDIO_F32SYS;
  wanted.channels = 2;
  wanted.samples = 512;
  wanted.userdata = &speaker->mixer_;
  wanted.callback = [](void* mixer, Uint8* bytes, int size) {
    static_cast<Mixer*>(mixer)->mix(
        {reinterpret_cast<float*>(bytes), static_cast<std::size_t>(size) / sizeof(float)});
  };
  if (SDL_InitSubSystem(SDL_INIT_AUDIO) == 0)
    speaker->device_ = SDL_OpenAudioDevice(nullptr, 0, &wanted, nullptr, 0);
  if (speaker->device_ == 0)
    return tb::fail(std::string("no audio device: ") + SDL_GetError(), tb::Error::Kind::system);
  SDL_PauseAudioDevice(speaker->device_, 0);
  return speaker;
}

Speaker::~Speaker() {
  if (device_ != 0) SDL_CloseAudioDevice(device_);
}

void Speaker::play(std::span<const Cue> cues, const Camera& listener, float volume) {
  SDL_LockAudioDevice(device_);
  mixer_.listen_from(listener, volume);
  for (const Cue& cue : cues) mixer_.play(cue);
  SDL_UnlockAudioDevice(device_);
}

}  // namespace window
