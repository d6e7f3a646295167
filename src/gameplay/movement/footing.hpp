#pragma once

#include <tickback/quake.hpp>

// What a body stands on and in.

namespace tb::quake {

struct Immersion {
  int level = 0;  ///< 0 is dry, 1 the feet, 2 the waist and 3 the eyes.
  Contents liquid = Contents::empty;

  [[nodiscard]] bool swimming() const { return level >= 2; }
};

/// Sets `on_ground`, and snaps the body to a floor within one unit. Returns false if the body is in solid.
bool find_ground(Body& body, const Collision& world);

[[nodiscard]] Immersion immersion_of(const Body& body, const Collision& world);

/// Whether the floor falls away just ahead of a moving body.
[[nodiscard]] bool nears_edge(const Body& body, const Collision& world);

/// Whether a swimmer who faces along the flat unit vector `ahead` has a bank there to leap onto.
[[nodiscard]] bool faces_bank(const Body& body, Vec3 ahead, const Collision& world);
/// Whether a ladder is within reach in the level direction `ahead`.
[[nodiscard]] bool faces_ladder(const Body& body, Vec3 ahead, const Collision& world);

}  // namespace tb::quake
