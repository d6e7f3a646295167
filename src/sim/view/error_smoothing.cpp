#include "sim/view/error_smoothing.hpp"

#include "sim/view/packet_selection.hpp"

namespace tb {
namespace {

template <class T>
T read(Codes codes, std::size_t index) {
  T value;
  std::memcpy(static_cast<void*>(&value), &codes[index], sizeof value);
  return value;
}

template <class T>
void write(T value, std::span<Code> codes, std::size_t index) {
  std::memcpy(&codes[index], &value, sizeof value);
}

/// Nothing is smoothed across a respawn or a teleport.
bool is_continuous(const Layout& layout, Codes one, Codes other) {
  return is_live(one) && one[0] == other[0] &&
         layout.teleports_in(scalars_of(one)) == layout.teleports_in(scalars_of(other));
}

bool has_moved(const Layout& layout, Codes before, Codes after) {
  if (!is_continuous(layout, before, after)) return is_live(before) || is_live(after);
  return std::ranges::any_of(layout.fields, [&](const FieldLayout& field) {
    return field.lerp && field.differs(scalars_of(before), scalars_of(after));
  });
}

/// Finds what must be added to `to` to give `from`.
void subtract(const Layout& layout, Codes from, Codes to, std::span<Code> offsets) {
  for (const FieldLayout& field : layout.fields) {
    if (!field.lerp) continue;
    if (field.shape == FieldLayout::Shape::rotation) {
      write(read<Quat>(from, field.first) * inverse(read<Quat>(to, field.first)), offsets, field.first);
      continue;
    }
    for (std::size_t i = field.first; i < field.first + field.count; ++i)
      write(layout.scalars[i].wrap(read<float>(from, i) - read<float>(to, i)), offsets, i);
  }
}

void add(const Layout& layout, Codes offsets, float share, std::span<Code> pose) {
  for (const FieldLayout& field : layout.fields) {
    if (!field.lerp) continue;
    if (field.shape == FieldLayout::Shape::rotation) {
      const Quat turn = blend_rotation({}, read<Quat>(offsets, field.first), share);
      write(turn * read<Quat>(pose, field.first), pose, field.first);
      continue;
    }
    for (std::size_t i = field.first; i < field.first + field.count; ++i) {
      if (const auto offset = read<float>(offsets, i); offset != 0)
        write(layout.scalars[i].wrap(read<float>(pose, i) + offset * share), pose, i);
    }
  }
}

}  // namespace

ErrorSmoothing::ErrorSmoothing(const Slots& slots, std::int64_t length)
    : slots_(&slots),
      length_(length),
      corrected_(slots.predicted_size(), slots.memory()),
      offsets_(slots.predicted_size(), slots.memory()),
      before_(slots.predicted_size(), slots.memory()),
      after_(slots.predicted_size(), slots.memory()),
      object_(slots.memory()) {
  for (const Slots::OwnSlot& own : slots.own())
    object_.resize(std::max(object_.size(), slots.types()[own.type].prototype.size()));
}

void ErrorSmoothing::pose(const StatePair& states, std::span<Code> out) {
  blend(states, out);
  add_offsets(states.time, out);
}

void ErrorSmoothing::before_rollback(const StatePair& states) { blend(states, before_); }

bool ErrorSmoothing::after_rollback(const StatePair& states) {
  blend(states, after_);
  if (std::ranges::none_of(slots_->own(), [&](const Slots::OwnSlot& own) {
        return has_moved(slots_->layout_of(own), own.in(Codes(before_)), own.in(Codes(after_)));
      })) {
    return false;
  }

  add_offsets(states.time, before_);
  std::swap(corrected_, after_);
  has_offsets_ = false;
  for (const Slots::OwnSlot& own : slots_->own()) {
    const Layout& layout = slots_->layout_of(own);
    const Codes drawn = own.in(Codes(before_));
    const std::span<Code> corrected = own.in(std::span(corrected_));
    if (is_continuous(layout, drawn, corrected)) {
      has_offsets_ = has_offsets_ || has_moved(layout, drawn, corrected);
      subtract(layout, scalars_of(drawn), scalars_of(corrected), scalars_of(own.in(std::span(offsets_))));
    } else {
      corrected[0] = life_code(0, false);
    }
  }
  ends_at_ = {states.time.units + length_};
  return true;
}

void ErrorSmoothing::blend(const StatePair& states, std::span<Code> out) {
  const float fraction = fraction_between(states.time.tick(), states.time.tick() + 1, states.time);
  Codes from = states.from;
  Codes to = states.to;
  for (const Slots::OwnSlot& own : slots_->own()) {
    for (Codes* state : {&from, &to}) {
      if (!state->empty() && (*state)[own.offset] == rest_are_vacant) *state = {};
    }
    const std::span<Code> record = own.in(out);
    record[0] = from.empty() ? life_code(0, false) : from[own.offset];
    if (!is_live(record)) continue;

    const Layout& layout = slots_->layout_of(own);
    const Codes first = scalars_of(own.in(from));
    const bool lives_on = !to.empty() && to[own.offset] == record[0];
    layout.blend(first, lives_on ? scalars_of(own.in(to)) : first, lives_on ? fraction : 0, object_.data());
    copy_all(first, scalars_of(record).begin());
    layout.pack_lerp_fields(object_.data(), scalars_of(record));
  }
}

void ErrorSmoothing::add_offsets(Moment time, std::span<Code> pose) const {
  if (time >= ends_at_ || length_ == 0) return;
  const float share =
      std::min(1.F, static_cast<float>(ends_at_.units - time.units) / static_cast<float>(length_));
  for (const Slots::OwnSlot& own : slots_->own()) {
    const Layout& layout = slots_->layout_of(own);
    if (is_continuous(layout, own.in(pose), own.in(Codes(corrected_))))
      add(layout, scalars_of(own.in(Codes(offsets_))), share, scalars_of(own.in(pose)));
  }
}

}  // namespace tb
