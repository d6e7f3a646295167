#include <algorithm>

#include "support/crowd.hpp"

namespace tb::test {
namespace {

/// One client, and trembling figures that each take some five bytes a snapshot.
struct Throng : Crowd {
  Throng(int count, const ServerConfig& config, const Seat& seat = Seat::with(60ms))
      : Crowd(config), figures(scatter(count, {400, 0, 0}, {100, 400, 60})) {
    judge.tremor = 1;
    judge.radius = 10'000;
    viewer = &join(seat);
  }

  [[nodiscard]] ClientInfo info() { return server().info(viewer->client->id()); }

  double bytes_a_second(Duration length) {
    const std::uint64_t before = server().stats().traffic.bytes_sent;
    run(length);
    return static_cast<double>(server().stats().traffic.bytes_sent - before) / to_seconds(length);
  }

  /// Gives every eighth figure eight times the weight. Returns their mean age over that of the rest.
  double age_of_the_heavy() {
    const auto is_heavy = [](EntityId id) { return id.value % 8 == 0; };
    judge.weight = [=](EntityId id) { return is_heavy(id) ? 8.F : 1.F; };
    run(1s);
    std::array<double, 2> ages{}, counts{};
    for (int sample = 0; sample < 100; ++sample) {
      run(17ms);
      for (const EntityId id : figures) {
        ages.at(is_heavy(id) ? 1 : 0) += to_seconds(viewer->client->update_age(id).value_or(1s) - 30ms);
        ++counts.at(is_heavy(id) ? 1 : 0);
      }
    }
    return ages[1] / counts[1] / (ages[0] / counts[0]);
  }

  void expect_exact_shots() {
    spray(*viewer);
    run(5s);
    EXPECT_GT(hits(), 100);
    EXPECT_EQ(server().stats().commands.clamped, 0U);
    EXPECT_EQ(viewer->client->stats().events_revised, 0U);
  }

  /// Of some moments, the share at which the budget is under `least`.
  double share_held_under(int least, Duration length) {
    int held = 0;
    for (int sample = 0; sample < 100; ++sample) {
      run(length / 100);
      if (info().bytes_per_second < least) ++held;
    }
    return held / 100.0;
  }

