// The relatives of those faults: counters that wrap, links at both ends of the range, outages and stalls.

#include "support/duel.hpp"

namespace tb::test {
namespace {

using Reason = Disconnect::Reason;

/// A player is well if a new runner's head can be hit, unclamped, with no correction.
void expect_well(Match& match, Puppet& shooter) {
  ASSERT_EQ(shooter.client().state(), Client::State::playing);
  shooter.input = {};
  Puppet& runner = match.join();
  match.truth(runner).position.y = match.truth(shooter).position.y;
  runner.input.run = 100;
  match.run(1s);
  const std::uint64_t corrections = shooter.client().stats().corrections;
  const Shot shot = match.shoot(shooter, [&] { return shooter.sees(runner)->head(); });
  EXPECT_EQ(shot.part, Part::head);
  EXPECT_FALSE(shot.clamped);
  EXPECT_EQ(shooter.client().stats().corrections, corrections);
}

TEST(Wrapping, AGenerationPassesItsLastUnderFire) {
  Match match;
  match.judge.reload = 1ms;
  Puppet& shooter = match.join(Seat::with(100ms, 10ms, 0.1));
  Puppet& target = match.join(Seat::with(100ms));
  const EntityId first = match.id_of(target);
  for (int life = 0; life < 65'533; ++life) match.server().respawn(match.id_of(target));
  for (int life = 0; life < 6; ++life) {
    const EntityId id = match.server().respawn(match.id_of(target));
    EXPECT_EQ(id == first, life == 2);
    match.run(500ms);
    EXPECT_EQ(target.client().view().own<Pawn>().first_key(), id);
    EXPECT_EQ(match.shoot(shooter, [&] { return shooter.sees(target)->position; }).victim, id);
  }
}

TEST(Wrapping, ATeleportCounterComesRoundWithNothingDrawnBetween) {
  Match match({.snapshot_rate = 32});
  Puppet& watcher = match.join(Seat::with(100ms, 10ms, 0.2));
  Puppet& jumper = match.join(Seat::with(100ms));
  int wraps_seen = 0;
  int last = 0;
  watcher.each_frame = jumper.each_frame = [&](Time /*now*/) {
    for (const Pawn* pawn : {watcher.sees(jumper), &jumper.self()})
      ASSERT_EQ(pawn->position.z, static_cast<float>(pawn->teleports) * 100);
    wraps_seen +=
        std::exchange(last, watcher.sees(jumper)->teleports) > watcher.sees(jumper)->teleports ? 1 : 0;
  };
  for (int jump = 1; jump < 300; ++jump) {
    match.truth(jumper).teleports = jump % 256;
    match.truth(jumper).position.z = static_cast<float>(jump % 256) * 100;
    match.run(20ms);
  }
  EXPECT_EQ(wraps_seen, 1);
}

TEST(Wrapping, TheLevelsEpochComesRoundOneByOneOrAllAtOnce) {
  for (const auto& [changes, gap] : {std::pair{260, 150ms}, {256, 0ms}, {257, 0ms}, {300, 5ms}}) {
    Seat seat = Seat::with(20ms, 5ms, 0.1);
    seat.fps = 60;
    Match match({.max_clients = 2, .tick_rate = 32});
    Puppet& player = match.join(seat);
    player.input.run = 100;
    for (int level = 1; level <= changes; ++level) {
      ASSERT_TRUE(match.server().change_level(std::vector<std::uint8_t>(static_cast<std::size_t>(level), 1)));
      match.run(gap);
    }
    match.run(3s);
    EXPECT_EQ(std::ssize(player.duel.level), changes);
    expect_well(match, player);
  }
}

TEST(Wrapping, TicksOnTheWirePassSixteenAndThirtyTwoBitsUnderFire) {
  for (const std::int64_t tick : {std::int64_t{1} << 16, std::int64_t{1} << 31, std::int64_t{1} << 32}) {
    Match match({.tick_rate = 256});
    const Duration uptime = match.server().rate().time_of(Tick{tick}) - 6s;
    match.lab.stall_server(uptime);
    match.run(uptime);
    match.judge.reload = 20ms;
    Puppet& shooter = match.join(Seat::with(150ms, 20ms, 0.1));
    Puppet& runner = match.join();
    runner.input.run = 5;
    shooter.input.fire = true;
    shooter.each_frame = [&](Time /*now*/) { shooter.input.toss = true; };
    ASSERT_LT(match.server().tick().number, tick);
    match.run(3s);

    ASSERT_GT(match.server().tick().number, tick + 256);
    const ClientStats stats = shooter.client().stats();
    EXPECT_GT(stats.events_confirmed, 100U);
    EXPECT_EQ(stats.events_revised + stats.events_cancelled + stats.corrections + stats.commands_clamped, 0U);
  }
}

TEST(Extremes, WithNoDelayPlayIsExactAtTheLeastAndTheGreatestRates) {
  for (const ServerConfig& config :
       {ServerConfig{.tick_rate = 20, .snapshot_rate = 10}, ServerConfig{.tick_rate = 256}}) {
    for (const double fps : {20, 1000}) {
      Match match(config);
      expect_well(match, match.join({.fps = fps}));
    }
  }
}

TEST(Extremes, OnTheWorstLinksAPlayerJoinsMovesFiresAndThenRecovers) {
  Seat slideshow = Seat::with(50ms);
  slideshow.fps = 1;
  Seat narrow = Seat::with(50ms);
  narrow.up.bytes_per_second = narrow.down.bytes_per_second = 4000;
  for (const Seat& seat :
       {Seat::with(1500ms), Seat::with(100ms, 0ms, 0.6), Seat::with(600ms, 300ms), slideshow, narrow}) {
    SCOPED_TRACE(testing::Message() << seat.up.delay / 1ms << " ms, " << seat.up.loss << " lost, " << seat.fps
                                    << " fps");
    Match match({.tick_rate = 64});
    Puppet& player = match.join(seat);
    player.input = {.aim = {}, .run = 100, .fire = true};
    match.run(10s);
    EXPECT_GT(match.truth(player).position.y, 100);
    EXPECT_GT(match.judge.shots.size(), 3U);
    EXPECT_GE(player.client().stats().interpolation_delay, 0s);

    ASSERT_TRUE(match.lab.reseat(player.number, Seat::with(50ms)));
    match.run(2s);
    expect_well(match, player);
  }
}

TEST(Extremes, AtFourFramesASecondTheViewsDelayIsNotNegative) {
  Match match;
  Puppet& player = match.join({.fps = 4});
  player.each_frame = [&](Time /*now*/) { EXPECT_GE(player.client().stats().interpolation_delay, 0s); };
  match.run(10s);
}

TEST(Outages, OneWayForSecondsLosesNoMessageAndLeavesNoTrace) {
  for (const auto way : {&Seat::up, &Seat::down}) {
    for (const Duration length : {300ms, 2500ms, 9000ms}) {
      Seat seat = Seat::with(80ms);
      (seat.*way).outages = {{3s, length}};
      Match match({.tick_rate = 64});
      Puppet& player = match.join(seat);
      player.input = {.aim = {}, .run = 100, .fire = true};
      match.run(Time{3100ms} - match.lab.now());
      ASSERT_TRUE(player.client().send(Note{1, {}}));
      match.server().broadcast(Note{2, {}});
      match.run(length + 1s);
      EXPECT_EQ(match.judge.notes.size(), 1U);
      EXPECT_EQ(player.notes.size(), 1U);
      expect_well(match, player);
      EXPECT_EQ(player.count(Event::Status::confirmed), match.judge.shots.size());
      EXPECT_EQ(player.count(Event::Status::started),
                match.judge.shots.size() + player.count(Event::Status::cancelled));
    }
  }
}

TEST(Outages, OneWayForGoodEndsBothSidesAndFreesTheSeat) {
  for (const auto way : {&Seat::up, &Seat::down}) {
    Seat seat = Seat::with(80ms);
    (seat.*way).outages = {{3s, 1h}};
    Match match({.max_clients = 1, .tick_rate = 32});
    Puppet& player = match.join(seat);
    match.run(23s);
    ASSERT_EQ(player.client().state(), Client::State::disconnected);
    EXPECT_EQ(player.client().ended()->reason, Reason::timed_out);
    ASSERT_EQ(match.judge.leaves.size(), 1U);
    EXPECT_EQ(match.judge.leaves[0].reason, Reason::timed_out);
    match.add();
    match.run(2s);
    EXPECT_EQ(match.puppets[1].client().state(), Client::State::playing);
  }
}

TEST(Stalls, EitherSideOrBothMayStopForSeconds) {
  for (const Duration length : {200ms, 700ms, 9000ms}) {
    for (const auto& [of_server, of_client] :
         {std::pair{length, Duration{}}, {{}, length}, {length, length}}) {
      Seat seat = Seat::with(80ms);
      seat.hitches = {{3s, of_client}};
      Match match({.tick_rate = 64});
      Puppet& player = match.join(seat);
      player.input = {.aim = {}, .run = 100, .fire = true};
      match.run(Time{3s} - match.lab.now());
      match.lab.stall_server(of_server);
      match.run(length);
      expect_well(match, player);
    }
  }
}

TEST(Stalls, PastTheTimeoutOfEitherSideTheClientLearnsThatItIsOut) {
  for (const bool is_servers : {false, true}) {
    Seat seat = Seat::with(80ms);
    seat.hitches = {{3s, is_servers ? 0s : 15s}};
    Match match({.tick_rate = 32});
    Puppet& player = match.join(seat);
    match.lab.stall_server(is_servers ? 15s : 0s);
    match.run(27s);
    ASSERT_EQ(player.client().state(), Client::State::disconnected);
    EXPECT_EQ(player.client().ended()->reason, Reason::timed_out);
    EXPECT_TRUE(match.server().clients().empty());
  }
}

}  // namespace
}  // namespace tb::test
