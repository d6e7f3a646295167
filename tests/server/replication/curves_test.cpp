#include <cmath>

#include "support/duel.hpp"

namespace tb::test {
namespace {

constexpr float step_size = 1.F / 64;
constexpr float turn_step = 1.F / 1024;

/// Only a stone whose exact state is finer than what others see can be sent as curves.
template <bool MayCurve>
struct Stone {
  Vec3 position{};
  Quat rotation{};
  Vec3 unrounded{}, velocity{}, spin{};  ///< These are not sent.
  int teleports = 0;

  void describe(Schema& s) const {
    if constexpr (MayCurve) {
      s.field("position", position, Grid{1.F / 16384, 512}).others_see(step_size).lerp();
      s.field("rotation", rotation, 0x1p-20F).others_see(turn_step).lerp();
    } else {
      s.field("position", position, Grid{step_size, 512}).lerp();
      s.field("rotation", rotation, turn_step).lerp();
    }
    s.field("teleports", teleports, Range{0, 255}).marks_teleports();
  }
};

/// What a frame or a step saw of every stone.
struct Glance {
  Moment time;
  std::vector<std::pair<Vec3, Quat>> poses;
  friend bool operator==(const Glance&, const Glance&) = default;
};

/// Stones that bounce on a floor, and spin.
template <bool MayCurve>
struct Hail : Game {
  using Body = Stone<MayCurve>;

  void describe(Types& types) const override {
    types.command<Input>("input");
    types.entity<Body>("stone", {.unowned = 80});
  }
  void step(Step& step) const override {
    if (step.is_authoritative() && step.input<Input>().fire) glances.push_back(glance_at(step.view()));
  }
  void begin(Server& server) override {
    for (int i = 0; i < 60; ++i) server.spawn(new_stone());
  }
  void tick_world(Server& server) override {
    if (is_frozen) return;
    const float dt = server.rate().dt();
    for (auto [id, stone] : server.all<Body>()) {
      stone.velocity.z = stone.unrounded.z < 0 ? 12 : stone.velocity.z - 4 * dt;
      stone.unrounded += stone.velocity * dt + anywhere(tremor);
      stone.position = stone.unrounded;
      if (tremor != 0) stone.spin = anywhere(2000);
      stone.rotation = normalize(rotation(normalize(stone.spin), length(stone.spin) * dt) * stone.rotation);
    }
    if (is_churning && random.below(16) == 0) churn(server);
  }

  std::optional<Focus> focus(Server& /*server*/, const Viewer& /*viewer*/) override { return looks_at; }

  void churn(Server& server) {
    std::vector<EntityId> ids;
    for (const auto [id, stone] : server.all<Body>()) ids.push_back(id);
    const auto any = [&] { return ids[random.below(static_cast<std::uint32_t>(ids.size()))]; };
    Body& jumper = *server.find<Body>(any());
    jumper.position = jumper.unrounded = anywhere(100);
    jumper.teleports = (jumper.teleports + 1) % 256;
    server.despawn(any());
    server.spawn(new_stone());
  }
  Vec3 anywhere(float most) {
    return Vec3{random.between(-1, 1), random.between(-1, 1), random.between(-1, 1)} * most;
  }
  Body new_stone() { return {.unrounded = anywhere(20), .velocity = anywhere(3), .spin = anywhere(60)}; }
  static Glance glance_at(const View& view) {
    Glance glance{view.time(), {}};
    for (const auto [id, stone] : view.all<Body>()) glance.poses.emplace_back(stone.position, stone.rotation);
    return glance;
  }

  Random random{5};
  float tremor = 0;
  std::optional<Focus> looks_at;
  bool is_frozen = false, is_churning = false;
  mutable std::vector<Glance> glances;
};

template <bool MayCurve>
struct Watcher : Pilot {
  Game& game() override { return rules; }
  void before_frame(Client& client, Time /*now*/) override { client.input(Input{.aim = {}, .fire = fires}); }
  void after_frame(Client& client, Time /*now*/) override {
    if (watches) glances.push_back(Hail<MayCurve>::glance_at(client.view()));
  }

  Hail<MayCurve> rules;
  bool watches = false, fires = false;
  std::vector<Glance> glances;
};

template <bool MayCurve>
struct Storm {
  explicit Storm(const Seat& seat, float tremor = 0) {
    judge.tremor = tremor;
    EXPECT_TRUE(lab.add(watcher, seat));
    lab.run(12s);
  }
  double bytes_in(Duration length) {
    const std::uint64_t before = lab.client(0).stats().traffic.bytes_received;
    lab.run(length);
    return static_cast<double>(lab.client(0).stats().traffic.bytes_received - before);
  }
  /// What ten seconds cost, less the headers that a world at rest costs too.
  double bytes_of_motion() {
    const double moving = bytes_in(10s);
    judge.is_frozen = true;
    lab.run(1s);
    return moving - bytes_in(10s);
  }

