#pragma once

#include <iosfwd>
#include <optional>
#include <tickback/blitz.hpp>
#include <tickback/map.hpp>
#include <tickback/quake.hpp>
#include <tickback/result.hpp>
#include <tickback/wad.hpp>

namespace cli {

struct Start {
  tb::Vec3 origin;
  float yaw = 0;  ///< Quake's commands each carry their own, so that model has no use for it.
};

/// `tickback move`: reads commands as CSV and writes the state after each as CSV. The player starts at rest,
/// at the map's first spawn unless `start` is given. Doors and lifts are left out, or for Doom on a WAD at
/// rest. Nothing is written if any command is bad.
[[nodiscard]] tb::Result<> run_move(const tb::Map& map, std::optional<Start> start,
                                    const tb::quake::Settings& settings, std::istream& commands,
                                    std::ostream& states);

/// The same with one command a tic. The player starts on the floor, with the feet at `start`. `sectors` is
/// null for a `.map`.
[[nodiscard]] tb::Result<> run_doom_move(const tb::Map& map, const tb::Sectors* sectors,
                                         std::optional<Start> start, const tb::doom::Settings& settings,
                                         std::istream& commands, std::ostream& states);
[[nodiscard]] tb::Result<> run_blitz_move(const tb::Map& map, std::optional<Start> start,
                                          const tb::blitz::Settings& settings, std::istream& commands,
                                          std::ostream& states);

}  // namespace cli
