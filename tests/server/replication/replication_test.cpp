#include <algorithm>
#include <cmath>

#include "support/duel.hpp"

namespace tb::test {
namespace {

TEST(Replication, ALateJoinerSeesWhatIsThereAndHearsOfSpawnsAndDespawns) {
  Match match;
  const EntityId early = match.server().spawn(Crate{{1, 2, 3}});
  match.run(5s);
  Puppet& player = match.add(Seat::with(100ms, 10ms, 0.1));
  std::vector<EntityId> spawned;
  std::vector<EntityId> despawned;
  player.each_frame = [&](Time /*now*/) {
    spawned.insert(spawned.end(), player.client().spawned().begin(), player.client().spawned().end());
    despawned.insert(despawned.end(), player.client().despawned().begin(), player.client().despawned().end());
  };
  match.run(3s);
  EXPECT_EQ(spawned, (std::vector{match.id_of(player), early}));
  EXPECT_EQ(player.client().view().find<Crate>(early)->position, (Vec3{1, 2, 3}));

  // The next crate takes the same slot within one tick, and is another entity all the same.
  match.server().despawn(early);
  const EntityId late = match.server().spawn(Crate{});
  match.run(1s);
  EXPECT_EQ(despawned, std::vector{early});
  EXPECT_EQ(spawned.back(), late);
  EXPECT_EQ(player.client().view().find<Crate>(early), nullptr);
  EXPECT_EQ(player.client().view().find<Pawn>(late), nullptr);
}

TEST(Replication, OthersGetTheCoarseCopyAndNoOwnerOnlyField) {
  Match match;
  Puppet& owner = match.join();
  Puppet& other = match.join();
  match.truth(owner).position.z = 1.F / 64 + 1.F / 256;
  match.truth(owner).health = 40;
  match.run(1s);

  EXPECT_EQ(owner.self().position.z, 1.F / 64 + 1.F / 256);
  EXPECT_EQ(owner.self().health, 40);
  EXPECT_EQ(other.sees(owner)->position.z, 1.F / 64);
  EXPECT_EQ(other.sees(owner)->health, Pawn{}.health);
}

TEST(Replication, ATeleporterIsNeverDrawnBetweenItsEndsEvenIfThoseSnapshotsAreLost) {
  Seat seat = Seat::with(60ms);
  seat.down.outages = {{6s, 120ms}};
  Match match({.snapshot_rate = 20});
  Puppet& watcher = match.join(seat);
  Puppet& jumper = match.join();
  watcher.each_frame = [&](Time /*now*/) {
    ASSERT_EQ(std::fmod(watcher.sees(jumper)->position.z, 1000.F), 0);
  };
  match.run(Time{6s} - match.lab.now());
  for (int jump = 0; jump < 2; ++jump) {
    match.truth(jumper).position.z += 1000;
    ++match.truth(jumper).teleports;
    match.run(50ms);
  }
  match.run(1s);
  EXPECT_EQ(watcher.sees(jumper)->position.z, 2000);
}

TEST(Replication, AnEntityThatStopsDuringAnOutageRestsWhereTheServerHasIt) {
  Seat seat = Seat::with(60ms);
  seat.down.outages = {{6s, 250ms}};
  Match match({.snapshot_rate = 20});
  Puppet& watcher = match.join(seat);
  Puppet& runner = match.join();
  runner.input.run = 320;
  match.run(Time{6s} - match.lab.now());
  runner.input.run = 0;
  match.run(1s);
  EXPECT_EQ(watcher.sees(runner)->position, match.truth(runner).position);
}

TEST(Replication, WhatDoesNotMoveCostsAFewBits) {
  const auto bytes_a_snapshot = [](int crates) {
    Match match({.max_clients = 1}, 7, {}, 200);
    for (int i = 0; i < crates; ++i) match.server().spawn(Crate{{static_cast<float>(i) + 0.1F, 5.3F, 7.7F}});
    match.join(Seat::with(100ms));
    const std::uint64_t before = match.server().stats().traffic.bytes_sent;
    match.run(1s);
    return (match.server().stats().traffic.bytes_sent - before) / 128;
  };
  EXPECT_LE(bytes_a_snapshot(200), bytes_a_snapshot(0) + 3);
}

TEST(Replication, MoreThanFitsInADatagramIsSplitOrTakesTurnsAndShotsStayExact) {
  for (const int snapshot_rate : {16, 128}) {
    Match match({.snapshot_rate = snapshot_rate}, 7, {}, 600);
    match.judge.reload = 30ms;
    Random random(5);
    std::vector<EntityId> crates;
    crates.reserve(600);
    for (int i = 0; i < 600; ++i)
      crates.push_back(
          match.server().spawn(Crate{{300, random.between(-300, 300), random.between(-50, 50)}}));
    match.judge.each_tick = [&](Server& server) {
      for (auto [id, crate] : server.all<Crate>())
        crate.position += Vec3{0, random.between(-2, 2), random.between(-2, 2)};
    };
    Puppet& shooter = match.join(Seat::with(120ms, 20ms, 0.1));
    shooter.each_frame = [&](Time /*now*/) {
      shooter.input = {.aim = {0, random.between(-40, 40)}, .fire = true};
    };
    match.run(4s);

    for (const EntityId crate : crates) ASSERT_LT(shooter.client().update_age(crate).value(), 400ms);
    const auto hits = std::ranges::count_if(match.judge.shots,
                                            [](const Shot& shot) { return static_cast<bool>(shot.victim); });
    EXPECT_GT(hits, 10);
    EXPECT_EQ(shooter.client().stats().events_revised, 0U);
    EXPECT_GT(match.server().stats().traffic.largest_sent, max_packet_size - 50);
    EXPECT_LE(match.server().stats().traffic.largest_sent, max_datagram_size);
  }
}

TEST(Replication, AValueOutOfRangeIsClampedAndNamedButNeverWraps) {
  Match match;
  Puppet& player = match.join();
  match.truth(player).position.x = 70'000;
  match.run(500ms);
  EXPECT_EQ(player.self().position.x, 65536);
  EXPECT_EQ(match.server().stats().values_out_of_range, 1U);
  EXPECT_EQ(match.server().stats().last_out_of_range, "pawn.position");
}

TEST(Replication, SpawningPastACapacityGivesNoEntity) {
  Match match({}, 7, {}, 1);
  EXPECT_TRUE(match.server().spawn(Crate{}));
  EXPECT_FALSE(match.server().spawn(Crate{}));
  EXPECT_FALSE(match.server().spawn(Pawn{}, ClientId{3}));
}

TEST(Replication, SixteenBitCountersWrapUnnoticed) {
  Seat seat = Seat::with(60ms, 10ms, 0.05);
  seat.fps = 60;
  Match match({.max_clients = 1, .tick_rate = 256});
  match.judge.reload = 1ms;
  Puppet& shooter = match.add(seat, {.packet_rate = 256});
  shooter.input.fire = true;
  match.run(290s);

  const ClientStats stats = shooter.client().stats();
  EXPECT_GT(stats.events_confirmed, 70'000U);  // So ticks, packets and messages have all passed 65,536.
  EXPECT_EQ(stats.events_revised + stats.events_cancelled + stats.corrections + stats.commands_starved, 0U);
}

TEST(Ids, OneFromALoopStaysTheSameWhenItsEntityIsDespawned) {
  Match match;
  const EntityId crate = match.server().spawn(Crate{});
  std::vector<EntityId> despawned;
  for (auto [id, state] : match.server().all<Crate>()) {
    match.server().despawn(id);
    despawned.push_back(id);
  }
  EXPECT_EQ(despawned, std::vector{crate});
}

TEST(Ids, TheSlotThatHasBeenVacantLongestIsTakenSoAnOldIdStaysDeadAsLongAsCanBe) {
  Match match;
  Server& server = match.server();
  const EntityId stale = server.spawn(Crate{});
  server.despawn(stale);
  for (int life = 1; life < 65'536 * match.judge.crates; ++life) {
    const EntityId id = server.spawn(Crate{});
    ASSERT_NE(id, stale) << life;
    server.despawn(id);
    server.despawn(id);  // The second must not free the slot again.
  }
  for (int i = 0; i < match.judge.crates; ++i) EXPECT_TRUE(server.spawn(Crate{}));
  EXPECT_FALSE(server.spawn(Crate{}));
}

TEST(Ids, ANewLevelListsEntitiesInTheOrderOfSpawningAgain) {
  Match match;
  Server& server = match.server();
  for (int i = 0; i < 5; ++i) server.despawn(server.spawn(Crate{}));
  server.change_level({}).value();
  std::vector<EntityId> spawned, listed;
  for (int i = 0; i < match.judge.crates; ++i) spawned.push_back(server.spawn(Crate{}));
  for (const auto [id, crate] : server.all<Crate>()) listed.push_back(id);
  EXPECT_EQ(listed, spawned);
}

}  // namespace
}  // namespace tb::test