  std::vector<EntityId> figures;
  Onlooker* viewer;
};

TEST(Budget, TheRateHoldsAndNothingStarves) {
  EXPECT_GT(Throng(200, {}).bytes_a_second(1s), 80'000);
  for (const int snapshot_rate : {20, 128}) {
    Throng throng(400, {.snapshot_rate = snapshot_rate, .bytes_per_second = 30'000});
    EXPECT_NEAR(throng.bytes_a_second(4s), 29'000, 2000) << snapshot_rate;
    for (const EntityId id : throng.figures) {
      ASSERT_NE(throng.viewer->sees(id), nullptr);
      ASSERT_LT(throng.viewer->client->update_age(id).value(), 300ms);
    }
    EXPECT_EQ(throng.viewer->vanishings, 0U);
  }
}

TEST(Budget, HeavierEntitiesAreFresher) {
  EXPECT_LT(Throng(160, {.bytes_per_second = 40'000}).age_of_the_heavy(), 0.6);
}

TEST(Budget, HeavierEntitiesAreFresherWhenFewFit) {
  EXPECT_LT(Throng(600, {.bytes_per_second = 40'000}).age_of_the_heavy(), 0.6);
  EXPECT_LT(Throng(600, {.snapshot_rate = 30, .bytes_per_second = 40'000}).age_of_the_heavy(), 0.8);
}

TEST(Budget, ShotsAtDeferredEntitiesStayExact) {
  Throng(400, {.bytes_per_second = 30'000}, Seat::with(100ms, 10ms, 0.1)).expect_exact_shots();
}

TEST(Budget, ShotsStayExactWhenTurnsAreFarApart) {
  Throng throng(600, {.bytes_per_second = 16'000}, Seat::with(120ms, 10ms));
  throng.judge.tremor = 4;
  throng.expect_exact_shots();
}

TEST(Budget, ShotsStayExactWhenAnEntityLosesSeveralTurnsInARow) {
  for (const int snapshot_rate : {20, 128}) {
    SCOPED_TRACE(snapshot_rate);
    Throng throng(400, {.snapshot_rate = snapshot_rate, .bytes_per_second = 16'000},
                  Seat::with(120ms, 10ms, 0.2));
    throng.judge.tremor = 4;
    throng.expect_exact_shots();
  }
}

TEST(Budget, NothingFlickersAtTheLeastBudget) {
  for (const int tick_rate : {128, 256}) {
    Throng throng(300, {.tick_rate = tick_rate, .bytes_per_second = 16'000}, Seat::with(120ms, 10ms, 0.1));
    throng.judge.tremor = 4;
    throng.run(4s);
    EXPECT_EQ(throng.viewer->vanishings, 0U) << tick_rate;
  }
}

TEST(Congestion, TheBudgetBacksOffBehindABottleneckAndRecovers) {
  Throng throng(150, {});
  const double unhindered = throng.bytes_a_second(1s);
  ASSERT_GT(unhindered, 70'000);

  Seat narrow = Seat::with(60ms);
  narrow.down.bytes_per_second = 40'000;
  ASSERT_TRUE(throng.lab.reseat(0, narrow));
  throng.run(4s);
  Duration longest{};
  throng.viewer->each_frame = [&] { longest = std::max(longest, throng.info().link.round_trip); };
  EXPECT_NEAR(throng.bytes_a_second(10s), 34'000, 7000);
  EXPECT_LT(longest, 250ms);  // A full queue would add a second.

  ASSERT_TRUE(throng.lab.reseat(0, Seat::with(60ms)));
  throng.run(8s);
  EXPECT_GT(throng.bytes_a_second(1s), unhindered * 0.9);
}

TEST(Congestion, ANarrowDownlinkIsFoundWhateverItsQueue) {
  for (const Duration queue : {10ms, 200ms, 3000ms}) {
    SCOPED_TRACE(queue.count());
    Seat narrow = Seat::with(40ms);
    narrow.down.bytes_per_second = 20'000;
    narrow.down.queue = queue;
    Throng throng(100, {}, narrow);
    throng.run(4s);
    EXPECT_NEAR(throng.bytes_a_second(10s), 17'000, 5000);
    EXPECT_LT(throng.info().link.round_trip, 120ms);
    const CommandCounts before = throng.server().stats().commands;
    throng.run(10s);
    const CommandCounts after = throng.server().stats().commands;
    EXPECT_EQ(after.frozen + after.too_old + after.starved, before.frozen + before.too_old + before.starved);
  }
}

TEST(Congestion, AFlowThatKeepsTheQueueFullDoesNotStarveTheGame) {
  Seat shared = Seat::with(40ms);
  shared.down.bytes_per_second = 500'000;
  shared.down.queue = 150ms;
  shared.down.has_competing_flow = true;
  Throng throng(100, {}, shared);
  throng.run(5s);
  EXPECT_GT(throng.info().link.round_trip, 70ms);
  EXPECT_GT(throng.bytes_a_second(20s), 25'000);
  throng.expect_exact_shots();
}

TEST(Congestion, LossAndALongerPathAreNotTakenForItForLong) {
  for (const Seat& seat :
       {Seat::with(60ms, 0ms, 0.15), Seat::with(60ms, 0ms, 0.45), Seat::with(250ms, 20ms)}) {
    Throng throng(100, {});
    ASSERT_TRUE(throng.lab.reseat(0, seat));
    throng.run(6s);
    EXPECT_LT(throng.share_held_under(60'000, 10s), 0.1) << seat.down.loss;
  }
}

TEST(Congestion, HeavyJitterIsNotTakenForIt) {
  Throng throng(100, {}, Seat::with(200ms, 60ms));
  throng.run(6s);
  EXPECT_LT(throng.share_held_under(50'000, 20s), 0.1);
}

TEST(CompressionModels, ALateJoinerAndAClientBackFromAnOutageDecodeExactly) {
  Seat absent = Seat::with(80ms, 10ms, 0.05);
  absent.down.outages = {{3s, 8s}};
  Throng throng(40, {}, absent);
  // Motion that keeps changing makes a new version of the model at each revision, of which there are over 16.
  for (int second = 0; second < 150; ++second) {
    throng.judge.tremor = second / 5 % 3 == 0 ? 0.02F : second / 5 % 3 == 1 ? 4 : 0.3F;
    throng.run(1s);
    if (second == 12 || second == 140) throng.join(Seat::with(150ms, 30ms, 0.1));
  }
  throng.judge.tremor = 0;
  throng.run(1s);
  for (const Onlooker& one : throng.onlookers) {
    EXPECT_EQ(one.client->stats().traffic.dropped_malformed, 0U);
    for (const EntityId id : throng.figures) {
      ASSERT_NE(one.sees(id), nullptr);
      ASSERT_EQ(one.sees(id)->position, throng.truth(id).position);
    }
  }
}

}  // namespace
}  // namespace tb::test
