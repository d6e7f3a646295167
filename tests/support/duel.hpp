#pragma once

#include <gtest/gtest.h>

#include <deque>
#include <functional>
#include <tickback/lab.hpp>

// A small game with no world, and a match that a test can direct.

namespace tb::test {

struct Input {
  Angles aim;
  float run = 0;  ///< Units a second along y.
  bool crouch = false, fire = false, toss = false;

  void describe(Schema& s) const {
    s.field("aim", aim).look();
    s.field("run", run, Raw{20'000});
    s.field("crouch", crouch).button();
    s.field("fire", fire).trigger();
    s.field("toss", toss).impulse();
  }
};

struct Pawn {
  Vec3 position;
  bool crouched = false;
  int health = 100, cooldown = 0, teleports = 0;

  void describe(Schema& s) const {
    s.field("position", position, Grid{1.F / 256, 65536}).others_see(1.F / 64).lerp();
    s.field("crouched", crouched);
    s.field("health", health, Range{0, 100}).owner_only();
    s.field("cooldown", cooldown, Range{0, 10'000}).owner_only();
    s.field("teleports", teleports, Range{0, 255}).marks_teleports();
  }
  [[nodiscard]] Vec3 head() const { return position + Vec3{0, 0, crouched ? 6.F : 30.F}; }
};

/// Tossed by a step. It rises for a second.
struct Ball {
  Vec3 position;
  Tick until;

  void describe(Schema& s) const {
    s.field("position", position, Grid{1.F / 256, 65536}).lerp();
    s.field("until", until).owner_only();
  }
};

struct Crate {
  Vec3 position;

  void describe(Schema& s) const { s.field("position", position, Raw{}).lerp(); }
};

struct Shot {
  EntityId victim;
  Part part = Part::body;
  bool clamped = false;

  void describe(Schema& s) const {
    s.field("victim", victim);
    s.field("part", part, Part::limb);
    s.field("clamped", clamped);
  }
};

struct Note {
  int number = 0;
  Text<200> text;

  void describe(Schema& s) const {
    s.field("number", number, Range{0, 1'000'000});
    s.field("text", text);
  }
};

struct Tuning {
  float pace = 1;

  void describe(Schema& s) const { s.field("pace", pace, Grid{0.25F, 16}); }
};

/// Events of the server's own, one for each audience.
template <Audience>
struct Call {
  void describe(Schema& /*s*/) const {}
};

struct Duel : Game {
  static constexpr float radius = 16;

  void describe(Types& types) const override;
  Result<> load(Bytes blob) override;
  Result<float> load_progress() override { return loaded; }
  void step(Step& step) const override;
  void join(Server& server, ClientId client) override;
  void leave(Server& /*server*/, ClientId /*client*/, const Disconnect& why) override {
    leaves.push_back(why);
  }
  void resolve(Server& server) override;
  std::optional<Focus> focus(Server& server, const Viewer& viewer) override {
    return focus_of ? focus_of(server, viewer) : Game::focus(server, viewer);
  }
  [[nodiscard]] bool has_parallel_relevancy() const override { return is_focus_parallel; }

  std::function<Focus(Server&, const Viewer&)> focus_of;
  bool is_focus_parallel = false;
  int crates = 8;
  Result<float> loaded = 1.F;
  Duration reload = 500ms;
  std::function<void(Server&)> each_tick;

  std::vector<std::uint8_t> level;
  std::vector<Shot> shots;
  std::vector<Note> notes;
  std::vector<Disconnect> leaves;
};

/// One client, which holds whatever input the test last gave it.
struct Puppet : Pilot {
  Game& game() override { return duel; }
  void before_frame(Client& client, Time now) override;
  void after_frame(Client& client, Time now) override;

  [[nodiscard]] Client& client() const { return lab->client(number); }
  [[nodiscard]] const Pawn& self() const { return *client().view().self<Pawn>(); }
  /// Null unless the last frame shows them.
  [[nodiscard]] const Pawn* sees(const Puppet& other) const;
  /// Of its own shots.
  [[nodiscard]] std::size_t count(Event::Status status) const;

  Duel duel;
  Input input;
  bool tap = false;  ///< Presses and releases the trigger before the next frame.
  std::function<void(Time)> each_frame;
  std::vector<Event> own_events, other_events;
  std::vector<Note> notes;
  std::vector<Correction> corrections;
  Lab* lab = nullptr;
  std::size_t number = 0;
};

class Match {
 public:
  explicit Match(const ServerConfig& config = {}, std::uint64_t seed = 7, Bytes level = {}, int crates = 8);

  /// Adds a client, and does not wait for it.
  Puppet& add(const Seat& seat = {}, const ClientConfig& config = {});
  /// Also waits until it plays, and its clocks have settled.
  Puppet& join(const Seat& seat = {});
  void run(Duration length) { lab.run(length); }

  [[nodiscard]] Server& server() { return lab.server(); }
  [[nodiscard]] EntityId id_of(const Puppet& puppet) {
    return server().owned_by<Pawn>(puppet.client().id()).first_key();
  }
  [[nodiscard]] Pawn& truth(const Puppet& puppet) { return *server().find<Pawn>(id_of(puppet)); }

  /// Holds the crosshair on `point` for a frame, taps the trigger, and waits for the server's verdict.
  Shot shoot(Puppet& shooter, const std::function<Vec3()>& point);

  Duel judge;
  std::deque<Puppet> puppets;
  Lab lab;
};

}  // namespace tb::test