  Hail<MayCurve> judge;
  Watcher<MayCurve> watcher;
  Lab lab = Lab::create(judge, {.tick_rate = 60, .snapshot_rate = 30}).value();
};

TEST(Curves, SmoothMotionTakesUnderHalfTheBytes) {
  const Seat seat = Seat::with(40ms);
  EXPECT_LT(Storm<true>(seat).bytes_of_motion(), Storm<false>(seat).bytes_of_motion() / 2);
}

// A curve would tell a client where an entity was while it was withheld.
TEST(Curves, NoneIsSentWhileAnyClientHasAFocus) {
  const Seat seat = Seat::with(40ms);
  Storm<true> storm(seat);
  storm.judge.looks_at = Focus{};
  storm.lab.run(1s);
  EXPECT_GT(storm.bytes_of_motion(), Storm<false>(seat).bytes_of_motion() * 0.9);
}

TEST(Curves, TheyGoOnWhenAnotherClientJoins) {
  const Seat seat = Seat::with(40ms);
  Watcher<true> latecomer;
  Storm<true> storm(seat);
  const double before = storm.bytes_in(2s);
  ASSERT_TRUE(storm.lab.add(latecomer, seat));
  storm.lab.run(2s);
  EXPECT_LT(storm.bytes_in(2s), before * 1.2);
}

TEST(Curves, RoughMotionIsStillSentAsValues) {
  const Seat seat = Seat::with(40ms);
  EXPECT_LT(Storm<true>(seat, 0.2F).bytes_in(10s), Storm<false>(seat, 0.2F).bytes_in(10s) * 1.03);
}

TEST(Curves, WhatComesToRestIsShownAtItsNearestStep) {
  Storm<true> storm(Seat::with(100ms, 10ms, 0.1));
  storm.judge.is_frozen = true;
  storm.lab.run(1s);
  int stones = 0;
  for (const auto [id, truth] : storm.lab.server().all<Stone<true>>()) {
    const Stone<true>& shown = *storm.lab.client(0).view().find<Stone<true>>(id);
    EXPECT_LE(std::abs(shown.position.x - truth.position.x), step_size * 0.501F);
    EXPECT_LE(std::abs(shown.position.z - truth.position.z), step_size * 0.501F);
    ++stones;
  }
  EXPECT_EQ(stones, 60);
}

TEST(Curves, WhatIsDrawnIsWithinAStepOfTheTruth) {
  Storm<true> curved(Seat::with(40ms));
  Storm<false> plain(Seat::with(40ms));
  for (int frame = 0; frame < 100; ++frame) {
    curved.lab.run(70ms);
    plain.lab.run(70ms);
    const Glance one = Hail<true>::glance_at(curved.lab.client(0).view());
    const Glance other = Hail<false>::glance_at(plain.lab.client(0).view());
    ASSERT_EQ(one.time, other.time);
    ASSERT_EQ(one.poses.size(), 60U);
    // The plain copy is itself up to half a step from the truth.
    for (std::size_t i = 0; i < one.poses.size(); ++i)
      ASSERT_LE(std::abs(one.poses[i].first.z - other.poses[i].first.z), 1.5F * step_size);
  }
}

TEST(Curves, TheServerRewindsToWhatWasDrawnWhateverIsLostSpawnedOrSwitched) {
  Seat seat = Seat::with(150ms, 30ms, 0.2);
  seat.down.outages = {{16s, 300ms}};
  Storm<true> storm(seat);
  storm.watcher.watches = true;
  storm.lab.run(100ms);  // The first shot is aimed at an earlier frame.
  storm.judge.is_churning = storm.watcher.fires = true;
  for (const float tremor : {0.F, 0.2F, 0.F}) {
    storm.judge.tremor = tremor;
    storm.lab.run(12s);
  }
  ASSERT_GT(storm.judge.glances.size(), 2000U);
  std::size_t same = 0;
  for (const Glance& rewound : storm.judge.glances) {
    const auto first = std::ranges::lower_bound(storm.watcher.glances, rewound.time, {}, &Glance::time);
    const auto end = std::ranges::upper_bound(storm.watcher.glances, rewound.time, {}, &Glance::time);
    same += std::find(first, end, rewound) != end ? 1 : 0;
  }
  EXPECT_GE(same + storm.lab.server().stats().commands.clamped, storm.judge.glances.size());
  EXPECT_LT(storm.lab.server().stats().commands.clamped, 60U);
  EXPECT_EQ(storm.lab.client(0).stats().traffic.dropped_malformed, 0U);
}

}  // namespace
}  // namespace tb::test
