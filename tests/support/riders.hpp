#pragma once

#include <cmath>
#include <tickback/map.hpp>
#include <tickback/moving_world.hpp>
#include <tickback/quake.hpp>

namespace tb::test {

/// A lone player among a map's movers, stepped and rounded as in a match.
struct Rider {
  MovingMap map;
  quake::Body body;
  TickRate rate;
  MoverMode mode;
  Tick tick{1};
  MoverState state;
  Touched touched;                            ///< In the last step.
  Carried::Fate worst = Carried::Fate::free;  ///< So far.
  float turned = 0;

  Rider(const Map& in, Vec3 origin, int hz = 128, MoverMode how = MoverMode::triggered)
      : map(in), body{origin, {}}, rate{hz}, mode(how) {}

  /// As of the last step.
  [[nodiscard]] MovingWorld world() const { return {map, state, mode, rate, Moment::at(tick)}; }

  void step(const quake::Command& command = {}) {
    ++tick;
    MovingWorld now = world();
    const Carried carried = now.carry(body.origin, body.velocity, body.box);
    body.origin = carried.origin;
    turned += carried.turn;
    if (carried.fate > worst) worst = carried.fate;
    quake::move(body, command, now, rate.time_of(Tick{1}));
    touched = now.touch({carried.origin, body.origin, body.box});
    state = now.state();

    if (touched.push) body.velocity = *touched.push;
    if (touched.teleport)
      body = {touched.teleport->origin, forward({0, touched.teleport->yaw}) * touched.teleport->speed};
    for (Vec3* vector : {&body.origin, &body.velocity}) {
      for (float* part : {&vector->x, &vector->y, &vector->z}) *part = std::round(*part * 256) / 256;
    }
  }

  void run(Duration time, const quake::Command& command = {}) {
    for (std::int64_t left = rate.ticks_in(time); left > 0; --left) step(command);
  }
};

}  // namespace tb::test
