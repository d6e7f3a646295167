// Faults that other netcode has shipped. docs/measurements.md lists them all, with those that other tests
// cover.

#include <algorithm>
#include <cmath>

#include "support/duel.hpp"

namespace tb::test {
namespace {

struct Outcome {
  std::vector<float> path;
  std::vector<std::pair<std::size_t, bool>> shots;  ///< How far along the path each was fired, and if it hit.
};

Outcome duel_after(Duration uptime) {
  Match match;
  match.lab.stall_server(uptime);
  match.run(uptime);
  match.judge.reload = 100ms;
  Puppet& shooter = match.join(Seat::with(150ms));
  Puppet& runner = match.join();
  Random random(1);
  shooter.each_frame = [&](Time /*now*/) {
    runner.input.run = random.between(-300, 700);
    shooter.input = {.aim = angles_of(shooter.sees(runner)->position + Vec3{0, random.between(-40, 40), 0}),
                     .fire = true};
  };
  Outcome outcome;
  match.judge.each_tick = [&](Server& server) {
    outcome.path.push_back(match.truth(runner).position.y);
    for (const auto [event, shot] : server.events<Shot>())
      outcome.shots.emplace_back(outcome.path.size(), static_cast<bool>(shot.victim));
  };
  match.run(4s);
  return outcome;
}

TEST(Shipped, TheSameInputsAfterSixtyDaysGiveTheSamePathFireRateAndHits) {
  const Outcome young = duel_after(0s);
  const Outcome old = duel_after(60 * 24h);
  EXPECT_EQ(old.path, young.path);
  EXPECT_EQ(old.shots, young.shots);
  EXPECT_GT(young.path.back(), 500);
  const auto hits = std::ranges::count_if(young.shots, [](const auto& shot) { return shot.second; });
  EXPECT_GT(hits, 5);
  EXPECT_LT(hits, std::ssize(young.shots));
}

TEST(Shipped, ATeleporterCannotBeHitBetweenItsEndsWhenThoseSnapshotsAreLost) {
  for (const float aimed_at : {0.F, 50.F, 150.F, 200.F}) {
    Seat seat = Seat::with(60ms);
    seat.down.outages = {{6s, 120ms}};
    Match match;
    match.judge.reload = 1ms;
    Puppet& shooter = match.join(seat);
    Puppet& jumper = match.join();
    shooter.input.aim = angles_of({400, aimed_at, 0});
    match.run(1s);
    shooter.input.fire = true;
    match.run(Time{6s} - match.lab.now());
    for (int jump = 0; jump < 2; ++jump) {
      match.truth(jumper).position.y += 100;
      ++match.truth(jumper).teleports;
      match.run(50ms);
    }
    match.run(1s);
    EXPECT_EQ(match.truth(jumper).health < 100, aimed_at == 0 || aimed_at == 200) << aimed_at;
  }
}

TEST(Shipped, ABackdaterThatAlsoDelaysItsAcksNeverGetsPastTheCap) {
  Seat seat = Seat::with(20ms);
  seat.cheat = Cheat::backdate_shots;
  Match match({.max_rewind = 200ms});
  match.judge.reload = 1ms;
  Puppet& cheat = match.join(seat);
  cheat.each_frame = [&](Time /*now*/) { cheat.tap = cheat.client().frame() % 50 == 0; };
  Duration oldest{};
  match.judge.each_tick = [&](Server& server) {
    for (const auto [event, shot] : server.events<Shot>())
      oldest = std::max(oldest, server.rate().time_of(server.tick()) - server.rate().time_of(event.seen));
  };
  match.run(5s);
  EXPECT_LT(oldest, 80ms);
  EXPECT_GT(match.server().stats().commands.backdated, 10U);

  // To the server, a client that holds snapshots back is one whose acks are late.
  for (; seat.down.delay < 900ms; match.run(1s)) {
    seat.down.delay += 60ms;
    ASSERT_TRUE(match.lab.reseat(cheat.number, seat));
  }
  EXPECT_GT(oldest, 200ms);
  EXPECT_LE(oldest,
            200ms + 250ms + 60ms);  // The last is a step of the delay, by which commands can run late.
  EXPECT_GT(match.server().info(cheat.client().id()).commands.too_old, 100U);
}

TEST(Shipped, AMinuteOfSpeedingGainsNoGround) {
  for (const auto& [drift, cheat] : {std::pair{0.05, Cheat::none}, {0, Cheat::fast_clock}}) {
    Seat seat = Seat::with(20ms);
    seat.fps = 60;
    seat.drift = drift;
    seat.cheat = cheat;
    Match match({.tick_rate = 32});
    Puppet& speeder = match.join(seat);
    speeder.input.run = 320;
    match.run(60s);
    EXPECT_LE(match.truth(speeder).position.y, 320 * 60.5F);
    const CommandCounts counts = match.server().stats().commands;
    EXPECT_TRUE(cheat == Cheat::none ? match.truth(speeder).position.y > 320 : counts.early > 0);
  }
}

TEST(Shipped, AnHonestHalfSecondBurstIsNeitherKickedNorCountedAsEarly) {
  Seat seat = Seat::with(40ms);
  seat.hitches = {{4s, 500ms}};
  Match match;
  Puppet& player = match.join(seat);
  player.input.run = 320;
  match.run(6s);
  EXPECT_EQ(player.client().state(), Client::State::playing);
  EXPECT_EQ(match.server().info(player.client().id()).commands.early, 0U);
  EXPECT_GT(match.truth(player).position.y, 320 * 5.6F);
}

TEST(Shipped, ABadNumberInOneFieldLeavesTheOthersAndOtherPlayersAlone) {
  Match match;
  Puppet& player = match.join();
  Puppet& other = match.join();
  other.input.run = 64;
  for (const float bad : {NAN, INFINITY, -INFINITY, 1e30F}) {
    for (float* field : {&player.input.aim.pitch, &player.input.aim.yaw, &player.input.run}) {
      player.input = {.aim = {}, .run = 128, .crouch = !player.input.crouch, .fire = true};
      *field = bad;
      match.run(100ms);
      const Pawn before = match.truth(player);
      const float others_before = match.truth(other).position.y;
      const std::size_t shots = match.judge.shots.size();
      match.run(500ms);

      EXPECT_TRUE(std::isfinite(match.truth(player).position.y + other.sees(player)->position.y));
      EXPECT_TRUE(field == &player.input.run || match.truth(player).position.y - before.position.y == 64);
      EXPECT_EQ(match.truth(player).crouched, player.input.crouch);
      EXPECT_EQ(match.judge.shots.size(), shots + 1);
      EXPECT_EQ(match.truth(other).position.y - others_before, 32);
    }
  }
}

TEST(Shipped, PlayAtTheEdgeOfAGridIsAsPreciseAndPastItIsReportedButNeverWraps) {
  constexpr float edge = 65536;
  Match match;
  Puppet& shooter = match.join(Seat::with(100ms));
  Puppet& target = match.join();
  match.truth(shooter).position = {edge - 300, edge - 500, -edge};
  match.truth(target).position = {edge, edge - 500, -edge};
  match.run(1s);
  target.input.run = 0.5F;  // One step of the grid in each tick.
  match.run(1s);
  const float before = match.truth(target).position.y;
  match.run(1s);
  EXPECT_EQ(match.truth(target).position.y - before, 0.5F);
  EXPECT_EQ(match.shoot(shooter, [&] { return shooter.sees(target)->head(); }).part, Part::head);
  EXPECT_EQ(match.server().stats().values_out_of_range, 0U);

  target.input.run = 1000;
  match.run(1s);
  EXPECT_EQ(shooter.sees(target)->position.y, edge);
  EXPECT_EQ(match.shoot(shooter, [&] { return shooter.sees(target)->head(); }).part, Part::head);
  EXPECT_EQ(match.server().stats().last_out_of_range, "pawn.position");
}

TEST(Shipped, JoiningAFullServerAndChangingLevelTakesNoDatagramOver1200Bytes) {
  Match match({.max_clients = 32, .tick_rate = 20}, 7, {}, 400);
  auto scatter = [&, random = Random(1)]() mutable {
    while (match.server().spawn(Crate{{random.between(0, 1e4F), random.between(0, 1e4F), 0}})) continue;
  };
  Seat seat = Seat::with(60ms);
  seat.fps = 20;
  scatter();
  for (int i = 0; i < 31; ++i) match.add(seat);
  ASSERT_TRUE(match.lab.run_until_playing());
  Puppet& last = match.add(seat, {.name = PlayerName(std::string(32, 'n')),
                                  .credentials = std::vector<std::uint8_t>(512),
                                  .password = std::string(128, 'p')});
  ASSERT_TRUE(match.lab.run_until_playing());
  ASSERT_TRUE(match.server().change_level(std::vector<std::uint8_t>(20'000, 1)));
  scatter();
  match.run(2s);

  ASSERT_TRUE(match.lab.run_until_playing());
  EXPECT_EQ(last.duel.level.size(), 20'000U);
  EXPECT_NE(last.sees(match.puppets[0]), nullptr);
  EXPECT_GT(match.server().stats().traffic.largest_sent, max_packet_size - 100);
  EXPECT_LE(match.server().stats().traffic.largest_sent, 1200U);
  EXPECT_LE(last.client().stats().traffic.largest_sent, 1200U);
}

}  // namespace
}  // namespace tb::test
