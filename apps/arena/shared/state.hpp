#pragma once

#include <tickback/blitz.hpp>
#include <tickback/doom.hpp>
#include <tickback/hitboxes.hpp>
#include <tickback/map.hpp>
#include <tickback/projectile.hpp>
#include <tickback/quake.hpp>
#include <tickback/riding.hpp>
#include <tickback/schema.hpp>

#include "arena/shared/assets.hpp"
#include "arena/shared/resources.hpp"

// The arena's command, entities and events. Its messages are in messages.hpp.

namespace arena {

enum class Weapon : std::uint8_t { machinegun, shotgun, lightning, rail, rocket, grenade, laser };

/// In free-for-all, all who play are `free`. A side's number is its `tb::Team`.
enum class Side : std::uint8_t { free, red, blue, spectator };

/// Counts through a level's `ItemSites`.
using ItemNumber = std::uint16_t;

inline constexpr std::size_t max_items = 256;
inline constexpr std::size_t max_pellets = 8;
inline constexpr int full_health = 100;
inline constexpr float world_limit = 32768;
inline constexpr tb::Grid coarse_position{1, 2 * world_limit};
inline constexpr tb::Range item_numbers{0, max_items - 1};

struct Input {
  static constexpr int full_stick = 31;

  tb::Angles aim;
  std::int8_t forward = 0, side = 0;
  bool jump = false, crouch = false, fire = false, use = false;
  bool turn_around = false;  ///< With Doom's movement.
  Weapon weapon = Weapon::machinegun;

  void describe(tb::Schema& s) const {
    s.field("aim", aim).look();
    s.field("forward", forward, tb::Range{-full_stick, full_stick});
    s.field("side", side, tb::Range{-full_stick, full_stick});
    s.field("jump", jump).button();
    s.field("crouch", crouch).button();
    s.field("fire", fire).trigger();
    s.field("use", use).button();
    s.field("turn_around", turn_around).button();
    s.field("weapon", weapon, Weapon::laser);
  }
};

struct Player {
  static constexpr std::size_t max_grabbed = 4;

  /// All three movement models keep the origin, the velocity in units a second and `on_ground` here.
  tb::quake::Body body;
  tb::doom::Body doom;
  tb::blitz::Body blitz;
  tb::MoverState recorded_movers;  ///< Demos of format 1 keep the doors here. Otherwise it is all zero.
  tb::Ride ride;

  tb::Angles aim;
  float turned = 0;  ///< Added to the input's yaw, so that a spawn or a turntable can turn the player.
  float crouch = 0;  ///< How far the head is lowered.
  float eye = 22;    ///< Above the origin.
  std::uint8_t teleports = 0;
  bool alive = true;
  /// It has been killed, but moves on until its client has run the `Collapse`, so that it is not pulled back.
  bool is_collapsing = false;
  tb::Tick died_at;
  /// A spectator flies through everything, is never `alive`, and is not to be drawn.
  Side side = Side::free;
  int health = full_health;  ///< Known to the player and its team.
  int armour = 0;
  /// All the damage that the map has done to it. It wraps, and the server takes each rise from `health`.
  std::uint8_t burns = 0;
  /// Below zero, it is owed: the player fired from a pickup that went to another.
  std::array<int, 4> ammunition{};
  /// Pickups just taken, which the player's view may still show.
  tb::Array<ItemNumber, max_grabbed> grabbed;
  tb::Tick grabbed_at;
  Weapon weapon = Weapon::machinegun;
  int cooldown = 0;  ///< Ticks until the next shot.
  // These are not described, so only the server has them.
  std::uint8_t burns_taken = 0;
  bool death_announced = false;
  const tb::Spawn* next_spawn = nullptr;  ///< Points into the level, once chosen for a dead player.

  [[nodiscard]] int& carried(Resource resource);
  [[nodiscard]] int carried(Resource resource) const;
  [[nodiscard]] int room_for(Resource resource) const { return most_carried(resource) - carried(resource); }
  [[nodiscard]] bool has_grabbed(ItemNumber item) const;
  void describe(tb::Schema& s) const;
};

/// A pickup, a cache or a station. `amount_shown` says whether there is anything to draw.
struct Item {
  ItemNumber site = 0;
  tb::Vec3 origin;
  Model model = Model::health;
  Stock stock;
  std::uint8_t users = 1;  ///< How many shared its flow when it was last drawn from.

  void describe(tb::Schema& s) const {
    s.field("site", site, item_numbers);
    s.field("origin", origin, coarse_position).locates();
    s.field("model", model, Model::last);
    s.field("left", stock.left, tb::Range{0, Supply::max_capacity});
    s.field("since", stock.since);
    s.field("users", users, tb::Range{1, 255});
  }
};

/// The rules that a step reads and that may change during a map.
struct Tuning {
  tb::quake::Settings physics{};
  float air_control = tb::doom::Settings{}.air_control;
  float ice_move_factor = 0;
  float blitz_scale = tb::blitz::Settings{}.scale;
  bool dead_may_shoot = false;

