#pragma once

#include <iosfwd>
#include <optional>
#include <tickback/map.hpp>
#include <tickback/quake.hpp>
#include <tickback/result.hpp>

namespace cli {

struct Start {
  tb::Vec3 origin;
  float yaw = 0;  ///< Quake's commands each carry their own, so that model has no use for it.
};

/// `tickback move`: reads commands as CSV and writes the state after each as CSV. The player starts at rest,
/// at the map's first spawn unless `start` is given. Nothing is written if any command is bad.
[[nodiscard]] tb::Result<> run_move(const tb::Map& map, std::optional<Start> start,
                                    const tb::quake::Settings& settings, std::istream& commands,
                                    std::ostream& states);

}  // namespace cli
