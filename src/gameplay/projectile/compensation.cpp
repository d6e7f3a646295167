#include <algorithm>

#include "gameplay/projectile/motion.hpp"

// A projectile keeps a clock of its own. Tested against the shooter's view, it follows the frames' own time,
// so it and its targets are tested just where the frames drew them. Caught up, it follows the server's
// history.

namespace tb {
namespace {

void fly_through_history(const Step& step, Flight& flight, const Ballistics& ballistics,
                         const Collision& world, Impacts& impacts) {
  // After a long stall there is no more history than this to fly through.
  const Tick oldest = step.tick() - step.rate().ticks_in(1s);
  for (Tick tick = std::max(oldest, flight.time.tick() + 1); tick < step.tick() && !impacts.ended; ++tick) {
    const Impacts more =
        fly_since(std::min(flight.time, Moment::at(tick - 1)), flight, Moment::at(tick), step.rate(),
                  ballistics, world, step.history(tick - 1).hitboxes(), step.history(tick).hitboxes());
    for (const Impact& impact : more.all) impacts.all.push_back(impact);
    impacts.ended = more.ended;
  }
}

/// Tells the library of each impact, given where the projectile was before it made them.
void capture(const Step& step, ShotKind kind, const Flight& flight, Vec3 from, const Impacts& impacts,
             const View& tested) {
  const Vec3 direction = normalize(flight.velocity);
  for (const Impact& impact : impacts.all) {
    const float flown = distance(from, impact.point);
    // A ray that stops short of its range has met something.
    const Ray ray{impact.point - direction * flown, direction,
                  impact.kind == Impact::Kind::spent ? flown : flown + 1};
    step.capture_impact(kind, flight.launched.tick(), ray, {impact.entity, impact.part, flown, impact.point},
                        tested);
  }
}

/// A client does not predict a caught-up projectile's hits on others, so its side of the shot is the first
/// thing that the path touches on its screen.
void capture_caught_up(const Step& step, const Flight& flight, Vec3 from, const Impacts& impacts) {
  if (step.is_authoritative()) {
    if (impacts.all.size() > 0)
      capture(step, ShotKind::caught_up, flight, from, impacts, step.history(flight.time.tick()));
    return;
  }
  const View view = step.view();
  const Ray path{from, normalize(flight.position - from), distance(from, flight.position)};
  const Hit seen = path.range > 0 ? view.hitboxes().raycast(path) : Hit{};
  if (seen.entity) return step.capture_impact(ShotKind::caught_up, flight.launched.tick(), path, seen, view);
  capture(step, ShotKind::caught_up, flight, from, impacts, view);
}

}  // namespace

Impacts launch(const Step& step, Flight& flight, const Barrel& barrel, const Ballistics& ballistics,
               const Collision& world) {
  const View view = step.view();
  if (ballistics.compensation == Compensation::shooters_view) {
    const Impacts impacts = launch(flight, view.own_time(), barrel, ballistics, world, view.hitboxes());
    if (step.captures_shots()) capture(step, ShotKind::projectile, flight, barrel.eye, impacts, view);
    return impacts;
  }
  const Tick present = step.tick() - 1;
  const Moment start =
      std::clamp(view.latest_time(), Moment::at(present - step.rate().ticks_in(ballistics.longest_catch_up)),
                 Moment::at(present));
  Impacts impacts = launch(flight, start, barrel, ballistics, world, step.history(start.tick()).hitboxes());
  fly_through_history(step, flight, ballistics, world, impacts);
  if (step.captures_shots()) capture_caught_up(step, flight, barrel.eye, impacts);
  return impacts;
}

Impacts fly(const Step& step, Flight& flight, const Ballistics& ballistics, const Collision& world) {
  const Vec3 from = flight.position;
  Impacts impacts;
  if (ballistics.compensation == Compensation::catch_up) {
    fly_through_history(step, flight, ballistics, world, impacts);
    if (step.captures_shots()) capture_caught_up(step, flight, from, impacts);
  } else if (const View view = step.view(); view.own_time() > flight.time) {
    impacts = fly(flight, view.own_time(), step.rate(), ballistics, world, step.previous_view().hitboxes(),
                  view.hitboxes());
    if (step.captures_shots()) capture(step, ShotKind::projectile, flight, from, impacts, view);
  }
  return impacts;
}

}  // namespace tb