  void describe(tb::Schema& s) const;
  [[nodiscard]] bool operator==(const Tuning& other) const;
};

/// A rocket, a grenade or a laser bolt.
struct Bolt {
  tb::Flight flight;
  Weapon weapon = Weapon::rocket;
  tb::Tick fired;

  void describe(tb::Schema& s) const {
    flight.describe(s, 1.F / 8, 2 * world_limit);
    s.field("weapon", weapon, Weapon::laser);
    s.field("fired", fired).owner_only();
  }
};

/// The end of a bolt.
struct Blast {
  Weapon weapon = Weapon::rocket;
  tb::Vec3 point;
  tb::EntityId victim;  ///< Of a direct hit.

  void describe(tb::Schema& s) const {
    s.field("weapon", weapon, Weapon::laser);
    s.field("point", point, tb::Grid{1.F / 256, 2 * world_limit});
    s.field("victim", victim);
  }
};

/// With Doom's movement: the running animation starts.
struct Run {
  void describe(tb::Schema& /*s*/) const {}
};

/// One pull of the trigger. Anyone can work out its other pellets from its source and tick.
struct Shot {
  Weapon weapon = Weapon::machinegun;
  tb::Vec3 end;                                  ///< Of the first pellet.
  tb::Array<tb::EntityId, max_pellets> victims;  ///< Each once.
  tb::Array<std::uint8_t, max_pellets> damage;   ///< To each of them.

  void describe(tb::Schema& s) const {
    s.field("weapon", weapon, Weapon::laser);
    s.field("end", end, tb::Grid{1, 2 * world_limit});
    s.field("victims", victims);
    s.field("damage", damage, tb::Range{0, 255});
  }
};

struct Kill {
  tb::ClientId killer;  ///< Nobody, for a death by the map.
  tb::ClientId victim;
  Weapon weapon = Weapon::machinegun;

  void describe(tb::Schema& s) const {
    s.field("killer", killer);
    s.field("victim", victim);
    s.field("weapon", weapon, Weapon::laser);
  }
};

/// An effect: the push of a bullet.
struct Knock {
  tb::Vec3 push;  ///< Units a second.

  void describe(tb::Schema& s) const { s.field("push", push, tb::Grid{1, 2048}); }
};

/// An effect: a player who has been killed stops running.
struct Collapse {
  tb::EntityId life;

  void describe(tb::Schema& s) const { s.field("life", life); }
};

/// Tells a player of damage from another.
struct Hurt {
  tb::ClientId attacker;
  tb::Vec3 from;  ///< The shooter, or the blast.
  int damage = 0;

  void describe(tb::Schema& s) const {
    s.field("attacker", attacker);
    s.field("from", from, coarse_position);
    s.field("damage", damage, tb::Range{0, 255});
  }
};

/// A sound that no other event implies. It comes from the player that the event is about.
struct Noise {
  Sound sound = Sound::jump;
  tb::Vec3 point;

  void describe(tb::Schema& s) const {
    s.field("sound", sound, Sound::last);
    s.field("point", point, tb::Grid{8, 2 * world_limit});
  }
};

/// A step's claim on an item, told to that player alone. Play `sound` when it starts. Even confirmed, it is
/// only a claim: a `Gain` follows with the server's ruling.
struct Grab {
  ItemNumber site = 0;
  int amount = 0;
  Sound sound = Sound::health;

  void describe(tb::Schema& s) const {
    s.field("site", site, item_numbers);
    s.field("amount", amount, tb::Range{0, 511});
    s.field("sound", sound, Sound::last);
  }
};

/// What a player really got from a `Grab` or from another player. It is 0 for the loser of a race.
struct Gain {
  Resource resource = Resource::health;
  int amount = 0;
  tb::ClientId giver;  ///< Nobody, for an item.

  void describe(tb::Schema& s) const {
    s.field("resource", resource, Resource::rockets);
    s.field("amount", amount, tb::Range{0, 511});
    s.field("giver", giver);
  }
};

inline constexpr float full_crouch = 18;

/// The box that the world stops, about the origin.
[[nodiscard]] tb::Bounds box_of(const Player& player);
/// Whether players who stood at these two origins would overlap or touch.
[[nodiscard]] bool are_in_each_others_way(tb::Vec3 one, tb::Vec3 other);
[[nodiscard]] tb::Vec3 eye_of(const Player& player);
/// A body, and a head that sinks with a crouch and leans with the aim. The dead have none.
void hitboxes_of(const Player& player, tb::Hitboxes& out);
/// Where the camera of `player` points, given the look of its input.
[[nodiscard]] tb::Angles camera_of(const Player& player, tb::Angles look);

}  // namespace arena
