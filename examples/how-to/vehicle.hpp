#pragma once

#include "walkers.hpp"

namespace how_to {

struct Car {
  tb::Vec3 position;
  float heading = 0;  ///< In degrees.

  void describe(tb::Schema& s) const {
    s.field("position", position, position_grid).lerp().locates(80);
    s.field("heading", heading, tb::Angle{16}).lerp().orients();
  }
};

inline void get_in(tb::Step& step, Player& me) {
  const tb::EntityId nearby = step.view_near<Car>(me.position, 250).all<Car>().first_key();
  const auto* car = step.claim<Car>(nearby);
  if (car == nullptr) return;
  if (tb::distance(car->position, me.position) > 300) return step.release(nearby);
  me.vehicle = nearby;
  me.position = {0, 0, 20};  // The driver's seat.
}

inline void drive(Car& car, const Input& input, float dt) {
  car.heading = input.aim.yaw;
  if (input.walk) car.position += ahead(input) * (900 * dt);
}

inline void get_out(tb::Step& step, Player& me, const Car& car) {
  me.position = car.position + tb::right({.yaw = car.heading}) * 80;
  step.release(me.vehicle);
  me.vehicle = {};
}

struct VehicleGame : Walkers {
  void describe(tb::Types& types) const override {
    Walkers::describe(types);
    types.entity<Car>("car", {.per_client = 1, .unowned = 8});
    types.transferable<Car>();
  }

  void begin(tb::Server& server) override { server.spawn(Car{.position = {200, 0, 0}}); }

  void step(tb::Step& step) const override {
    Player& me = *step.self<Player>();
    const auto& input = step.input<Input>();
    if (Car* car = step.self<Car>()) {
      drive(*car, input, step.dt());
      if (input.use) get_out(step, me, *car);
    } else {
      walk(me, input, step.dt());
      if (input.use) get_in(step, me);
    }
  }
};

}  // namespace how_to
