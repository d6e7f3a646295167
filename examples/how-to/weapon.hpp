#pragma once

#include <algorithm>

#include "walkers.hpp"

namespace how_to {

inline constexpr tb::Vec3 eye_height{0, 0, 56};

struct Shot {
  tb::Vec3 from, to;
  tb::EntityId victim;
  bool is_headshot = false;

  void describe(tb::Schema& s) const {
    s.field("from", from, tb::Grid{1, 16384});
    s.field("to", to, tb::Grid{1, 16384});
    s.field("victim", victim);
    s.field("is_headshot", is_headshot);
  }
};

inline void fire(tb::Step& step) {
  Player& me = *step.self<Player>();
  const auto& input = step.input<Input>();
  if (!input.fire || me.ammo == 0 || step.tick() < me.next_shot) return;

  const auto* drawn = step.drawn<Player>();
  if (drawn == nullptr) return;  // This life of the player was not on the screen yet.

  --me.ammo;
  me.next_shot = step.tick() + step.rate().hz / 4;
  const tb::Ray ray{drawn->position + eye_height, tb::forward(input.aim), 4000};
  const tb::Hit hit = step.view().raycast(ray);
  step.emit(Shot{ray.origin, hit.point, hit.entity, hit.part == tb::Part::head});
}

struct WeaponGame : Walkers {
  void describe(tb::Types& types) const override {
    Walkers::describe(types);
    types.event<Shot>("shot");
  }

  void step(tb::Step& step) const override {
    Walkers::step(step);
    fire(step);
  }

  void resolve(tb::Server& server) override {
    for (const auto [event, shot] : server.events<Shot>()) {
      auto* victim = server.find<Player>(shot.victim);
      if (victim == nullptr) continue;
      victim->health = std::max(0, victim->health - (shot.is_headshot ? 50 : 20));
      if (victim->health > 0) continue;
      const tb::ClientId loser = server.owner(shot.victim);
      on_kill(server, event.source, loser);
      *victim = new_player(loser);
      server.respawn(shot.victim);
    }
  }

  virtual void on_kill(tb::Server& /*server*/, tb::ClientId /*killer*/, tb::ClientId /*victim*/) {}
};

}  // namespace how_to
