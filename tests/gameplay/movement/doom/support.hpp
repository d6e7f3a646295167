#pragma once

#include <cmath>
#include <cstdlib>
#include <tickback/doom.hpp>
#include <tickback/random.hpp>
#include <tickback/wad.hpp>

#include "support/replicated.hpp"

namespace tb::test {

inline Duration tick_at(int hz) { return TickRate{hz}.time_of(Tick{1}); }

/// Holds a command for some seconds, and rounds after every move as a match does.
inline doom::Body played(doom::Body body, const doom::Command& command, const doom::Terrain& terrain,
                         float seconds, int hz, const doom::Model& model = doom::Model()) {
  for (long left = std::lround(seconds * static_cast<float>(hz)); left > 0; --left) {
    model.move(body, command, terrain, tick_at(hz));
    body = replicated(body);
  }
  return body;
}

/// A seeded few of a WAD's levels, or all of them with TICKBACK_LONG=1.
inline std::vector<std::string> sampled_levels(const std::string& bytes) {
  std::vector<std::string> names = wad_level_names(bytes, "a.wad").value();
  const char* wanted = std::getenv("TICKBACK_LONG");
  if (wanted != nullptr && std::string(wanted) == "1") return names;
  Random random(5);
  while (names.size() > 2)
    names.erase(names.begin() + random.below(static_cast<std::uint32_t>(names.size())));
  return names;
}

}  // namespace tb::test
