#include "window/bulletin.hpp"

#include "window/scene/models.hpp"

namespace window {

void Bulletin::post(const arena::Chat& chat, const arena::Scoreboard& scores) {
  const arena::Standing* speaker = scores.find(chat.from);
  const std::string name = chat.from ? std::string(chat.name.view()) : "Server";
  journal_.announce(chat.to_team ? "(team) " + name : name,
                    speaker != nullptr ? colour_of(speaker->side, chat.from) : accent, chat.text.view());
  presenter_.play(arena::Sound::chat);
}

void Bulletin::post(const arena::Marker& marker) {
  std::erase_if(pins_, [&](const Pin& pin) { return pin.marker.from == marker.from; });
  pins_.push_back({marker, std::chrono::seconds(6)});
  presenter_.play(arena::Sound::marker);
}

void Bulletin::follow(const arena::MatchState& match) {
  if (!std::exchange(in_intermission_, match.intermission) && match.intermission)
    presenter_.play(arena::Sound::match_over);
}

void Bulletin::draw_markers(const Frame& frame, Picture& picture) {
  for (auto& [marker, left] : pins_) {
    left -= frame.elapsed;
    if (const arena::Standing* owner = frame.scores.find(marker.from))
      picture.labels.push_back(
          {marker.point, frame.name_of(marker.from), colour_of(owner->side, marker.from), true});
  }
  std::erase_if(pins_, [](const Pin& pin) { return pin.left <= tb::Duration{}; });
}

}  // namespace window
