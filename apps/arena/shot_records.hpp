#pragma once

#include <functional>
#include <tickback/shots.hpp>
#include <tickback/view.hpp>

#include "arena/weapons.hpp"

namespace arena {

/// Takes each ray that one end fires. The record lasts for the call.
using ShotSink = std::function<void(const tb::ShotRecord&)>;

/// A player's number in shot logs: its seat, or from 10,000 up for a recorded target.
[[nodiscard]] std::uint32_t number_of(tb::EntityId id, const tb::View& view);

/// Lists every other living player that a view shows.
void list_targets(const tb::View& view, tb::ClientId shooter, std::vector<tb::ShotRecord::Target>& targets);

[[nodiscard]] constexpr std::uint64_t shot_number(tb::Tick tick, std::size_t pellet) {
  return static_cast<std::uint64_t>(tick.number) * max_pellets + pellet;
}

/// Fills in what identifies a ray.
void name_ray(const Muzzle& muzzle, std::size_t pellet, const tb::Ray& ray, tb::ShotRecord& record);

}  // namespace arena
