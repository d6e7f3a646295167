#include "base/scoped.hpp"
#include "sim/step/stepper.hpp"

namespace tb {

void Stepper::on_raycast(const View& view, const Ray& ray, const Hit& hit, const Hitboxes& tested) {
  if (!is_in_step_) return;
  const std::uint32_t number = rays_++;
  if (captures_shots() && take_if_new(ShotKind::ray, number))
    capture(ShotKind::ray, tick_, number, ray, hit, view, tested);
}

bool Step::captures_shots() const { return stepper_.captures_shots(); }

void Step::capture_impact(ShotKind kind, Tick launched, const Ray& ray, const Hit& hit,
                          const View& tested) const {
  constexpr Duration longest_remembered = std::chrono::seconds(30);
  if (kind == ShotKind::projectile && !stepper_.take_if_new(kind, stepper_.impacts_++)) return;
  // Earlier impacts of that launch may have gone uncounted, so this one's number is unknown.
  if (launched <= stepper_.last_uncaptured_) return;
  const std::uint32_t nth =
      stepper_.impact_numbers_.next({launched, client(), kind}, tick() - rate().ticks_in(longest_remembered));
  // A client flies a caught-up projectile on through whatever its screen showed it hitting.
  if (kind == ShotKind::caught_up && nth > 0) return;
  const std::uint32_t number =
      kind == ShotKind::caught_up ? CapturedShot::first_projectile - 1 : CapturedShot::first_projectile + nth;
  stepper_.capture(kind, launched, number, ray, hit, tested, tested.hitboxes());
}

void Stepper::capture(ShotKind kind, Tick tick, std::uint32_t number, const Ray& ray, const Hit& hit,
                      const View& view, const Hitboxes& tested) {
  const auto side = is_authoritative_ ? CapturedShot::Side::server : CapturedShot::Side::client;
  const Tracer::Cast cast{
      {side, kind, client_, tick, number, ray, hit, view}, tick_, tested, entities_.slots()};
  trace(cast);
  // A ray that the listener casts in the view is no shot.
  const Scoped outside_the_step(is_in_step_, false);
  if (game_.on_shot) game_.on_shot(cast);
}

}  // namespace tb
