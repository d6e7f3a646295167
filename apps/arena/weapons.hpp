#pragma once

#include <tickback/time.hpp>

#include "arena/state.hpp"

namespace arena {

struct WeaponSpec {
  tb::Duration reload;
  std::size_t pellets;
  int damage;  ///< Of a pellet to the body.
  int head_damage;
  float spread;  ///< The widest that a pellet strays, in units sideways for each unit forward.
  float range;
  float kick;  ///< Degrees upward.
  bool automatic;
  std::optional<tb::Ballistics> bolt = std::nullopt;  ///< Without it, a shot hits at once.
};

[[nodiscard]] const WeaponSpec& spec_of(Weapon weapon);

/// Where a shot starts, and which one it is. That is all that its spread depends on.
struct Muzzle {
  tb::Vec3 eye;
  tb::Angles aim;
  tb::ClientId shooter;
  tb::Tick tick;
};

[[nodiscard]] tb::Ray pellet_ray(Weapon weapon, const Muzzle& muzzle, std::size_t pellet);
/// For a bolt.
[[nodiscard]] tb::Barrel barrel_of(const Muzzle& muzzle, tb::Vec3 shooter_velocity);

/// Recoil. The client adds it to the look that it gives as input, so the server knows nothing of it and the
/// crosshair stays true.
class ViewKick {
 public:
  /// For each of the player's own shots, when it starts.
  void kick(Weapon weapon) { lift_ += spec_of(weapon).kick; }
  void recover(tb::Duration elapsed);
  [[nodiscard]] tb::Angles applied_to(tb::Angles look) const { return {look.pitch - lift_, look.yaw}; }

 private:
  float lift_ = 0;
};

}  // namespace arena
