#pragma once

#include "faults/witness.hpp"

namespace tb::medley {

/// Plays the match that a seed stands for: about two minutes of faults, joins, leaves, and changes of level
/// and of settings. It adds to `findings`, and tells `narrate` of each thing that it does.
void play_random_match(std::uint64_t seed, Findings& findings,
                       const std::function<void(const std::string&)>& narrate = {});

}  // namespace tb::medley
