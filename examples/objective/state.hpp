#pragma once

#include <tickback/schema.hpp>

// The game's command, entities and events. The ground is flat, at z = 0.

namespace objective {

inline constexpr float field_radius = 6000;
inline constexpr tb::Grid position_grid{1.F / 32, 16384};
inline constexpr tb::Grid velocity_grid{1.F / 32, 4096};

struct Input {
  tb::Angles aim;
  bool run = false;  ///< On foot, towards the aim. At the wheel, this is the throttle.
  bool fire = false;
  bool use = false;    ///< Gets into a car or out of it.
  bool grab = false;   ///< Picks something up, or drops it.
  bool toss = false;   ///< Throws a grenade.
  bool stash = false;  ///< Adds an item to the inventory.

  void describe(tb::Schema& s) const {
    s.field("aim", aim).look();
    s.field("run", run).button();
    s.field("fire", fire).trigger();
    s.field("use", use).impulse();
    s.field("grab", grab).impulse();
    s.field("toss", toss).impulse();
    s.field("stash", stash).impulse();
  }
};

struct Item {
  int kind = 0, count = 0, wear = 0;

  void describe(tb::Schema& s) const {
    s.field("kind", kind, tb::Range{0, 65535});
    s.field("count", count, tb::Range{0, 65535});
    s.field("wear", wear, tb::Range{0, 65535});
  }
};

struct Soldier {
  tb::Vec3 position;  ///< Relative to `car`, while that is set.
  tb::EntityId car;
  bool is_gunner = false;
  int health = 100, score = 0;
  int cooldown = 0;  ///< Ticks until the next shot.
  tb::Array<Item, 200> items;

  void describe(tb::Schema& s) const {
    s.field("position", position, position_grid).lerp().locates(32);
    s.field("car", car).attaches();
    s.field("is_gunner", is_gunner).marks_teleports();  // A change of seat is not smoothed.
    s.field("health", health, tb::Range{0, 100}).team_only().set_by_server();
    s.field("score", score, tb::Range{0, 1'000'000}).set_by_server();
    s.field("cooldown", cooldown, tb::Range{0, 255}).owner_only();
    s.field("items", items).owner_only();
  }
};

/// Its driver owns it, and so predicts it. With no driver, the server lets it roll to a stop.
struct Car {
  static constexpr tb::Vec3 drivers_seat{10, 0, 30}, gunners_seat{-30, 0, 60};

  tb::Vec3 position, velocity;
  float heading = 0;

  void describe(tb::Schema& s) const {
    s.field("position", position, position_grid).lerp().locates(80).moves_at(velocity);
    s.field("velocity", velocity, velocity_grid);
    s.field("heading", heading, tb::Angle{16}).lerp().orients();
  }
};

/// Everyone nearby predicts it.
struct Ball {
  tb::Vec3 position, velocity;

  void describe(tb::Schema& s) const {
    s.field("position", position, position_grid).lerp().locates(20);
    s.field("velocity", velocity, velocity_grid);
  }
};

/// The flag, or a weapon. Whoever carries it owns it.
struct Loot {
  static constexpr tb::Vec3 in_hand{0, 0, 48};

  tb::Vec3 position;  ///< Relative to `carrier`, while that is set.
  tb::EntityId carrier;
  bool is_flag = false;

  void describe(tb::Schema& s) const {
    s.field("position", position, position_grid).lerp().locates(16);
    s.field("carrier", carrier).attaches();
    s.field("is_flag", is_flag);
  }
};

/// Its thrower predicts it, and the server flies it on if the thrower leaves.
struct Grenade {
  tb::Vec3 position, velocity;
  tb::Tick explodes_at;

  void describe(tb::Schema& s) const {
    s.field("position", position, position_grid).lerp().locates(8).moves_at(velocity);
    s.field("velocity", velocity, velocity_grid);
    s.field("explodes_at", explodes_at);
  }
};

struct Enemy {
  tb::Vec3 position;
  float heading = 0;

  void describe(tb::Schema& s) const {
    s.field("position", position, position_grid).others_see(0.5F).lerp().locates(32);
    s.field("heading", heading, tb::Angle{16}).owner_only();
  }
};

struct Prop {
  tb::Vec3 position;
  int dents = 0;

  void describe(tb::Schema& s) const {
    s.field("position", position, tb::Grid{1, 16384}).locates(12);
    s.field("dents", dents, tb::Range{0, 255});
  }
};

struct Shot {
  tb::EntityId victim;

  void describe(tb::Schema& s) const { s.field("victim", victim); }
};

struct Kick {
  tb::EntityId ball;

  void describe(tb::Schema& s) const { s.field("ball", ball); }
};

}  // namespace objective
