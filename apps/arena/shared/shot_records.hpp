#pragma once

#include <functional>
#include <tickback/captured_shot.hpp>
#include <tickback/shots.hpp>

#include "arena/shared/weapons.hpp"

namespace arena {

/// Takes each ray that one end fires. The record lasts for the call.
using ShotSink = std::function<void(const tb::ShotRecord&)>;

/// A player's number in shot logs: its seat, or from 10,000 up for a recorded target.
[[nodiscard]] std::uint32_t number_of(tb::EntityId id, const tb::View& view);

/// Fills in what a record takes from a view: the shooter, its doors, and every other living player.
void describe_frame(const tb::View& view, tb::ShotRecord& record);

/// A `Game::on_shot` that gives the sink a record of each shot. It is empty if the sink is.
[[nodiscard]] std::function<void(const tb::CapturedShot&)> recorder_for(ShotSink sink);

/// Adds one line to a shot log.
void append_as_json(const tb::ShotRecord& record, std::string& log);

}  // namespace arena
