#pragma once

#include <tickback/server.hpp>

// The game that each recipe adds to: players who walk on flat ground, at z = 0.

namespace how_to {

inline constexpr tb::Grid position_grid{1.F / 256, 8192};

struct Input {
  tb::Angles aim;
  bool walk = false;
  bool fire = false;
  bool use = false;  ///< Set it only in the frame in which the key goes down.

  void describe(tb::Schema& s) const {
    s.field("aim", aim).look();
    s.field("walk", walk).button();
    s.field("fire", fire).trigger();
    s.field("use", use).impulse();
  }
};

struct Player {
  tb::Vec3 position;  ///< Of the feet. It is relative to `vehicle`, while that is set.
  tb::Vec3 drift;     ///< What is left of a knock, in units a second.
  tb::EntityId vehicle;
  tb::Tick next_shot;
  int ammo = 10;
  int health = 100;

  void describe(tb::Schema& s) const {
    s.field("position", position, position_grid).lerp().locates(64);
    s.field("drift", drift, position_grid).owner_only();
    s.field("vehicle", vehicle).attaches();
    s.field("next_shot", next_shot).owner_only();
    s.field("ammo", ammo, tb::Range{0, 99}).owner_only();
    s.field("health", health, tb::Range{0, 100}).set_by_server();
  }
};

inline void add_hitboxes(const Player& player, tb::Hitboxes& out) {
  out.capsule(player.position + tb::Vec3{0, 0, 16}, player.position + tb::Vec3{0, 0, 32}, 16);
  out.sphere(player.position + tb::Vec3{0, 0, 56}, 8, tb::Part::head);
}

/// The level direction that the player faces.
inline tb::Vec3 ahead(const Input& input) { return tb::forward({.yaw = input.aim.yaw}); }

inline void walk(Player& player, const Input& input, float dt) {
  if (input.walk) player.position += ahead(input) * (300 * dt);
}

inline Player new_player(tb::ClientId client) {
  Player player;
  player.position.x = 400 * static_cast<float>(client.seat);
  return player;
}

struct Walkers : tb::Game {
  void describe(tb::Types& types) const override {
    types.command<Input>("input");
    types.entity<Player>("player", {.per_client = 1}, add_hitboxes);
  }

  void step(tb::Step& step) const override { walk(*step.self<Player>(), step.input<Input>(), step.dt()); }

  void join(tb::Server& server, tb::ClientId client) override { server.spawn(new_player(client), client); }
};

}  // namespace how_to
