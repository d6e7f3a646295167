#pragma once

#include <tickback/view.hpp>

namespace tb {

enum class ShotKind : std::uint8_t {
  ray,         ///< A call of `View::raycast` in a step.
  projectile,  ///< An impact of a projectile that is tested against its shooter's view.
  /// The first impact of a projectile that is caught up. The server tests it against the present, so that it
  /// can be dodged, and the two ends may differ by design.
  caught_up,
};

/// One shot as one end saw it. The library captures these for `Game::on_shot`, the lab and demos.
struct CapturedShot {
  enum class Side : std::uint8_t { client, server };

  /// Impacts are numbered from here, and a caught-up one just before, so that none shares a number with a
  /// ray.
  static constexpr std::uint32_t first_projectile = 1U << 19;

  Side side = Side::server;
  ShotKind kind = ShotKind::ray;
  ClientId shooter;
  Tick tick;                 ///< That of a ray's command, or of a projectile's `Flight::launched`.
  std::uint32_t number = 0;  ///< Counts the shots of that tick.
  Ray ray;                   ///< For a projectile, the last stretch of its path.
  Hit hit;
  View view;  ///< What it was tested against. It lasts only for the call.

  /// The same on both ends, and different for each of a shooter's shots.
  [[nodiscard]] static constexpr std::uint64_t id_of(Tick tick, std::uint32_t number) {
    return static_cast<std::uint64_t>(tick.number) * (2 * first_projectile) + number;
  }
  [[nodiscard]] std::uint64_t id() const { return id_of(tick, number); }
};

}  // namespace tb
