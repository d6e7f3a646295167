#pragma once

#include <algorithm>

#include "walkers.hpp"

namespace how_to {

struct AmmoBox {
  tb::Vec3 position;
  tb::Tick returns_at;  ///< The box is there from this tick on.

  void describe(tb::Schema& s) const {
    s.field("position", position, position_grid).locates(16);
    s.field("returns_at", returns_at);
  }
};

struct PickedUp {
  tb::EntityId box;

  void describe(tb::Schema& s) const { s.field("box", box); }
};

inline void pick_up(tb::Step& step) {
  Player& me = *step.self<Player>();
  for (const auto [id, seen] : step.view_near<AmmoBox>(me.position, 32).all<AmmoBox>()) {
    auto* box = step.touch<AmmoBox>(id);
    if (box == nullptr || step.tick() < box->returns_at) continue;
    box->returns_at = step.tick() + 20 * std::int64_t{step.rate().hz};
    me.ammo = std::min(99, me.ammo + 10);
    step.emit(PickedUp{id});
  }
}

struct PickUpGame : Walkers {
  void describe(tb::Types& types) const override {
    Walkers::describe(types);
    types.entity<AmmoBox>("ammo_box", {.per_client = 2, .unowned = 64});
    types.shared<AmmoBox>();
    types.event<PickedUp>("picked_up");
  }

  void begin(tb::Server& server) override { server.spawn(AmmoBox{{200, 0, 0}, server.tick()}); }

  void step(tb::Step& step) const override {
    Walkers::step(step);
    pick_up(step);
  }
};

}  // namespace how_to
