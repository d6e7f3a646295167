#pragma once

#include <cstdint>
#include <tickback/export.hpp>
#include <tickback/math.hpp>

namespace tb {

/// How far a move through the world got.
struct Trace {
  float fraction = 1;  ///< How much of the move was free; 0 if it started solid.
  Vec3 end;
  Vec3 normal;  ///< The normal of the surface that stopped the move; zero if none did.
  bool started_solid = false;

  [[nodiscard]] bool blocked() const { return fraction < 1; }
};

enum class Contents : std::uint8_t { empty, solid, water, slime, lava };

/// The world as movement and shots see it. Implement it over your engine's physics, or load a `World`.
/// Equal questions must get equal answers on the server and on every client.
class TB_API Collision {
 public:
  virtual ~Collision() = default;

  /// Moves a player-sized `box`, given relative to its origin, from one point towards another.
  [[nodiscard]] virtual Trace sweep(Vec3 from, Vec3 to, const Bounds& box) const = 0;
  /// Follows a shot or a line of sight, which passes through what blocks players only.
  [[nodiscard]] virtual Trace ray(Vec3 from, Vec3 to) const { return sweep(from, to, {}); }
  [[nodiscard]] virtual Contents contents(Vec3 /*point*/) const { return Contents::empty; }
  /// Whether a box at `origin` overlaps something that a player can climb.
  [[nodiscard]] virtual bool overlaps_ladder(Vec3 /*origin*/, const Bounds& /*box*/) const { return false; }
};

}  // namespace tb
