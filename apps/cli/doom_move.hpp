#pragma once

#include <iosfwd>
#include <optional>
#include <tickback/wad.hpp>

#include "cli/move_command.hpp"

namespace cli {

/// `tickback move --movement doom`: reads one command a tic as CSV and writes the state after each as CSV.
/// The player starts at rest on the floor, with the feet at `start`, or else at the map's first spawn. Doors
/// and lifts stay at rest. `sectors` is null for a `.map`. Nothing is written if any command is bad.
[[nodiscard]] tb::Result<> run_doom_move(const tb::Map& map, const tb::Sectors* sectors,
                                         std::optional<Start> start, const tb::doom::Settings& settings,
                                         std::istream& commands, std::ostream& states);

}  // namespace cli
