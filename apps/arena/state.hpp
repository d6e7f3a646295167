#pragma once

#include <tickback/hitboxes.hpp>
#include <tickback/quake.hpp>
#include <tickback/schema.hpp>

// Everything of the arena's that travels.

namespace arena {

enum class Weapon : std::uint8_t { machinegun, shotgun, lightning, rail };

inline constexpr std::size_t max_pellets = 8;
inline constexpr int full_health = 100;
inline constexpr float world_limit = 32768;

struct Input {
  static constexpr int full_stick = 31;

  tb::Angles aim;
  std::int8_t forward = 0, side = 0;
  bool jump = false, crouch = false, fire = false;
  Weapon weapon = Weapon::machinegun;

  void describe(tb::Schema& s) const {
    s.field("aim", aim).look();
    s.field("forward", forward, tb::Range{-full_stick, full_stick});
    s.field("side", side, tb::Range{-full_stick, full_stick});
    s.field("jump", jump).button();
    s.field("crouch", crouch).button();
    s.field("fire", fire).trigger();
    s.field("weapon", weapon, Weapon::rail);
  }
};

struct Player {
  tb::quake::Body body;
  tb::Angles aim;
  float turned = 0;  ///< Added to the input's yaw, so that a spawn can turn the player.
  float crouch = 0;  ///< From 0, standing, to 1.
  std::uint8_t teleports = 0;
  bool alive = true;
  int health = full_health;
  Weapon weapon = Weapon::machinegun;
  int cooldown = 0;  ///< Ticks until the next shot.
  int frags = 0;
  tb::Tick respawn_at;  ///< Not described, so for the server alone.

  void describe(tb::Schema& s) const {
    s.field("origin", body.origin, tb::Grid{1.F / 256, world_limit}).others_see(1.F / 8).lerp();
    s.field("velocity", body.velocity, tb::Grid{1.F / 256, 8192}).owner_only();
    s.field("on_ground", body.on_ground).owner_only();
    s.field("jump_held", body.jump_held).owner_only();
    s.field("water_jump_left", body.water_jump_left, tb::Grid{1.F / 1024, 2}).owner_only();
    s.field("aim", aim).lerp();
    s.field("turned", turned, tb::Angle{}).owner_only();
    s.field("crouch", crouch, tb::Grid{1.F / 1024, 1}).others_see(1.F / 16).lerp();
    s.field("teleports", teleports, tb::Range{0, 255}).marks_teleports();
    s.field("alive", alive);
    s.field("health", health, tb::Range{0, full_health}).owner_only();
    s.field("weapon", weapon, Weapon::rail);
    s.field("cooldown", cooldown, tb::Range{0, 511}).owner_only();
    s.field("frags", frags, tb::Range{0, 1'000'000});
  }
};

/// One pull of the trigger. Anyone can work out its other pellets from its source and tick.
struct Shot {
  Weapon weapon = Weapon::machinegun;
  tb::Vec3 end;                                  ///< Of the first pellet.
  tb::Array<tb::EntityId, max_pellets> victims;  ///< Each once.
  tb::Array<std::uint8_t, max_pellets> damage;   ///< To each of them.

  void describe(tb::Schema& s) const {
    s.field("weapon", weapon, Weapon::rail);
    s.field("end", end, tb::Grid{1, 2 * world_limit});
    s.field("victims", victims);
    s.field("damage", damage, tb::Range{0, 255});
  }
};

struct Kill {
  tb::ClientId killer;  ///< Nobody, for a fall out of the world.
  tb::ClientId victim;
  Weapon weapon = Weapon::machinegun;

  void describe(tb::Schema& s) const {
    s.field("killer", killer);
    s.field("victim", victim);
    s.field("weapon", weapon, Weapon::rail);
  }
};

/// The box that the world stops.
[[nodiscard]] tb::Bounds box_of(const Player& player);
[[nodiscard]] tb::Vec3 eye_of(const Player& player);
/// A body, and a head that sinks with a crouch and leans with the aim. The dead have none.
void hitboxes_of(const Player& player, tb::Hitboxes& out);
/// Where the camera of `player` points, given the look of its input.
[[nodiscard]] tb::Angles camera_of(const Player& player, tb::Angles look);

}  // namespace arena
