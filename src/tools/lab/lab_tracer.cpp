#include "tools/lab/lab_tracer.hpp"

namespace tb {

void LabTracer::on_ray(const Cast& cast) {
  if (cast.side == TracedRay::Side::client)
    observers_.for_each_recorder([&](Tracer& tracer) { tracer.on_ray(cast); });

  // The promise does not cover a projectile that can be dodged.
  if (cast.kind == ShotKind::caught_up) return;
  ShotRecord record{.side = cast.side,
                    .player = cast.shooter.seat,
                    .shot = cast.id(),
                    .ray = cast.ray,
                    .targets = {},
                    .hit = std::nullopt,
                    .clamped = cast.view.clamped(),
                    .part = cast.hit.part};
  // Listing every target would pose every entity, and so would change what a run costs.
  const std::span<const Hitbox> shapes = cast.tested.shapes();
  if (const auto victim = std::ranges::find(shapes, cast.hit.entity, &Hitbox::entity);
      cast.hit.entity && victim != shapes.end()) {
    record.hit = cast.hit.entity.value;
    record.targets.push_back({cast.hit.entity.value, victim->centre});
  }
  judge_.add(record);
}

void LabTracer::on_correction(const Difference& difference) {
  observers_.for_each_recorder([&](Tracer& tracer) { tracer.on_correction(difference); });
}

}  // namespace tb
