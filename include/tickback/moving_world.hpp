#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <tickback/collision.hpp>
#include <tickback/export.hpp>
#include <tickback/movers.hpp>
#include <tickback/time.hpp>

namespace tb {

struct Map;

namespace world {
struct MovingMapData;
struct Run;
struct ShuttleTimes;
}  // namespace world

/// A map's world, movers and triggers, prepared for queries. Make one when the map loads. It never changes
/// and does not keep the Map. Copies share their data.
class TB_API MovingMap {
 public:
  MovingMap();
  /// The map's numbers must be finite and its counts within their limits. That holds for any map that was
  /// parsed.
  explicit MovingMap(const Map& map);

  /// One for each shuttle, and for each trigger that fires once.
  [[nodiscard]] std::size_t run_count() const;

 private:
  friend class MovingWorld;

  std::shared_ptr<const world::MovingMapData> data_;
};

/// What movers did to a player in one tick.
struct Carried {
  /// From the mildest to the worst.
  enum class Fate : std::uint8_t {
    free,
    freed,    ///< Was already in a mover, as after a spawn or a merge, and is now at the nearest free spot.
    crushed,  ///< Was squeezed by a mover that cannot turn back, and is now at the nearest free spot.
    trapped,  ///< Had no free spot within 256 units, and is now at the nearest free spawn, if there is one.
  };

  Vec3 origin;
  float turn = 0;  ///< Degrees to add to the player's yaw.
  Fate fate = Fate::free;
};

/// One command's move, as triggers see it.
struct Passage {
  Vec3 from, to;  ///< The origin before and after.
  Bounds box;
  float yaw = 0;
  bool use = false;
  float gravity = Trigger::usual_gravity;  ///< The player's, in units a second squared.
};

/// What triggers ask the game to do to a player. Of several teleports or pushes, the map's first counts.
struct Touched {
  std::optional<Trigger::Teleport> teleport;
  std::optional<Vec3> push;
  float damage = 0;  ///< Damage a second.
};

/// The world at one moment, with its movers in place. It is cheap to make, and allocates nothing. A command
/// makes one for its own tick, calls `carry`, moves the player through it, and calls `touch`.
class TB_API MovingWorld final : public Collision {
 public:
  /// `map` must outlive it, and so must whatever `runs` refers to.
  MovingWorld(const MovingMap& map, MoverRuns runs, TickRate rate, Moment now)
      : data_(map.data_.get()), runs_(std::move(runs)), mode_(MoverMode::triggered), rate_(rate), now_(now) {}
  /// Copies `state`, and `state()` then has the changes. `map` must outlive it.
  MovingWorld(const MovingMap& map, const MoverState& state, MoverMode mode, TickRate rate, Moment now)
      : data_(map.data_.get()), state_(state), mode_(mode), rate_(rate), now_(now) {}

  /// Against a turntable, the box counts as turned with it.
  [[nodiscard]] Trace sweep(Vec3 from, Vec3 to, const Bounds& box) const override;
  [[nodiscard]] Trace ray(Vec3 from, Vec3 to) const override;
  [[nodiscard]] Contents contents(Vec3 point) const override;
  [[nodiscard]] bool overlaps_ladder(Vec3 origin, const Bounds& box) const override;

  [[nodiscard]] std::size_t mover_count() const;
  /// Offsets are multiples of 1/256, so that rounding cannot make a rider creep.
  [[nodiscard]] MoverPose pose(MoverId mover) const;
  /// `to_mover` converts a world point to where it would be with the mover at rest. `from_mover` converts it
  /// back.
  [[nodiscard]] Vec3 to_mover(MoverId mover, Vec3 point) const;
  [[nodiscard]] Vec3 from_mover(MoverId mover, Vec3 point) const;
  /// The mover that a player's box is standing on, if any.
  [[nodiscard]] std::optional<MoverId> mover_under(Vec3 origin, const Bounds& box) const;

  /// Brings a player from the tick before to this one: carries a rider, and pushes anyone whom a mover runs
  /// into. A shuttle that would squeeze the player turns back, which changes the state.
  [[nodiscard]] Carried carry(Vec3 origin, Vec3 velocity, const Bounds& box);
  /// Fires the triggers along a move. That may change the state, but no mover moves because of it until the
  /// next tick.
  [[nodiscard]] Touched touch(const Passage& passage);

  [[nodiscard]] const MoverState& state() const { return state_; }

 private:
  class TB_HIDDEN Carry;

  [[nodiscard]] bool sets_off(const Trigger& trigger, const Passage& passage) const;
  [[nodiscard]] std::optional<world::Run> run_of(MoverId mover) const;
  [[nodiscard]] bool has_left_for_good(MoverId mover, const world::ShuttleTimes& times) const;
  [[nodiscard]] std::int64_t triggered_progress(MoverId mover, const world::ShuttleTimes& times) const;
  /// Starts a new run, if `decide` returns one for the last. Returns false if that could not be recorded.
  template <class Decide>
  bool change_run(MoverId mover, Decide decide);
  [[nodiscard]] bool has_fired(std::size_t trigger) const;
  /// Returns false if another player turns out to have been first.
  bool mark_fired(std::size_t trigger);
  bool start(MoverId mover, bool holds);
  bool turn_back(MoverId mover);

  const world::MovingMapData* data_;
  MoverRuns runs_;  ///< If it is empty, `state_` is used.
  MoverState state_;
  MoverMode mode_;
  TickRate rate_;
  Moment now_;
};

}  // namespace tb
