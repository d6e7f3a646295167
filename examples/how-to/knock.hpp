#pragma once

#include "weapon.hpp"

namespace how_to {

struct Knock {
  tb::EntityId victim;
  tb::Vec3 push;  ///< In units a second.

  void describe(tb::Schema& s) const {
    s.field("victim", victim);
    s.field("push", push, tb::Grid{1, 1024});
  }
};

struct KnockGame : WeaponGame {
  void describe(tb::Types& types) const override {
    WeaponGame::describe(types);
    types.effect<Knock>("knock");
  }

  void step(tb::Step& step) const override {
    Player& me = *step.self<Player>();
    for (const auto [applied_at, knock] : step.effects<Knock>()) {
      if (knock.victim == step.own<Player>().first_key()) me.drift += knock.push;
    }
    me.position += me.drift * step.dt();
    me.drift = tb::normalize(me.drift) * std::max(0.F, tb::length(me.drift) - 800 * step.dt());
    WeaponGame::step(step);
  }

  void resolve(tb::Server& server) override {
    for (const auto [event, shot] : server.events<Shot>()) {
      if (server.find<Player>(shot.victim) == nullptr) continue;
      const tb::Vec3 away{shot.to.x - shot.from.x, shot.to.y - shot.from.y, 0};
      server.apply(server.owner(shot.victim), Knock{shot.victim, tb::normalize(away) * 200});
    }
    WeaponGame::resolve(server);
  }
};

}  // namespace how_to
