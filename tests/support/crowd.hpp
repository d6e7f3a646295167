#pragma once

#include "support/duel.hpp"

// A game of many figures, for tests of what each client is sent.

namespace tb::test {

struct Figure {
  static constexpr float radius = 12, lift = 200;

  Vec3 position{}, velocity{};
  int plan = 0, teleports = 0;
  bool lifted = false;  ///< Views show it `lift` higher.

  void describe(Schema& s) const {
    s.field("position", position, Grid{1.F / 256, 65536}).lerp().moves_at(velocity).locates(radius);
    s.field("velocity", velocity, Grid{1.F / 16, 4096});
    s.field("plan", plan, Range{0, 99}).team_only();
    s.field("teleports", teleports, Range{0, 255}).marks_teleports();
    s.field("lifted", lifted).displaces();
  }
};

/// What a command that fires found in its view.
struct Sighting {
  EntityId victim;
  EntityId victim_of_all;  ///< With every hitbox posed.
  float distance = 0;
  bool clamped = false;

  void describe(Schema& s) const {
    s.field("victim", victim);
    s.field("victim_of_all", victim_of_all);
    s.field("distance", distance, Raw{});
    s.field("clamped", clamped);
  }
};

struct CrowdRules : Game {
  void describe(Types& types) const override;
  void step(Step& step) const override;
  void join(Server& server, ClientId client) override { server.spawn(Figure{}, client); }
  void tick_world(Server& server) override;
  void resolve(Server& server) override;
  std::optional<Focus> focus(Server& server, const Viewer& viewer) override;
  float relevance(Server& /*server*/, const Viewer& /*viewer*/, EntityId entity) override {
    return weight ? weight(entity) : 1;
  }

  std::optional<Reckoning> reckoning;
  std::optional<float> radius;  ///< Of the focus, around the viewer's figure.
  std::function<float(EntityId)> weight;
  float tremor = 0;  ///< How far unowned figures may stray each tick, which no forecast can know.
  std::function<void(Server&)> each_tick;

  Random random{3};
  std::vector<Sighting> sightings;
};

struct Onlooker : Pilot {
  Game& game() override { return rules; }
  void before_frame(Client& playing, Time /*now*/) override { playing.input(input); }
  void after_frame(Client& playing, Time now) override;

  /// Null unless the last frame shows it.
  [[nodiscard]] const Figure* sees(EntityId id) const { return client->view().find<Figure>(id); }

  CrowdRules rules;
  Input input;
  std::function<void()> each_frame;
  Client* client = nullptr;
  std::size_t vanishings = 0;  ///< Of entities from its view.
  std::vector<Audience> heard;
};

struct Crowd {
  explicit Crowd(const ServerConfig& config = {}, std::optional<Reckoning> reckoning = std::nullopt);

  /// Waits until it plays, and its clocks have settled.
  Onlooker& join(const Seat& seat = Seat::with(60ms));
  /// Unowned figures, anywhere within `extent` of `centre` along each axis.
  std::vector<EntityId> scatter(int count, Vec3 centre, Vec3 extent);
  /// From now on it fires with every command, all over the quarter that faces along x.
  void spray(Onlooker& shooter);
  void run(Duration length) { lab.run(length); }

  [[nodiscard]] Server& server() { return lab.server(); }
  [[nodiscard]] EntityId id_of(const Onlooker& one) {
    return server().owned_by<Figure>(one.client->id()).first_key();
  }
  [[nodiscard]] Figure& truth(EntityId id) { return *server().find<Figure>(id); }
  [[nodiscard]] std::ptrdiff_t hits() const;

  CrowdRules judge;
  std::deque<Onlooker> onlookers;
  Lab lab;
};

}  // namespace tb::test
