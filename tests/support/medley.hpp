#pragma once

#include <functional>
#include <tickback/client.hpp>
#include <tickback/random.hpp>
#include <tickback/server.hpp>

#include "support/yard.hpp"

// A small game that uses every kind of field and every part of the core, for random matches and for fuzzing.
// Its state records each outside cause, so that a correction names its own.

namespace tb::medley {

/// All moves on one of two floors, and a teleport changes floor. Whatever is drawn between was blended.
inline constexpr float storey = 600;
[[nodiscard]] constexpr float floor_after(int teleports) { return teleports % 2 == 0 ? 0 : storey; }

struct Input {
  Angles aim;
  float east = 0, north = 0;
  bool crouch = false, fire = false, toss = false, blink = false;
  bool is_given = false;  ///< So a neutral command shows.

  void describe(Schema& s) const {
    s.field("aim", aim).look();
    s.field("east", east, Raw{1});
    s.field("north", north, Grid{1.F / 32, 1});
    s.field("crouch", crouch).button();
    s.field("fire", fire).trigger();
    s.field("toss", toss).impulse();
    s.field("blink", blink).impulse();
    s.field("is_given", is_given);
  }
};

struct Runner {
  Vec3 position, velocity;
  Angles aim;
  bool crouched = false;
  std::uint8_t teleports = 0;
  int secret = 0;  ///< Its team's number.
  Tick joined_at, stepped_at, fired_at;
  int shots = 0, repeats = 0;  ///< The second counts commands that ran twice or out of order.
  int knocks = 0, steps = 0, neutral_steps = 0, tuning_sum = 0;

  void describe(Schema& s) const {
    constexpr Range count{0, INT32_MAX};
    s.field("position", position, Grid{1.F / 256, 8192})
        .others_see(1.F / 8)
        .lerp()
        .moves_at(velocity)
        .locates(64);
    s.field("velocity", velocity, Raw{4096});
    s.field("aim", aim).others_see(Angle{10}).lerp();
    s.field("crouched", crouched);
    s.field("teleports", teleports, Range{0, 255}).marks_teleports();
    s.field("secret", secret, Range{0, 2}).team_only();
    s.field("joined_at", joined_at).owner_only();
    s.field("stepped_at", stepped_at).owner_only();
    s.field("fired_at", fired_at).owner_only();
    s.field("shots", shots, count).owner_only();
    s.field("repeats", repeats, count).owner_only();
    s.field("knocks", knocks, count).owner_only();
    s.field("steps", steps, count).owner_only();
    s.field("neutral_steps", neutral_steps, count).owner_only();
    s.field("tuning_sum", tuning_sum, count).owner_only();
  }
};

/// Spawned by a step.
struct Ball {
  Vec3 position;
  Tick until;

  void describe(Schema& s) const {
    s.field("position", position, Grid{1.F / 64, 8192}).lerp();
    s.field("until", until).owner_only();
  }
};

/// Moved by the server.
struct Drone {
  Vec3 position, spin;
  Quat turn;
  Text<6> label;
  Array<int, 2> cargo;
  EntityId follows;
  ClientId pilot;
  Moment launched;

  void describe(Schema& s) const {
    s.field("position", position, Raw{}).lerp().locates(40);
    s.field("spin", spin, Grid{1, 512});
    s.field("turn", turn).lerp().moves_at(spin);
    s.field("label", label);
    s.field("cargo", cargo, Range{-9, 9});
    s.field("follows", follows);
    s.field("pilot", pilot);
    s.field("launched", launched);
  }
};

/// What a view shows, in brief.
struct Sight {
  std::uint32_t others = 0;  ///< A digest of every bit of them.
  Vec3 eye;
  EntityId victim;

  [[nodiscard]] static Sight of(const View& view, Angles aim, bool has_yard);
};

struct Shot {
  Sight sight;
  bool clamped = false;

  void describe(Schema& s) const {
    s.field("others", sight.others, Range{0, UINT32_MAX});
    s.field("eye", sight.eye, Raw{});
    s.field("victim", sight.victim);
    s.field("clamped", clamped);
  }
};

/// Told to those near a blink.
struct Flash {
  Part part = Part::body;

  void describe(Schema& s) const { s.field("part", part, Part::limb); }
};

struct Note {
  int number = 0;
  Text<120> text;

  void describe(Schema& s) const {
    s.field("number", number, Range{0, INT32_MAX});
    s.field("text", text);
  }
};

struct Tuning {
  int thrust = 20;

  void describe(Schema& s) const { s.field("thrust", thrust, Range{1, 40}); }
};

struct Medley : Game {
  struct Shape {
    int drones = 2;
    Duration convergence = 50ms;
    float focus_radius = std::numeric_limits<float>::infinity();
    bool has_yard = false;
  };

  explicit Medley(const Shape& its_shape) : shape(its_shape) {}

  void describe(Types& types) const override;
  Result<> load(Bytes blob) override;
  void step(Step& step) const override;
  void begin(Server& server) override;
  void join(Server& server, ClientId client) override;
  void tick_world(Server& server) override;
  void resolve(Server& server) override;
  std::optional<Focus> focus(Server& server, const Viewer& viewer) override;

  Shape shape;
  std::vector<std::uint8_t> level;
  Yard yard;
  bool drones_fly = true;
  std::function<void(Server&)> after_steps;
};

/// What a restless player does next.
[[nodiscard]] Input fidget(Input input, const View& view, Random& random);

}  // namespace tb::medley
