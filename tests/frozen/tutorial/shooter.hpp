#pragma once

#include <tickback/lab.hpp>

#include "range.hpp"

struct Shooter : tb::Pilot {
  tb::Game& game() override { return range; }

  void before_frame(tb::Client& client, tb::Time /*now*/) override { client.input(input); }

  void after_frame(tb::Client& client, tb::Time /*now*/) override {
    const tb::View view = client.view();
    const auto* me = view.self<Player>();
    const Target* target = view.all<Target>().first();
    if (me == nullptr || target == nullptr) return;
    input = {.aim = tb::angles_of(target->centre - me->eye), .walk = true, .fire = ++frames > 100};

    for (const auto [event, shot] : client.events<Shot>()) {
      if (!event.started() || event.source != client.id()) continue;
      ++shots;
      if (shot.victim) ++hits;
    }
  }

  ShootingRange range;
  Input input;
  int frames = 0, shots = 0, hits = 0;
};
