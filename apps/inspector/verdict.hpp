#pragma once

#include <string>
#include <vector>

#include "inspector/inspection.hpp"

namespace inspector {

/// What completes "because", for each kind of cause and then for none that is known.
inline constexpr std::array<std::string_view, cause_count + 1> cause_words{
    "a command was lost, so the server ran a neutral one",
    "the server had to run an effect before the client did",
    "a change of tuning reached the client late",
    "the step met what only the server knew, such as who had claimed or touched an entity first",
    "a hook or another player changed state that this client predicts",
    "the server did not rewind to the view that the client had",
    "the two ends' steps gave different results, which a step check can explain"};

/// A few sentences each on shots, corrections and bandwidth. They may hold the game's names of fields.
[[nodiscard]] std::vector<std::string> verdict_on(const Findings& findings);

}  // namespace inspector
