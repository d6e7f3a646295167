#include "tools/demo/trace_writer.hpp"

#include "tools/demo/schemas.hpp"

namespace tb::demo {

void TraceWriter::on_ray(const Cast& cast) {
  ray_.side = cast.side;
  ray_.kind = cast.kind;
  ray_.shooter = cast.shooter;
  ray_.tick = cast.tick;
  ray_.number = cast.number;
  ray_.ray = cast.ray;
  ray_.hit = cast.hit;
  ray_.clamped = cast.view.clamped();
  ray_.view_age = cast.view_age();
  ray_.targets.clear();
  if (cast.hit.entity) {
    add_target(cast.hit.entity, cast.tested, cast);
  } else {
    const Hitboxes& all = cast.view.hitboxes();
    const EntityId nearest = cast.nearest_missed(Among::all);
    add_target(nearest, all, cast);
    if (nearest && !cast.view.owner(nearest)) add_target(cast.nearest_missed(Among::owned), all, cast);
  }
  write_trace(ray_, out_);
}

void TraceWriter::add_target(EntityId entity, const Hitboxes& among, const Cast& cast) {
  if (!entity) return;
  TracedRay::Target& target = ray_.targets.emplace_back(
      TracedRay::Target{entity, cast.slots.type_of(slot_of(entity)).name, cast.view.owner(entity), {}});
  std::ranges::copy_if(among.shapes(), std::back_inserter(target.hitboxes),
                       [&](const Hitbox& one) { return one.entity == entity; });
}

void TraceWriter::on_correction(const Difference& difference) {
  const Layout& layout = difference.layout;
  FieldLayout shown = difference.field;
  // An array may have hundreds of numbers, so only the first that differs is shown.
  if (shown.shape == FieldLayout::Shape::numbers && (shown.count > 4 || is_list(layout, shown))) {
    std::size_t index = 0;
    while (difference.predicted[shown.first + index] == difference.actual[shown.first + index]) ++index;
    const std::size_t lengths = is_list(layout, shown) ? 1 : 0;
    shown.name += index < lengths ? ".size" : "[" + std::to_string(index - lengths) + "]";
    shown.first += index;
    shown.count = 1;
  }
  write_trace(TracedCorrection{difference.client, difference.since, difference.until, difference.entity,
                               shown.name, std::string(layout.format(shown, difference.predicted).view()),
                               std::string(layout.format(shown, difference.actual).view())},
              out_);
}

void TraceWriter::sample() {
  for (const TracedLink& link : source_->links()) write_trace(link, out_);
  std::vector<std::uint64_t> counts = source_->traffic_counts();
  for (std::size_t i = 0; i < counts.size(); ++i) counts[i] -= counts_at_start_[i];
  write_trace(source_->traffic(counts), out_);
}

}  // namespace tb::demo
