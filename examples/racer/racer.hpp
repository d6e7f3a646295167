#pragma once

#include <tickback/projectile.hpp>
#include <tickback/server.hpp>
#include <tickback/world.hpp>

// Craft that fly at 1,000 m/s and fire bolts at each other. Distances are metres.

namespace racer {

inline constexpr float cruise_speed = 1000;
inline constexpr float limit = 65536;
inline constexpr tb::Vec3 nose{1, 0, 0};
inline constexpr tb::Ballistics bolt_ballistics{
    .speed = 600, .inherit = tb::Inherit::along_barrel, .range = 4000};

struct Input {
  float steer = 0;  ///< Degrees a second, to the left.
  tb::Angles aim;
  bool fire = false;

  void describe(tb::Schema& s) const {
    s.field("steer", steer, tb::Grid{1.F / 64, 32});
    s.field("aim", aim).look();
    s.field("fire", fire).trigger();
  }
};

struct Craft {
  tb::Vec3 position, velocity;
  tb::Quat heading;
  tb::Vec3 spin;
  int cooldown = 0;

  void describe(tb::Schema& s) const {
    s.field("position", position, tb::Grid{1.F / 256, limit}).lerp().moves_at(velocity);
    s.field("velocity", velocity, tb::Grid{1.F / 256, 2048});
    s.field("heading", heading, 0x1p-20F).lerp().moves_at(spin);
    s.field("spin", spin, tb::Grid{1.F / 64, 32});
    s.field("cooldown", cooldown, tb::Range{0, 256}).owner_only();
  }

  [[nodiscard]] tb::Barrel barrel(tb::Angles aim) const {
    return {position, position + tb::rotate(heading, nose * 5), tb::forward(aim), velocity};
  }
};

struct Bolt {
  tb::Flight flight;

  void describe(tb::Schema& s) const { flight.describe(s, 1.F / 16, limit); }
};

struct Fired {
  tb::Vec3 from;

  void describe(tb::Schema& s) const { s.field("from", from, tb::Raw{}); }
};

struct Landed {
  tb::Impact::Kind kind = tb::Impact::Kind::spent;

  void describe(tb::Schema& s) const { s.field("kind", kind, tb::Impact::Kind::spent); }
};

struct Race : tb::Game {
  void describe(tb::Types& types) const override {
    types.command<Input>("input");
    types.entity<Craft>("craft", {.per_client = 1}, [](const Craft& craft, tb::Hitboxes& out) {
      out.box(craft.position, {4, 3, 1}, tb::Part::body, craft.heading);
    });
    types.reckon<Craft>({});  // Drawn 250 ms in the past, a rival would be 250 m from where it is.
    types.entity<Bolt>("bolt", {.per_client = 8});
    types.reckon<Bolt>({});
    types.event<Fired>("fired");
    types.event<Landed>("landed");
  }

  void step(tb::Step& step) const override {
    Craft& me = *step.self<Craft>();
    const auto& input = step.input<Input>();
    me.spin = {0, 0, input.steer};
    me.heading = tb::normalize(tb::rotation({0, 0, 1}, input.steer * step.dt()) * me.heading);
    me.velocity = tb::rotate(me.heading, nose * cruise_speed);
    me.position += me.velocity * step.dt();

    for (auto [id, bolt] : step.own<Bolt>()) {
      if (has_landed(step, tb::fly(step, bolt.flight, bolt_ballistics, world))) step.despawn(id);
    }
    if (me.cooldown > 0) --me.cooldown;
    if (!input.fire || me.cooldown > 0) return;
    const auto* drawn = step.drawn<Craft>();
    if (drawn == nullptr) return;
    me.cooldown = step.rate().hz / 2;
    Bolt bolt;
    const tb::Impacts impacts =
        tb::launch(step, bolt.flight, drawn->barrel(input.aim), bolt_ballistics, world);
    step.emit(Fired{bolt.flight.position});
    if (!has_landed(step, impacts)) step.spawn(bolt);
  }

  static bool has_landed(tb::Step& step, const tb::Impacts& impacts) {
    if (impacts.ended) step.emit(Landed{impacts.all[0].kind});
    return impacts.ended;
  }

  void join(tb::Server& server, tb::ClientId client) override { server.spawn(Craft{}, client); }

  tb::World world;
};

}  // namespace racer
