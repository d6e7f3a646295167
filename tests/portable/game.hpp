#pragma once

#include <tickback/client.hpp>
#include <tickback/map.hpp>
#include <tickback/projectile.hpp>
#include <tickback/quake.hpp>
#include <tickback/random.hpp>

// A game with every kind of field and of view. Raw floats let no difference hide in rounding.

namespace portable {

struct Input {
  tb::Angles aim;
  float side = 0;
  bool jump = false, fire = false;

  void describe(tb::Schema& s) const;
};

struct Player {
  tb::quake::Body body;
  tb::Angles aim{};
  int cooldown = 0;

  void describe(tb::Schema& s) const;
};

/// Circles overhead, and is dead-reckoned.
struct Drone {
  tb::Vec3 position, velocity, spin;
  tb::Quat heading;

  void describe(tb::Schema& s) const;
};

struct Grenade {
  tb::Flight flight;

  void describe(tb::Schema& s) const;
};

/// Is given values that fit no field, which processors convert to integers in different ways.
struct Misfit {
  float grid = 0, raw = 0, angle = 0;
  std::int8_t small = 0;
  std::int64_t large = 0;
  tb::Text<8> text;

  void describe(tb::Schema& s) const;
};

struct Shot {
  tb::Hit hit;

  void describe(tb::Schema& s) const;
};

class Gallery : public tb::Game {
 public:
  Gallery();

  void describe(tb::Types& types) const override;
  void step(tb::Step& step) const override;
  void begin(tb::Server& server) override;
  void join(tb::Server& server, tb::ClientId client) override;
  void tick_world(tb::Server& server) override;

 private:
  tb::Map map_;
  tb::Random random_{8};
};

/// Runs about, and fires at a drone in the client's last frame.
[[nodiscard]] Input play(const tb::Client& client, tb::Random& random);

}  // namespace portable
