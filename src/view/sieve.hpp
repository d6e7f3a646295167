#pragma once

#include <tickback/rows.hpp>

#include "state/layout.hpp"

namespace tb {

/// Limits a view's lists to the entities of one type whose last snapshot puts them near a point.
struct Vicinity {
  TypeKey type = nullptr;
  Vec3 centre;
  float radius = 0;
};

/// Tells whether a record lies in a vicinity. Most are turned away by a rough place: one word, with the top
/// nine bits of each coordinate. A server keeps those side by side, so that it need not touch the records at
/// all.
class Sieve {
 public:
  Sieve(const Layout& layout, const Vicinity& vicinity) : layout_(layout), vicinity_(vicinity) {
    if (!has_grid(layout)) return;
    const Lane& lane = layout.lanes[layout.fields[*layout.locator].first];
    const auto corner = [&](float side) {
      bool clamped = false;
      const Vec3 place = vicinity.centre + Vec3{side, side, side};
      return pack(lane, std::array{lane.encode(place.x, clamped), lane.encode(place.y, clamped),
                                   lane.encode(place.z, clamped)});
    };
    low_ = corner(-vicinity.radius - lane.step);
    high_ = corner(vicinity.radius + lane.step);
  }

  [[nodiscard]] static Code rough_place(const Layout& layout, Codes lanes) {
    if (!has_grid(layout)) return 0;
    const FieldLayout& field = layout.fields[*layout.locator];
    return pack(layout.lanes[field.first], field.of(lanes));
  }

  [[nodiscard]] bool may_pass(Code rough) const {
    // Each subtraction leaves a coordinate's guard bit set unless it had to borrow.
    return (((rough | guards) - low_) & ((high_ | guards) - rough) & guards) == guards;
  }
  [[nodiscard]] bool passes(Codes lanes) const {
    if (!layout_.locator) return true;
    const Vec3 offset = layout_.location(lanes) - vicinity_.centre;
    return dot(offset, offset) <= vicinity_.radius * vicinity_.radius;
  }

 private:
  static constexpr int bits = 9;
  static constexpr Code guards = (1U | 1U << (bits + 1) | 1U << 2 * (bits + 1)) << bits;

  [[nodiscard]] static bool has_grid(const Layout& layout) {
    return layout.locator && layout.lanes[layout.fields[*layout.locator].first].kind == Lane::Kind::grid;
  }
  [[nodiscard]] static Code pack(const Lane& lane, Codes place) {
    const int dropped = std::max(0, bits_for(lane.largest - 1) - bits);
    const auto top = [&](Code code) { return std::min(code >> dropped, low_mask(bits)); };
    return top(place[0]) | top(place[1]) << (bits + 1) | top(place[2]) << 2 * (bits + 1);
  }

  const Layout& layout_;
  Vicinity vicinity_;
  Code low_ = 0, high_ = 0;
};

}  // namespace tb
