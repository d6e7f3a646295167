#pragma once

#include <tickback/server.hpp>

struct Input {
  tb::Angles aim;
  bool walk = false;
  bool fire = false;

  void describe(tb::Schema& s) const {
    s.field("aim", aim).look();
    s.field("walk", walk).button();
    s.field("fire", fire).trigger();
  }
};

struct Player {
  tb::Vec3 eye;
  int ammo = 10;
  int cooldown = 0;  // In ticks.

  void describe(tb::Schema& s) const {
    s.field("eye", eye, tb::Grid{1.F / 256, 8192}).lerp();
    s.field("ammo", ammo, tb::Range{0, 10}).owner_only();
    s.field("cooldown", cooldown, tb::Range{0, 255}).owner_only();
  }
};

struct Target {
  tb::Vec3 centre;

  void describe(tb::Schema& s) const { s.field("centre", centre, tb::Grid{1.F / 32, 8192}).lerp(); }
};

struct Shot {
  tb::EntityId victim;

  void describe(tb::Schema& s) const { s.field("victim", victim); }
};

struct ShootingRange : tb::Game {
  void describe(tb::Types& types) const override {
    types.command<Input>("input");
    types.entity<Player>("player", {.per_client = 1});
    types.entity<Target>("target", {.unowned = 1},
                         [](const Target& target, tb::Hitboxes& out) { out.sphere(target.centre, 16); });
    types.event<Shot>("shot");
  }

  void step(tb::Step& step) const override {
    Player& me = *step.self<Player>();
    const auto& input = step.input<Input>();
    if (input.walk) me.eye += tb::right(input.aim) * (100 * step.dt());

    if (me.cooldown > 0) --me.cooldown;
    if (!input.fire || me.cooldown > 0 || me.ammo == 0) return;
    me.cooldown = step.rate().hz / 4;
    --me.ammo;

    const tb::View view = step.view();
    const auto* drawn = step.drawn<Player>();  // Null if the player was not on the screen yet.
    if (drawn != nullptr) step.emit(Shot{view.raycast({drawn->eye, tb::forward(input.aim)}).entity});
  }

  void begin(tb::Server& server) override { server.spawn(Target{}); }
  void join(tb::Server& server, tb::ClientId client) override { server.spawn(Player{}, client); }

  void tick_world(tb::Server& server) override {
    const double seconds = tb::to_seconds(server.rate().time_of(server.tick()));
    const tb::Angles bearing{.yaw = static_cast<float>(seconds * 45)};
    server.all<Target>().first()->centre = tb::forward(bearing) * 500;
  }

  void resolve(tb::Server& server) override {
    for (const auto [event, shot] : server.events<Shot>()) {
      if (server.find<Target>(shot.victim) != nullptr) ++hits;
    }
  }

  int hits = 0;
};
