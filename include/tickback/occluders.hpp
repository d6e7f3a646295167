#pragma once

#include <cstdint>
#include <memory>
#include <tickback/export.hpp>
#include <tickback/math.hpp>

namespace tb {

struct Map;

namespace world {
class SliceGrid;
}

/// Proves that one box cannot be seen from another, so that a server can withhold an enemy from a wallhack.
/// It knows what stops a ray in the map's still world; doors and lifts hide nothing. What no spawn or
/// teleporter's exit leads to counts as solid, as does whatever is within 1/32 unit of a brush.
///
/// Queries allocate nothing, and may run on many threads at once. Copies share their data, of at most 32 MiB.
class TB_API Occluders {
 public:
  /// Where a pair was last found to be blocked. Any value is safe; the pair's own makes a repeat much
  /// cheaper.
  struct Hint {
    std::uint16_t slice = 0;
    std::uint8_t axis = 0, depth = 0;
  };

  /// Hides nothing.
  Occluders() = default;
  explicit Occluders(const Map& map);

  /// True only if every line from one box to the other is blocked. False does not say that any is free.
  [[nodiscard]] bool hides(const Bounds& eyes, const Bounds& target, Hint& hint) const;
  [[nodiscard]] bool hides(const Bounds& eyes, const Bounds& target) const {
    Hint none;
    return hides(eyes, target, none);
  }

  /// Cuts off parts of `box` that nothing at `start` can get to without leaving the box, such as what is
  /// beyond a wall. Smaller boxes are hidden more often.
  [[nodiscard]] Bounds confine(const Bounds& box, Vec3 start) const;

 private:
  std::shared_ptr<const world::SliceGrid> grid_;
};

}  // namespace tb
