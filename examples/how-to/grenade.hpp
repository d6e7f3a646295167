#pragma once

#include <tickback/projectile.hpp>
#include <tickback/world.hpp>

#include "knock.hpp"

namespace how_to {

inline tb::World make_yard() {
  const std::array brushes{tb::box_brush({{-2000, -2000, -16}, {2000, 2000, 0}}),  // The floor.
                           tb::box_brush({{-100, 200, 0}, {500, 216, 128}})};      // A wall.
  return tb::World(brushes);
}

struct Grenade {
  tb::Flight flight;

  void describe(tb::Schema& s) const { flight.describe(s, 1.F / 8, 8192); }
};

struct Blast {
  tb::Vec3 point;

  void describe(tb::Schema& s) const { s.field("point", point, tb::Grid{1.F / 256, 8192}); }
};

inline constexpr tb::Ballistics grenades{.speed = 400,
                                         .gravity = {0, 0, -800},
                                         .bounce = 0.5F,
                                         .lifetime = std::chrono::seconds(2),
                                         .splash_radius = 200};

/// Returns true if the grenade has gone off.
inline bool explode(tb::Step& step, const tb::Impacts& impacts) {
  if (impacts.ended) step.emit(Blast{impacts.all[0].point});
  return impacts.ended;
}

struct GrenadeGame : KnockGame {
  void describe(tb::Types& types) const override {
    KnockGame::describe(types);
    types.entity<Grenade>("grenade", {.per_client = 4});
    types.event<Blast>("blast");
  }

  void step(tb::Step& step) const override {
    KnockGame::step(step);
    for (auto [id, grenade] : step.own<Grenade>()) {
      if (explode(step, tb::fly(step, grenade.flight, grenades, world))) step.despawn(id);
    }

    const auto& input = step.input<Input>();
    const auto* drawn = input.use ? step.drawn<Player>() : nullptr;
    if (drawn == nullptr) return;
    const tb::Vec3 eye = drawn->position + eye_height;
    const tb::Barrel barrel{
        .eye = eye, .muzzle = eye, .direction = tb::forward(input.aim), .shooter_velocity = {}};
    Grenade thrown;
    if (!explode(step, tb::launch(step, thrown.flight, barrel, grenades, world))) step.spawn(thrown);
  }

  void resolve(tb::Server& server) override {
    for (const auto [event, blast] : server.events<Blast>()) {
      for (auto [id, player] : server.all<Player>()) {
        const tb::Vec3 chest = player.position + tb::Vec3{0, 0, 32};
        const float share = tb::splash(blast.point, chest, grenades, world);
        if (share == 0) continue;
        player.health = std::max(1, player.health - static_cast<int>(80 * share));
        const tb::Vec3 away{chest.x - blast.point.x, chest.y - blast.point.y, 0};
        server.apply(server.owner(id), Knock{id, tb::normalize(away) * (400 * share)});
      }
    }
    KnockGame::resolve(server);
  }

  tb::World world = make_yard();
};

}  // namespace how_to
