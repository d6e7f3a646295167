#pragma once

#include <algorithm>

#include "walkers.hpp"

namespace how_to {

/// It stands across the x axis.
struct Door {
  tb::Vec3 position;
  tb::Tick closes_at;
  float openness = 0;  ///< From 0, which is shut, to 1.

  void describe(tb::Schema& s) const {
    s.field("position", position, position_grid).locates(64);
    s.field("closes_at", closes_at);
    s.field("openness", openness, tb::Grid{1.F / 4096, 1}).lerp();
  }
};

inline void slide(Door& door, const tb::SharedStep& step) {
  const float speed = step.tick() < door.closes_at ? 2 : -2;
  door.openness = std::clamp(door.openness + speed * step.dt(), 0.F, 1.F);
}

inline bool blocks(const Door& door, tb::Vec3 position) {
  return door.openness < 0.75F && tb::distance(door.position, position) < 32;
}

struct DoorGame : Walkers {
  void describe(tb::Types& types) const override {
    Walkers::describe(types);
    types.entity<Door>("door", {.per_client = 4, .unowned = 16});
    types.shared<Door>(500, slide);
  }

  void begin(tb::Server& server) override { server.spawn(Door{{200, 0, 0}, server.tick()}); }

  void step(tb::Step& step) const override {
    Player& me = *step.self<Player>();
    const tb::Vec3 before = me.position;
    Walkers::step(step);
    for (const auto [id, door] : step.shared<Door>()) {
      if (blocks(door, me.position) && !blocks(door, before)) me.position = before;
      if (!step.input<Input>().use || tb::distance(door.position, me.position) > 96) continue;
      if (auto* touched = step.touch<Door>(id))
        touched->closes_at = step.tick() + 3 * std::int64_t{step.rate().hz};
    }
  }
};

}  // namespace how_to
