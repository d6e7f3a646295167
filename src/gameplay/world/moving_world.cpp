#include <algorithm>
#include <cassert>
#include <tickback/moves.hpp>
#include <tickback/moving_world.hpp>

#include "gameplay/world/bounds.hpp"
#include "gameplay/world/hull.hpp"
#include "gameplay/world/moving_map_data.hpp"

namespace tb {
namespace {

using world::PreparedMover;
using world::Run;
using world::ShuttleTimes;

/// Records a run, and forgets those that no player's commands can still be in, however late they are.
/// Forgetting only here, and not as time passes, keeps the copies of players who set nothing off equal.
bool record_run(MoverState& state, const Run& run, const world::MovingMapData& data, TickRate rate) {
  const Tick settled = run.since - rate.ticks_in(1s);
  Tick horizon = settled;
  for (const Run& other : world::runs_of(state)) {
    if (other.mover == run.mover || other.mover >= data.movers.size()) continue;
    if (!data.movers[other.mover].schedule.shuttle_times(rate).is_over(other, settled))
      horizon = std::min(horizon, other.since);
  }
  return world::record(state, run, horizon);
}

std::optional<Run> as_run(const MoverRun* run, MoverId mover) {
  if (run == nullptr || !run->has_started) return std::nullopt;
  // The clamp keeps sums of ticks from overflowing, whatever a server sends.
  const Tick since{std::clamp<std::int64_t>(run->since.number, 0, std::int64_t{1} << 40)};
  return Run{since, run->is_returning, run->progress, mover};
}

/// The run that a trigger starts, if it changes anything.
std::optional<Run> started(const std::optional<Run>& run, const ShuttleTimes& times, Run next, bool holds) {
  const Tick now = next.since;
  if (!run) return next;
  if (times.stays) return std::nullopt;
  if (times.is_over(*run, now)) return next;
  // One that turned back from a squeeze goes all the way home.
  if (run->returning) return std::nullopt;
  // Renewing a wait only when half is gone spares the other players an update at every tick.
  if (times.departure(*run) - now > (holds ? times.wait / 2 : 0)) return std::nullopt;
  next.progress = times.progress(*run, Moment::at(now)) / Moment::per_tick;
  return !holds && next.progress == times.travel ? std::nullopt : std::optional(next);
}

}  // namespace

std::size_t MovingWorld::mover_count() const { return data_->movers.size(); }

std::optional<Run> MovingWorld::run_of(MoverId mover) const {
  return runs_.read ? as_run(runs_.read(data_->movers[mover].run), mover) : world::run_of(state_, mover);
}

/// A MoverState forgets the run of a shuttle that stays, and keeps a latch in its place.
bool MovingWorld::has_left_for_good(MoverId mover, const ShuttleTimes& times) const {
  const std::optional<std::size_t>& latch = data_->movers[mover].latch;
  return times.stays && !runs_.read && (!latch || world::is_latched(state_, *latch));
}

std::int64_t MovingWorld::triggered_progress(MoverId mover, const ShuttleTimes& times) const {
  if (const std::optional<Run> run = run_of(mover)) return times.progress(*run, now_);
  return has_left_for_good(mover, times) ? times.far_end() : 0;
}

MoverPose MovingWorld::pose(MoverId mover) const {
  assert(mover < data_->movers.size());
  const PreparedMover& prepared = data_->movers[mover];
  if (prepared.kind == Mover::Kind::train) return prepared.schedule.train_pose(rate_.time_of(now_));
  if (prepared.kind == Mover::Kind::turntable) return prepared.schedule.turntable_pose(rate_.time_of(now_));
  const ShuttleTimes times = prepared.schedule.shuttle_times(rate_);
  const std::int64_t progress =
      mode_ == MoverMode::cycling ? times.cycling_progress(now_, rate_) : triggered_progress(mover, times);
  if (progress == 0) return {};
  return prepared.schedule.shuttle_pose(static_cast<double>(progress) / static_cast<double>(times.far_end()));
}

Vec3 MovingWorld::to_mover(MoverId mover, Vec3 point) const {
  const MoverPose now = pose(mover);
  return data_->movers[mover].to_rest(now, point);
}

Vec3 MovingWorld::from_mover(MoverId mover, Vec3 point) const {
  const MoverPose now = pose(mover);
  return data_->movers[mover].from_rest(now, point);
}

Trace MovingWorld::sweep(Vec3 from, Vec3 to, const Bounds& box) const {
  Trace best = data_->still.sweep(from, to, box);
  if (best.started_solid) return best;
  data_->range_index.near({from, to, box}, [&](std::size_t id) {
    best = world::shorter(best, data_->movers[id].sweep(pose(static_cast<MoverId>(id)), from, to, box));
    return true;
  });
  return best;
}

Trace MovingWorld::ray(Vec3 from, Vec3 to) const {
  Trace best = data_->still.ray(from, to);
  if (best.started_solid) return best;
  data_->range_index.tree().along({from, best.end, {}}, 1.F, [&](std::size_t id) {
    best = world::shorter(best, data_->movers[id].ray(pose(static_cast<MoverId>(id)), from, to));
  });
  return best;
}

Contents MovingWorld::contents(Vec3 point) const {
  Contents found = data_->still.contents(point);
  data_->range_index.near({point, point, {}}, [&](std::size_t id) {
    if (data_->movers[id].shape.contents(to_mover(static_cast<MoverId>(id), point)) == Contents::solid)
      found = Contents::solid;
    return true;
  });
  return found;
}

bool MovingWorld::overlaps_ladder(Vec3 origin, const Bounds& box) const {
  return data_->still.overlaps_ladder(origin, box);
}

std::optional<MoverId> MovingWorld::mover_under(Vec3 origin, const Bounds& box) const {
  // The smaller box is free even where rounding has put the real one in solid.
  const Bounds feeler = world::grown(box, Vec3{1, 1, 1} / -64);
  const Vec3 below = origin - Vec3{0, 0, 0.25F};
  std::optional<MoverId> under;
  float nearest = 1;
  data_->range_index.near({origin, below, box}, [&](std::size_t index) {
    const auto id = static_cast<MoverId>(index);
    const Trace down = data_->movers[id].sweep(pose(id), origin, below, feeler);
    if (!is_floor(down) || (under && std::pair(down.fraction, id) > std::pair(nearest, *under))) return true;
    nearest = down.fraction;
    under = id;
    return true;
  });
  // Of a mover and a floor that are flush, the mover counts.
  if (under && data_->still.sweep(origin, below, feeler).fraction < nearest - 0.01F) return std::nullopt;
  return under;
}

template <class Decide>
bool MovingWorld::change_run(MoverId mover, Decide decide) {
  std::optional<Run> next = decide(run_of(mover));
  if (!next) return true;
  if (!runs_.read) return record_run(state_, *next, *data_, rate_);
  MoverRun* run = runs_.change ? runs_.change(data_->movers[mover].run) : nullptr;
  if (run == nullptr) return false;
  // On the server that run can be newer than the one that was read, if another player has just changed it.
  next = decide(as_run(run, mover));
  if (next) *run = {next->since, static_cast<std::int32_t>(next->progress), true, next->returning};
  return true;
}

/// Returns false if the run could not be recorded.
bool MovingWorld::start(MoverId mover, bool holds) {
  const PreparedMover& prepared = data_->movers[mover];
  const ShuttleTimes times = prepared.schedule.shuttle_times(rate_);
  if (has_left_for_good(mover, times)) return true;
  const Run next{.since = now_.tick(), .mover = mover};
  if (!change_run(mover, [&](const std::optional<Run>& run) { return started(run, times, next, holds); }))
    return false;
  if (prepared.latch && !runs_.read) world::set_latch(state_, *prepared.latch);
  return true;
}

/// Keeps a shuttle where it was a tick ago, and sends it the other way from there. One that stays only
/// pauses.
bool MovingWorld::turn_back(MoverId mover) {
  const PreparedMover& prepared = data_->movers[mover];
  if (prepared.kind != Mover::Kind::shuttle || mode_ == MoverMode::cycling || !run_of(mover)) return false;
  const ShuttleTimes times = prepared.schedule.shuttle_times(rate_);
  const Tick now = now_.tick();
  return change_run(mover, [&](const std::optional<Run>& run) -> std::optional<Run> {
    if (!run) return std::nullopt;
    const std::int64_t before = times.progress(*run, Moment::at(now - 1));
    const bool was_outward = times.progress(*run, Moment::at(now)) > before;
    return Run{now, was_outward && !times.stays, before / Moment::per_tick, mover};
  });
}

}  // namespace tb
