#include "tools/demo/follower.hpp"

namespace tb::demo {

Follower::Follower(Adapter& adapter, const ReplayHistory& history)
    : adapter_(adapter),
      history_(history),
      blended_(adapter.slots(), history.snapshots(), adapter.params().rate),
      truth_(adapter.slots(), history.snapshots(), adapter.params().rate),
      look_(adapter.registry().command().prototype) {
  for (std::unique_ptr<Frame>* frame : {&earlier_, &later_})
    *frame =
        std::make_unique<Frame>(Frame{{adapter.slots(), history.snapshots(), adapter.params().rate}, look_});
}

void Follower::clear() { earlier_->time = later_->time = std::nullopt; }

bool Follower::needs_more(Moment now) {
  if (later_->time && *later_->time <= now) {
    // A command that comes after neutral ones can be of an older frame than theirs.
    if (later_->time >= earlier_->time) std::swap(earlier_, later_);
    later_->time.reset();
  }
  return !later_->time;
}

void Follower::add(const CommandRecord& command) {
  // At a low frame rate, several commands are of one frame.
  if (earlier_->time && command.stamp == earlier_->stamp) return;
  history_.pose_as_drawn(command, later_->interpolator);
  later_->interpolator.finish();
  later_->time = View(later_->interpolator).own_time();
  later_->stamp = command.stamp;
  adapter_.registry().command().exact.unpack(adapter_.input(command.input), later_->input.data());
}

void Follower::show(Moment now) {
  Frame& nearest = earlier_->time ? *earlier_ : *later_;
  look_ = nearest.time ? nearest.input : adapter_.registry().command().prototype;
  shown_ = nearest.time ? &nearest.interpolator : &truth_;
  if (!nearest.time) {
    history_.pose_truth(now, truth_);
    return truth_.finish();
  }
  if (!earlier_->time || !later_->time || now <= *earlier_->time) return;
  const float fraction = static_cast<float>(now.units - earlier_->time->units) /
                         static_cast<float>(later_->time->units - earlier_->time->units);
  blend(now, fraction);
  blend_look(fraction);
  shown_ = &blended_;
}

void Follower::blend(Moment now, float fraction) {
  const auto between = [&](std::int64_t from, std::int64_t to) {
    return from + static_cast<std::int64_t>(static_cast<double>(to - from) * static_cast<double>(fraction));
  };
  ViewStamp times{.others = {between(earlier_->stamp.others.units, later_->stamp.others.units)},
                  .own = now,
                  .packets = {}};
  times.ahead = between(earlier_->stamp.ahead, later_->stamp.ahead);
  times.dead_reckons = earlier_->stamp.dead_reckons;
  blended_.copy_entities(earlier_->interpolator, times);

  Entities& entities = blended_.entities();
  const Entities& later = later_->interpolator.entities();
  for (const Slot slot : blended_.posed()) {
    if (!entities.id(slot) || entities.id(slot) != later.id(slot)) continue;
    const Layout& layout = entities.slots().type_of(slot).exact;
    if (layout.teleports_of(entities.object(slot)) == layout.teleports_of(later.object(slot)))
      layout.mix_from(later.object(slot), 1 - fraction, entities.object(slot));
  }
}

void Follower::blend_look(float fraction) {
  const Layout& layout = adapter_.registry().command().exact;
  for (const FieldLayout& field : layout.fields) {
    if (field.latch != Latch::look || field.shape != FieldLayout::Shape::numbers) continue;
    for (const QuantizedScalar& scalar : field.of(std::span(layout.scalars))) {
      if (!scalar.is_float()) continue;
      const auto start = scalar.get<float>(look_.data());
      scalar.put(scalar.wrap(start + scalar.wrap(scalar.get<float>(later_->input.data()) - start) * fraction),
                 look_.data());
    }
  }
}

}  // namespace tb::demo
