#pragma once

#include <cstddef>
#include <optional>
#include <tickback/movers.hpp>
#include <vector>

#include "gameplay/world/mover_schedule.hpp"
#include "gameplay/world/solids.hpp"

namespace tb::world {

/// A mover, prepared for queries.
struct PreparedMover {
  Mover::Kind kind;
  Solids shape;  ///< At rest.
  Vec3 pivot;    ///< At height zero, so that turning leaves heights exact.
  MoverSchedule schedule;
  std::optional<std::size_t> latch;  ///< Set once a shuttle that stays has started.
  std::size_t run = 0;               ///< A shuttle's number among the MoverRuns.

  [[nodiscard]] Vec3 to_rest(const MoverPose& pose, Vec3 point) const;
  [[nodiscard]] Vec3 from_rest(const MoverPose& pose, Vec3 point) const;
  [[nodiscard]] Trace sweep(const MoverPose& pose, Vec3 from, Vec3 to, const Bounds& box) const;
  [[nodiscard]] Trace ray(const MoverPose& pose, Vec3 from, Vec3 to) const;
};

/// What a MovingMap holds.
struct MovingMapData {
  World still;
  std::vector<Vec3> spawns;

  std::vector<PreparedMover> movers;
  std::vector<Bounds> ranges;  ///< For each mover, around all the places where it can be.
  BoxIndex range_index;

  std::vector<Trigger> triggers;
  std::vector<Bounds> trigger_ranges;  ///< A move that keeps out of one cannot set its trigger off.
  Bvh trigger_index{std::span<const Bounds>{}};
  std::vector<std::optional<std::size_t>> trigger_latches;
  /// Of those that fire once: the number among the MoverRuns.
  std::vector<std::optional<std::size_t>> trigger_runs;
  std::size_t run_count = 0;
};

/// A box around every place where a mover can be. `rest` is the box around its brushes.
[[nodiscard]] Bounds range_of(const Mover& mover, const Bounds& rest);
/// A box that a move must enter to set the trigger off.
[[nodiscard]] Bounds range_of(const Trigger& trigger);

}  // namespace tb::world
