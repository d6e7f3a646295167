#include "support/duel.hpp"

namespace tb::test {
namespace {

/// Each player's state is the time at which its last input was given, so a view shows how old that is.
struct Stamp {
  float given_at_ms = 0;
  void describe(Schema& s) const { s.field("given_at_ms", given_at_ms, Grid{1.F / 16, 131072}).lerp(); }
};

struct StampInput {
  float given_at_ms = 0;
  void describe(Schema& s) const { s.field("given_at_ms", given_at_ms, Grid{1.F / 16, 131072}); }
};

struct Watcher : Game, Pilot {
  void describe(Types& types) const override {
    types.command<StampInput>("input");
    types.entity<Stamp>("stamp", {.per_client = 1});
  }
  void step(Step& step) const override {
    step.self<Stamp>()->given_at_ms = step.input<StampInput>().given_at_ms;
  }
  void join(Server& server, ClientId client) override { server.spawn(Stamp{}, client); }

  Game& game() override { return *this; }
  [[nodiscard]] float now_ms() const { return static_cast<float>(1e3 * to_seconds(lab->now() - Time{})); }
  void before_frame(Client& client, Time /*now*/) override { client.input(StampInput{now_ms()}); }
  void after_frame(Client& client, Time /*now*/) override {
    const View view = client.view();
    for (const auto [id, other] : view.all<Stamp>()) {
      if (view.owner(id) == client.id()) continue;
      ++frames;
      age_ms += now_ms() - other.given_at_ms;
      stalls += std::exchange(last_ms, other.given_at_ms) == other.given_at_ms ? 1 : 0;
    }
  }

  Lab* lab = nullptr;
  double frames = 0, age_ms = 0, stalls = 0;
  float last_ms = 0;
};

struct Path {
  int tick_rate;
  Duration ping, jitter;
  double loss, fps, most_ms;
};

TEST(Delay, LittleIsAddedToTheWireAndOthersDoNotStall) {
  for (const Path& path : {Path{128, 35ms, 0ms, 0, 240, 12},
                           {128, 35ms, 1ms, 0, 144, 15},
                           {128, 40ms, 3ms, 0.005, 144, 28},
                           {128, 80ms, 10ms, 0.02, 144, 42},
                           {64, 35ms, 1ms, 0, 144, 23},
                           {128, 35ms, 0ms, 0, 128, 17},
                           {20, 35ms, 1ms, 0, 144, 58}}) {
    SCOPED_TRACE(path.most_ms);
    Watcher judge;
    std::array<Watcher, 2> players;
    Lab lab = Lab::create(judge, {.tick_rate = path.tick_rate}).value();
    Seat seat = Seat::with(path.ping, path.jitter, path.loss);
    seat.fps = path.fps;
    for (Watcher& player : players) {
      player.lab = &lab;
      ASSERT_TRUE(lab.add(player, seat));
    }
    lab.run(10s);
    Watcher& watcher = players[0];
    watcher.frames = watcher.age_ms = watcher.stalls = 0;
    lab.run(40s);

    const double added_ms = watcher.age_ms / watcher.frames - 1e3 * to_seconds(path.ping);
    EXPECT_LT(added_ms, path.most_ms);
    EXPECT_LE(watcher.stalls / watcher.frames, 0.002);
    EXPECT_EQ(lab.server().stats().commands.starved, 0U);
    EXPECT_NEAR(1e3 * to_seconds(lab.results().added_delay), added_ms, 3) << "the lab reports what is seen";
  }
}

TEST(Delay, AStepInPingIsNotTakenForCheating) {
  for (const auto& [up, down] : {std::pair{240ms, 240ms}, {10ms, 440ms}, {340ms, 10ms}}) {
    Match match;
    const Puppet& player = match.join(Seat::with(20ms));
    match.run(3s);
    ASSERT_TRUE(match.lab.reseat(player.number, {.up = {.delay = up}, .down = {.delay = down}}));
    match.run(6s);
    const CommandCounts counts = match.server().stats().commands;
    EXPECT_EQ(counts.frozen, 0U) << up.count();
    EXPECT_LT(counts.starved, 20U) << up.count();
  }
}

TEST(Delay, ANarrowUplinkRecoversFromAnOutage) {
  for (const double bytes_per_second : {8000, 12'000}) {
    Seat seat = Seat::with(40ms);
    seat.up.bytes_per_second = bytes_per_second;
    seat.up.outages = {{6s, 200ms}};
    Match match;
    Puppet& player = match.join(seat);
    Random random(1);
    player.each_frame = [&](Time /*now*/) {
      player.input = {.aim = {random.between(-9, 9), random.between(-9, 9)},
                      .run = random.between(-300, 300)};
    };
    match.run(20s);
    const CommandCounts counts = match.server().stats().commands;
    EXPECT_EQ(counts.starved + counts.frozen + counts.too_old, 0U);
    EXPECT_LT(player.client().stats().link.round_trip, 120ms);
  }
}

}  // namespace
}  // namespace tb::test
