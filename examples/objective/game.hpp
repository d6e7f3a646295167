#pragma once

#include <functional>
#include <tickback/random.hpp>
#include <tickback/server.hpp>

#include "state.hpp"

namespace objective {

/// How much of everything there is.
struct Population {
  int cars = 8, balls = 4, weapons = 40, enemies = 200, props = 20'000;
};

/// step.cpp has what both ends run, and server.cpp the rest.
class Objective : public tb::Game {
 public:
  explicit Objective(const Population& population = {}) : population_(population) {}

  void describe(tb::Types& types) const override;
  void step(tb::Step& step) const override;

  void begin(tb::Server& server) override;
  void join(tb::Server& server, tb::ClientId client) override;
  void leave(tb::Server& server, tb::ClientId client, const tb::Disconnect& why) override;
  void tick_world(tb::Server& server) override;
  void resolve(tb::Server& server) override;
  std::optional<tb::Focus> focus(tb::Server& server, const tb::Viewer& viewer) override;

  /// If set, the server calls it for each shot, so that it can be compared with the shooter's screen.
  std::function<void(const tb::Step&, const tb::Ray&, const tb::Hit&)> on_shot;

 private:
  void shoot(tb::Step& step, Soldier& me, const Input& input) const;
  [[nodiscard]] tb::Vec3 somewhere(float radius);

  Population population_;
  tb::Random random_{1};
};

/// How near a soldier must be to get into a car or pick something up.
inline constexpr float reach = 96;

/// The ray that a shot from this view takes. Nothing if the view does not show the shooter.
[[nodiscard]] std::optional<tb::Ray> ray_in(const tb::View& view, tb::Angles aim);

// The motion that a step and the server share. `dt` is in seconds.
void roll(Car& car, float dt);
void fly(Grenade& grenade, float dt);

}  // namespace objective
