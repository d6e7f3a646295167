#pragma once

#include <functional>
#include <tickback/shots.hpp>
#include <tickback/view.hpp>

#include "arena/shared/weapons.hpp"

namespace arena {

/// Takes each ray that one end fires. The record lasts for the call.
using ShotSink = std::function<void(const tb::ShotRecord&)>;

/// A player's number in shot logs: its seat, or from 10,000 up for a recorded target.
[[nodiscard]] std::uint32_t number_of(tb::EntityId id, const tb::View& view);

/// Fills in what a record takes from a view: the shooter, its doors, and every other living player.
void describe_frame(const tb::View& view, tb::ShotRecord& record);

/// Adds one line to a shot log.
void append_as_json(const tb::ShotRecord& record, std::string& log);

[[nodiscard]] constexpr std::uint64_t shot_number(tb::Tick tick, std::size_t pellet) {
  return static_cast<std::uint64_t>(tick.number) * max_pellets + pellet;
}

/// What stands for a bolt's ray: where it ended, and which way it was going.
[[nodiscard]] inline tb::Ray last_ray_of(const tb::Flight& flight) {
  return {flight.position, tb::normalize(flight.velocity)};
}

}  // namespace arena
