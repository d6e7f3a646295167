#include <algorithm>
#include <cmath>

#include "support/duel.hpp"

namespace tb::test {
namespace {

double milliseconds(Duration span) { return to_seconds(span) * 1e3; }

TEST(Prediction, APlayerMovesAtOnceAndIsNeverCorrectedWithoutACause) {
  Match match;
  Puppet& player = match.join(Seat::with(300ms, 30ms, 0.2));
  player.input.run = 333.3F;
  match.run(50ms);
  EXPECT_GT(player.self().position.y, 8);
  EXPECT_EQ(match.truth(player).position.y, 0);

  Random random(1);
  player.each_frame = [&](Time /*now*/) { player.input.run = random.between(-500, 500); };
  match.run(20s);
  match.lab.finish();
  const ClientStats stats = player.client().stats();
  EXPECT_EQ(stats.corrections, 0U);
  EXPECT_EQ(stats.commands_run, stats.commands_sent);
  EXPECT_EQ(match.server().stats().commands.run, stats.commands_sent);
  EXPECT_EQ(match.server().stats().commands.starved, 0U);
}

TEST(Prediction, ACorrectionNamesTheTickTheFieldAndBothValues) {
  Match match;
  Puppet& player = match.join(Seat::with(100ms));
  const Tick knocked_at = match.server().tick() + 1;
  match.truth(player).position.z = 12.5F;
  match.run(1s);

  ASSERT_EQ(player.corrections.size(), 1U);
  const Correction& correction = player.corrections[0];
  // Reports come with every other tick.
  EXPECT_TRUE(correction.tick == knocked_at || correction.tick == knocked_at + 1);
  EXPECT_EQ(correction.entity, match.id_of(player));
  EXPECT_EQ(correction.field, "pawn.position");
  EXPECT_EQ(correction.predicted.view(), "0 0 0");
  EXPECT_EQ(correction.actual.view(), "0 0 12.5");
}

TEST(Prediction, ACorrectionFadesButATeleportDoesNot) {
  for (const int teleports : {0, 1}) {
    Match match;
    Puppet& player = match.join(Seat::with(100ms));
    match.truth(player).position.z = 100;
    match.truth(player).teleports = teleports;
    float last = 0;
    float widest_step = 0;
    player.each_frame = [&](Time /*now*/) {
      widest_step = std::max(widest_step, std::abs(player.self().position.z - last));
      last = player.self().position.z;
    };
    match.run(300ms);

    EXPECT_EQ(last, 100);
    EXPECT_NEAR(widest_step, teleports == 1 ? 100 : 100 / 14.4, 0.1);
  }
}

TEST(Prediction, AClientThatFellBehindTakesTheServersWord) {
  Seat seat = Seat::with(100ms);
  seat.hitches = {{5s, 3s}};
  Match match;
  Puppet& player = match.join(seat);
  player.input.run = 100;
  match.run(Time{7s} - match.lab.now());
  match.truth(player).position.x = 6000;
  const float stopped_at = match.truth(player).position.y;
  match.run(900ms);
  EXPECT_EQ(match.truth(player).position.y, stopped_at);  // Neutral commands do not run on.

  match.run(400ms);
  EXPECT_EQ(player.self().position.x, 6000);
  match.run(2s);
  EXPECT_NEAR(player.self().position.y, match.truth(player).position.y, 10);
  EXPECT_GT(match.truth(player).position.y, stopped_at + 150);
  EXPECT_NEAR(static_cast<double>(match.server().stats().commands.starved), 2.75 * 128, 20);
}

TEST(Prediction, StopsWhenTwoSecondsAreUnconfirmedAndThenRecovers) {
  Seat seat = Seat::with(50ms);
  seat.down.outages = seat.up.outages = {{4s, 5s}};
  Match match;
  Puppet& player = match.join(seat);
  match.run(Time{7s} - match.lab.now());
  const Tick stopped_at = player.client().tick();
  match.run(1s);
  EXPECT_EQ(player.client().tick(), stopped_at);

  match.run(3s);
  Puppet& target = match.join();
  const Shot shot = match.shoot(player, [&] { return player.sees(target)->head(); });
  EXPECT_EQ(shot.part, Part::head);
  EXPECT_FALSE(shot.clamped);
}

TEST(Prediction, PlayGoesOnAfterTheServerStalls) {
  Match match;
  Puppet& player = match.join(Seat::with(80ms));
  player.input.run = 100;
  match.lab.stall_server(3s);
  match.run(6s);
  EXPECT_GT(match.server().stats().ticks_skipped, 300U);

  const std::uint64_t corrections = player.client().stats().corrections;
  const float before = match.truth(player).position.y;
  match.run(1s);
  EXPECT_EQ(match.truth(player).position.y - before, 100);
  EXPECT_EQ(player.client().stats().corrections, corrections);
}

TEST(Prediction, AStepSpawnsEntitiesThatItsClientOwnsAndPredicts) {
  Match match;
  Puppet& player = match.join(Seat::with(200ms, 10ms, 0.1));
  Puppet& watcher = match.join();
  player.input.toss = true;
  match.run(30ms);
  const EntityId predicted = player.client().view().own<Ball>().first_key();
  ASSERT_TRUE(predicted);
  ASSERT_TRUE(match.server().all<Ball>().empty());

  match.run(500ms);
  EXPECT_EQ(match.server().owned_by<Ball>(player.client().id()).first_key(), predicted);
  EXPECT_EQ(watcher.client().view().owner(predicted), player.client().id());
  int balls = 0;
  for ([[maybe_unused]] const auto ball : match.server().all<Ball>()) ++balls;
  EXPECT_EQ(balls, 1);  // An impulse reaches one command only.

  match.run(1s);
  EXPECT_TRUE(player.client().view().all<Ball>().empty());
  EXPECT_TRUE(watcher.client().view().all<Ball>().empty());
  EXPECT_EQ(player.client().stats().corrections, 0U);
}

TEST(Prediction, BadNumbersInAnInputSpoilNothingElse) {
  for (const float bad : {NAN, INFINITY, 1e30F}) {
    Match match;
    Puppet& player = match.join();
    player.input = {.aim = {bad, bad}, .run = bad, .crouch = true};
    match.run(500ms);
    EXPECT_LE(match.truth(player).position.y, 10'000);
    EXPECT_TRUE(match.truth(player).crouched);
    EXPECT_EQ(player.client().stats().corrections, 0U);
  }
}

struct Wordy {
  Array<float, 20> numbers;

  void describe(Schema& s) const { s.field("numbers", numbers, Raw{}); }
};

struct Chatterbox : Game, Pilot {
  void describe(Types& types) const override { types.command<Wordy>("wordy"); }
  void step(Step& /*step*/) const override {}
  Game& game() override { return *this; }
  void before_frame(Client& client, Time /*now*/) override {
    Wordy input;
    while (input.numbers.push_back(random.between(-1e6F, 1e6F))) continue;
    client.input(input);
  }

  Random random{1};
};

TEST(Prediction, CommandsTooLargeForOnePacketAllRunOverABadLink) {
  Seat seat = Seat::with(400ms, 20ms, 0.2);
  seat.up.outages = {{6s, 120ms}};
  Chatterbox judge;
  Chatterbox pilot;
  Lab lab = Lab::create(judge, {}).value();
  lab.add(pilot, seat).value();
  lab.run(9s);
  lab.finish();
  EXPECT_GT(lab.server().stats().commands.run, 600U);
  EXPECT_EQ(lab.server().stats().commands.run, lab.client(0).stats().commands_sent);
}

TEST(Clocks, SteadyMotionIsDrawnAtItsTrueSpeedOnEveryFrame) {
  for (const int tick_rate : {30, 64}) {
    for (const double fps : {60, 144, 165}) {
      Seat seat = Seat::with(80ms);
      seat.fps = fps;
      Match match({.tick_rate = tick_rate});
      Puppet& player = match.join(seat);
      Puppet& other = match.join();
      player.input.run = other.input.run = 320;
      match.run(3s);

      std::vector<std::pair<float, float>> drawn;
      player.each_frame = [&](Time /*now*/) {
        drawn.emplace_back(player.self().position.y, player.sees(other)->position.y);
      };
      match.run(2s);
      for (std::size_t i = 1; i < drawn.size(); ++i) {
        ASSERT_NEAR((drawn[i].first - drawn[i - 1].first) * fps, 320, 6.4)
            << tick_rate << " Hz, " << fps << " fps";
        ASSERT_NEAR((drawn[i].second - drawn[i - 1].second) * fps, 320, 6.4)
            << tick_rate << " Hz, " << fps << " fps";
      }
    }
  }
}

TEST(Clocks, DelaysGrowUnderADisturbanceAndAreBackWithinTwoSeconds) {
  const Seat calm = Seat::with(160ms);
  Seat slow = calm;
  slow.fps = 5;
  for (const Seat& disturbed : {slow, Seat::with(160ms, 75ms)}) {
    Match match;
    Puppet& player = match.join(calm);
    match.run(2s);
    const ClientStats before = player.client().stats();
    ASSERT_TRUE(match.lab.reseat(player.number, disturbed));
    match.run(10s);
    EXPECT_GT(player.client().stats().command_delay, before.command_delay + 20ms);

    ASSERT_TRUE(match.lab.reseat(player.number, calm));
    match.run(2s);
    EXPECT_NEAR(milliseconds(player.client().stats().command_delay), milliseconds(before.command_delay), 20);
    EXPECT_NEAR(milliseconds(player.client().stats().interpolation_delay),
                milliseconds(before.interpolation_delay), 16);
  }
}

TEST(Clocks, TheViewTrailsFurtherOnAWorseLink) {
  Match match({.snapshot_rate = 32});
  Puppet& clean = match.join(Seat::with(100ms));
  Puppet& jittery = match.join(Seat::with(100ms, 30ms));
  Puppet& lossy = match.join(Seat::with(100ms, 0ms, 0.2));
  match.run(5s);
  EXPECT_LT(clean.client().stats().interpolation_delay, 50ms);
  EXPECT_GT(jittery.client().stats().interpolation_delay, 75ms);
  EXPECT_GT(lossy.client().stats().interpolation_delay, 80ms);
}

TEST(Clocks, AClockThatRunsFastGainsNoGround) {
  for (const double drift : {0.05, 0.5}) {
    Seat seat = Seat::with(20ms);
    seat.drift = drift;
    Match match;
    Puppet& player = match.join(seat);
    player.input.run = 320;
    match.run(20s);
    EXPECT_LE(match.truth(player).position.y, 320 * 20);
  }
}

TEST(Clocks, BothEndsMeasureTheLink) {
  Seat seat = Seat::with(150ms, 20ms);
  seat.up.loss = 0.2;
  seat.down.loss = 0.05;
  Match match;
  Puppet& player = match.join(seat);
  Puppet& other = match.join();
  match.run(10s);

  const ClientStats here = player.client().stats();
  const ClientInfo there = match.server().info(player.client().id());
  for (const LinkStats& link : {here.link, there.link}) {
    EXPECT_NEAR(milliseconds(link.round_trip), 150, 12);
    EXPECT_NEAR(milliseconds(link.jitter), 13, 7);
  }
  EXPECT_NEAR(here.link.loss_out, 0.2, 0.07);
  EXPECT_NEAR(there.link.loss_in, 0.2, 0.07);
  EXPECT_NEAR(here.link.loss_in, 0.05, 0.04);
  EXPECT_NEAR(there.link.loss_out, 0.05, 0.04);
  EXPECT_NEAR(milliseconds(here.update_age), 75, 25);
  EXPECT_EQ(player.client().update_age(match.id_of(other)), here.update_age);
  EXPECT_NEAR(milliseconds(there.command_age), milliseconds(here.command_delay), 50);
  EXPECT_GT(there.view_age, 150ms);
}

}  // namespace
}  // namespace tb::test
