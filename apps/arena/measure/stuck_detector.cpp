#include "arena/measure/stuck_detector.hpp"

#include <algorithm>
#include <utility>

#include "arena/shared/state.hpp"

namespace arena {
namespace {

bool has_thrown(const tb::Trigger& trigger, const Player& player) {
  return trigger.effect == tb::Trigger::Effect::push &&
         tb::distance(player.body.velocity, trigger.push) < 64 &&
         tb::distance(player.body.origin, (trigger.volume.min + trigger.volume.max) / 2) < 128;
}

}  // namespace

void StuckDetector::check(tb::Server& server, const Level& level) {
  constexpr tb::Duration too_long = 10 * interval;
  // Rounding leaves a player a hair inside a surface now and then. A rider whose commands are late is behind
  // its lift.
  constexpr tb::Vec3 slack{1, 1, 1};
  std::erase_if(records_, [&](const auto& entry) { return !server.owner(entry.first); });
  for (const auto [id, player] : server.all<Player>()) {
    if (!server.owner(id) || player.side == Side::spectator) continue;
    Record& record = records_.try_emplace(id, Record{.teleports = player.teleports}).first->second;
    const tb::Vec3 origin = player.body.origin;
    const tb::MovingWorld world = world_in(server, level);
    const bool fits =
        player.ride.mover != 0 ||
        tb::quake::fits(origin, {box_of(player).min + slack, box_of(player).max - slack}, world);
    record.in_solid = fits ? tb::Duration{} : record.in_solid + interval;
    if (record.in_solid == too_long) ++counts_.stuck;

    if (std::ranges::any_of(level.map.triggers, [&flier = player](const tb::Trigger& trigger) {
          return has_thrown(trigger, flier);
        }))
      ++counts_.throws;
    const bool below = origin.z < level.map.world.bounds().min.z;
    const bool riding = player.ride.grip == 1 && player.ride.shift != tb::Vec3{};
    if (!std::exchange(record.below, below) && below) ++counts_.fell_out;
    if (!std::exchange(record.riding, riding) && riding) ++counts_.rides;
    if (std::exchange(record.teleports, player.teleports) != player.teleports) ++counts_.teleports;
  }
}

}  // namespace arena
