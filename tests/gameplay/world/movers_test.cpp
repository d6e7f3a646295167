#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <tickback/moves.hpp>
#include <tickback/random.hpp>
#include <vector>

#include "support/maps.hpp"
#include "support/riders.hpp"

namespace tb {
namespace {

using test::Rider;
using Cause = Trigger::Cause;
using Fate = Carried::Fate;

constexpr Bounds box = quake::standing_box;
constexpr std::array rates{20, 35, 128, 256};

// Maps, written as text.

std::string words(Vec3 v) {
  return std::to_string(v.x) + " " + std::to_string(v.y) + " " + std::to_string(v.z);
}

std::string block(Vec3 min, Vec3 max) {
  const auto face = [](Vec3 at, Vec3 a, Vec3 b) {
    return "( " + words(at) + " ) ( " + words(at + a) + " ) ( " + words(at + b) + " ) wall 0 0 0 1 1\n";
  };
  constexpr Vec3 x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1};
  return "{\n" + face(min, y, z) + face(min, z, x) + face(min, x, y) + face(max, z, y) + face(max, x, z) +
         face(max, y, x) + "}\n";
}

/// In `keys`, single quotes stand for double ones.
std::string entity(const std::string& classname, std::string keys, const std::string& brushes = "") {
  std::replace(keys.begin(), keys.end(), '\'', '"');
  return "{\n\"classname\" \"" + classname + "\"\n" + keys + "\n" + brushes + "}\n";
}

Result<Map> try_yard(const std::string& entities, const std::string& walls = "") {
  return parse_map(entity("worldspawn", "", block({-2048, -2048, -16}, {2048, 2048, 0}) + walls) +
                       entity("info_player_deathmatch", "'origin' '-900 0 24'") + entities,
                   "a.map");
}
Map yard(const std::string& entities, const std::string& walls = "") {
  return try_yard(entities, walls).value();
}

const std::string slab = block({-64, -64, 0}, {64, 64, 8});
const std::string leaf = block({-8, -64, 0}, {8, 64, 108});
std::string plat() {
  return entity("func_plat", "'height' '200' 'speed' '400'", block({-64, -64, 200}, {64, 64, 208}));
}
std::string train(const std::string& brushes, const std::string& speed) {
  return entity("func_train", "'target' 'a' 'speed' '" + speed + "'", brushes) +
         entity("path_corner", "'targetname' 'a' 'target' 'b' 'origin' '-64 -64 0' 'wait' '1'") +
         entity("path_corner", "'targetname' 'b' 'target' 'a' 'origin' '336 -64 0'");
}

/// Doors in a row along x, 256 apart, that each rise for a second and wait for one.
Map corridor(int doors, const std::string& wait = "1") {
  std::string text;
  for (int i = 0; i < doors; ++i) {
    const float x = static_cast<float>(i) * 256;
    text +=
        entity("func_door", "'angle' '-1' 'wait' '" + wait + "'", block({x - 8, -64, 0}, {x + 8, 64, 108}));
  }
  return yard(text);
}

MoverState opened(const MovingMap& map, const MoverState& state, std::uint32_t door, Tick tick) {
  MovingWorld world(map, state, MoverMode::triggered, {}, Moment::at(tick));
  const Vec3 near{static_cast<float>(door) * 256 - 40, 0, 25};
  (void)world.touch({near, near, box});
  return world.state();
}

float height(const MovingMap& map, const MoverState& state, MoverId door, Tick tick) {
  return MovingWorld(map, state, MoverMode::triggered, {}, Moment::at(tick)).pose(door).offset.z;
}

TEST(Shuttle, TravelsWaitsAndReturnsAlikeAtAnyUptime) {
  const MovingMap map(corridor(2));
  for (const Tick start : {Tick{0}, Tick{(1LL << 32) - 100}, Tick{1LL << 40}}) {
    const MoverState state = opened(map, {}, 0, start);
    for (const auto& [ticks, z] : {std::pair{-9, 0}, {64, 50}, {128, 100}, {256, 100}, {320, 50}, {384, 0}})
      EXPECT_EQ(height(map, state, 0, start + ticks), z) << ticks;
    const Tick wrapped = start + (1LL << 32) + 64;
    EXPECT_EQ(height(map, state, 0, wrapped), 0);
    EXPECT_EQ(height(map, merge(state, opened(map, state, 1, wrapped)), 0, wrapped), 0);
  }
}

TEST(Shuttle, BlocksShotsWhereItIsBetweenTicks) {
  const MovingMap map(corridor(1));
  const MoverState state = opened(map, {}, 0, Tick{0});
  const MovingWorld world(map, state, MoverMode::triggered, {},
                          {64 * Moment::per_tick + Moment::per_tick / 2});
  EXPECT_FALSE(world.ray({-99, 0, 50.3F}, {99, 0, 50.3F}).blocked());
  EXPECT_NEAR(world.ray({-99, 0, 50.5F}, {99, 0, 50.5F}).end.x, -8, 0.05);
  EXPECT_EQ(world.contents({0, 0, 50.3F}), Contents::empty);
  EXPECT_EQ(world.contents({0, 0, 50.5F}), Contents::solid);
}

TEST(Shuttle, CyclesWithoutTouchingTheState) {
  Rider rider(corridor(1), {-40, 0, 25}, 128, MoverMode::cycling);
  for (const float z : {0.F, 100.F, 100.F, 0.F, 0.F, 100.F}) {
    rider.run(1s);
    EXPECT_NEAR(rider.world().pose(0).offset.z, z, 1);
  }
  EXPECT_EQ(rider.state, MoverState{});
}

TEST(MoverState, MergesInAnyOrderAndNeverUndoesALonePlayer) {
  const MovingMap map(corridor(30));
  Random random(1);
  MoverState shared;
  for (Tick now{100}; now.number < 40'000; now = now + 20) {
    std::array<MoverState, 3> copies;
    for (MoverState& copy : copies) copy = opened(map, shared, random.below(90), now - random.below(64));
    const auto& [a, b, c] = copies;
    ASSERT_EQ(merge(shared, a), a);
    ASSERT_EQ(merge({}, a), a);
    shared = merge(merge(a, b), c);
    ASSERT_EQ(shared, merge(merge(c, a), b));
    ASSERT_EQ(shared, merge(b, shared));
  }
}

TEST(MoverState, RefusesAShuttleWhenFullAndForgetsThoseThatAreDone) {
  const MovingMap map(corridor(13));
  MoverState state;
  for (std::uint32_t door = 0; door < 12; ++door) state = merge(state, opened(map, {}, door, Tick{500}));
  EXPECT_EQ(height(map, state, 0, Tick{628}), 100);
  EXPECT_EQ(opened(map, state, 12, Tick{628}), state);
  EXPECT_EQ(merge(state, opened(map, state, 12, Tick{2000})), opened(map, {}, 12, Tick{2000}));
}

TEST(MoverState, RemembersWhatStaysOpenAndOpensTheRestFromTheStart) {
  const MovingMap map(corridor(193, "-1"));
  const MoverState state = opened(map, opened(map, {}, 191, Tick{0}), 0, Tick{9000});
  EXPECT_EQ(height(map, state, 191, Tick{9000}), 100);
  EXPECT_EQ(merge(opened(map, {}, 0, Tick{9000}), opened(map, {}, 191, Tick{0})), state);
  EXPECT_EQ(height(map, state, 190, Tick{9000}), 0);
  EXPECT_EQ(height(map, {}, 192, Tick{0}), 100);
}

TEST(MoverState, AnyWordsAreSafe) {
  Rider rider(corridor(30), {0, 0, 25});
  Random random(2);
  for (int i = 0; i < 2000; ++i) {
    MoverState noise;
    for (std::uint32_t& word : noise.words)
      word = static_cast<std::uint32_t>(random.next()) & (i % 2 == 0 ? ~0U : 0xFFFFF81FU);
    rider.state = i % 3 == 0 ? merge(rider.state, noise) : noise;
    rider.step();
    ASSERT_LT(length(rider.body.origin), 2000);
  }
}

TEST(Carry, ALiftTakesItsRiderUpAndWaitsUntilLeft) {
  for (const int hz : rates) {
    Rider rider(yard(plat()), {0, 0, 32.125F}, hz);
    for (int tick = 0; tick < 8 * hz; ++tick) {
      rider.step();
      ASSERT_TRUE(rider.body.on_ground);
      ASSERT_NEAR(rider.world().to_mover(0, rider.body.origin).z, 32.03, 0.01);
      ASSERT_TRUE(tick < hz || rider.body.origin.z > 232);
    }
    rider.run(5s, {.aim = {}, .forward = 100});
    EXPECT_EQ(rider.world().pose(0), MoverPose{});
  }
}

TEST(Carry, RidersOfTrainsAndTurntablesKeepTheirPlace) {
  for (const int hz : rates) {
    for (const std::string& mover : {train(slab, "173"), entity("func_rotating", "'speed' '50'", slab)}) {
      Rider rider(yard(mover), {40, 0, 32.125F}, hz);
      const Vec3 place = rider.world().to_mover(0, rider.body.origin);
      rider.run(3s);
      EXPECT_GT(distance(rider.body.origin, place), 50);
      EXPECT_LT(distance(rider.body.origin, rider.world().from_mover(0, place)), 0.2);
      EXPECT_EQ(rider.world().mover_under(rider.body.origin, box), 0);
      EXPECT_NEAR(rider.turned, rider.world().pose(0).yaw == 0 ? 0 : 150, 0.1);
    }
  }
}

TEST(Carry, AWallScrapesARiderOff) {
  Rider rider(yard(train(slab, "200"), block({100, -64, 16}, {116, 64, 128})), {0, 0, 33});
  rider.run(3s);
  EXPECT_NEAR(rider.body.origin.x, 84, 0.1);
  EXPECT_NEAR(rider.body.origin.z, 24, 0.1);
  EXPECT_EQ(rider.worst, Fate::free);
}

TEST(Carry, AThinFastTrainPushesAndAgainstAWallCrushes) {
  const std::string blade = train(block({-64, -64, 0}, {-62, 64, 128}), "1000");
  for (const int hz : rates) {
    Rider pushed(yard(blade), {0, 0, 25}, hz);
    pushed.run(2s);
    EXPECT_NEAR(pushed.body.origin.x, 354, 2) << hz;
    EXPECT_EQ(pushed.worst, Fate::free);

    Rider crushed(yard(blade, block({200, -64, 0}, {208, 64, 128})), {0, 0, 25}, hz);
    crushed.run(1350ms);
    EXPECT_LT(crushed.body.origin.x, 200);
    EXPECT_TRUE(quake::fits(crushed.body.origin, box, crushed.world()));
    EXPECT_EQ(crushed.worst, Fate::crushed);
  }
}

TEST(Carry, AShuttleTurnsBackRatherThanSqueeze) {
  const Map door = yard(entity("func_door", "'angle' '-1' 'targetname' 'd' 'wait' '1'", leaf) +
                        entity("trigger_once", "'target' 'd'", block({-99, -9, 0}, {-90, 9, 9})));
  const Map lift = yard(plat(), block({-64, -64, 200}, {64, 64, 216}));
  for (const int hz : rates) {
    Rider under(door, {-95, 0, 25}, hz);
    under.run(1s);
    under.body.origin.x = 0;
    Rider atop(lift, {0, 0, 32.125F}, hz);
    for (int tick = 0; tick < 6 * hz; ++tick) {
      for (Rider* rider : {&under, &atop}) {
        const MoverState before = rider->state;
        rider->step();
        ASSERT_EQ(merge(before, rider->state), rider->state);
        ASSERT_EQ(rider->worst, Fate::free);
        ASSERT_TRUE(quake::fits(rider->body.origin, box, rider->world()));
      }
    }
    under.body.origin.x = -95;
    under.run(5s);
    EXPECT_EQ(under.world().pose(0), MoverPose{}) << "the trigger works only once";
  }
}

TEST(Carry, APlayerInsideAMoverIsLetOut) {
  Rider shallow(corridor(1), {-10, 0, 25});
  shallow.step();
  EXPECT_EQ(shallow.worst, Fate::freed);
  EXPECT_NEAR(shallow.body.origin.x, -24, 0.1);

  Rider deep(yard(entity("func_door", "", block({-500, -500, 0}, {500, 500, 500}))), {0, 0, 25});
  deep.step();
  EXPECT_EQ(deep.worst, Fate::trapped);
  EXPECT_EQ(deep.body.origin.x, -900);
}

TEST(Touch, VolumesTeleportPushAndHurtEvenAFastPlayer) {
  const Rider rider(
      yard(entity("trigger_teleport", "'target' 't'", leaf) + entity("trigger_push", "'angle' '-1'", leaf) +
           entity("trigger_hurt", "", leaf) +
           entity("info_teleport_destination", "'targetname' 't' 'origin' '1 2 3' 'angle' '90'")),
      {});
  const Touched touched = rider.world().touch({{-99, 0, 25}, {99, 0, 25}, box});
  ASSERT_TRUE(touched.teleport);
  EXPECT_EQ(touched.teleport->origin, (Vec3{1, 2, 30}));
  EXPECT_EQ(touched.teleport->yaw, 90);
  EXPECT_EQ(touched.teleport->speed, 300);
  EXPECT_EQ(touched.push, (Vec3{0, 0, 10'000}));
  EXPECT_EQ(touched.damage, 5);
  EXPECT_FALSE(rider.world().touch({{-99, 0, 25}, {-25, 0, 25}, box}).push);
}

TEST(Touch, LinesAreCrossedAndUsedFromTheFront) {
  const auto fires = [](Cause cause, const Passage& passage) {
    Map map;
    Trigger& trigger = map.triggers.emplace_back();
    trigger.cause = cause;
    trigger.line = {{0, -32, 0}, {0, 32, 0}};  // Its front is to the east.
    trigger.front_only = true;
    trigger.effect = Trigger::Effect::push;
    return Rider(map, {}).world().touch(passage).push.has_value();
  };
  EXPECT_TRUE(fires(Cause::cross, {{5, 0, 999}, {-5, 0, 999}, box}));
  EXPECT_FALSE(fires(Cause::cross, {{-5, 0, 0}, {5, 0, 0}, box}));
  EXPECT_FALSE(fires(Cause::cross, {{5, 40, 0}, {-5, 40, 0}, box}));
  const auto uses = [&](float x, float yaw, bool pressed) {
    return fires(Cause::use, {{x, 0, 0}, {x, 0, 0}, box, yaw, pressed});
  };
  EXPECT_TRUE(uses(60, 180, true));
  EXPECT_FALSE(uses(60, 180, false));
  EXPECT_FALSE(uses(70, 180, true));
  EXPECT_FALSE(uses(60, 0, true));
  EXPECT_FALSE(uses(-60, 0, true));
}

TEST(MapMovers, AButtonOpensLinkedDoorsThroughARelay) {
  const Map map =
      yard(entity("func_door", "'angle' '90' 'lip' '28' 'targetname' 'd'", leaf) +
           entity("func_door", "'angle' '-1' 'spawnflags' '1'", block({8, -64, 0}, {16, 64, 108})) +
           entity("trigger_relay", "'targetname' 'r' 'target' 'd'") +
           entity("func_button", "'target' 'r'", block({200, -9, 0}, {216, 9, 64})));
  Rider rider(map, {50, 0, 25});
  rider.run(1s);
  EXPECT_EQ(rider.state, MoverState{}) << "a door with a name has no field";
  rider.run(2s, {.aim = {}, .forward = 320});
  EXPECT_EQ(rider.world().pose(0).offset, (Vec3{0, 100, 0}));
  EXPECT_EQ(map.movers[1].brushes[0].bounds.min.z, 100);
  EXPECT_EQ(rider.world().pose(1).offset, (Vec3{0, 0, -100}));
}

TEST(MapMovers, OddKeysReadAsTheirDefaultsAndCountsAreBounded) {
  const auto error_of = [](const std::string& text) {
    const Result<Map> map = try_yard(text);
    return map ? "no error" : map.error().message;
  };
  EXPECT_EQ(try_yard(entity("func_door", "'wait' 'nan'", leaf)).value().movers.at(0).wait, 3);
  EXPECT_EQ(try_yard(entity("func_plat", "'speed' '-1'", leaf)).value().movers.at(0).speed, 150);
  std::string many;
  for (std::size_t i = 0; i <= Mover::max_count; ++i) many += entity("func_plat", "", leaf);
  EXPECT_TRUE(error_of(many).ends_with(": the map has over 1024 movers"));
}

/// Drops players at random around each mover, and has them stumble about.
void stumble_among_movers(const Map& map) {
  Random random(5);
  Rider rider(map, {});
  for (std::size_t trial = 0; trial < 48 * map.movers.size(); ++trial) {
    const auto id = static_cast<MoverId>(trial % map.movers.size());
    rider.rate = {rates.at(random.below(4))};
    rider.mode = random.chance(0.5) ? MoverMode::triggered : MoverMode::cycling;
    rider.state = {};
    const auto [min, max] = map.movers[id].brushes[0].bounds;
    const Vec3 near{random.between(min.x - 40, max.x + 40), random.between(min.y - 40, max.y + 40),
                    random.between(min.z, max.z + 80)};
    rider.body = {rider.world().from_mover(id, near), {}};
    if (!quake::fits(rider.body.origin, box, rider.world())) continue;
    quake::Command command;
    for (int tick = 0; tick < 8 * rider.rate.hz; ++tick) {
      if (random.chance(2 * rider.rate.dt()))
        command = {{0, random.between(-180, 180)}, random.chance(0.5) ? 0.F : 150, 0, 0, random.chance(0.2)};
      rider.step(command);
      Vec3 origin = rider.body.origin;
      ASSERT_TRUE(nudge(origin, box, rider.world())) << "trial " << trial << " at " << words(origin);
    }
  }
}

TEST(Carry, NobodyEndsInSolidOnTheBuiltInMap) { stumble_among_movers(test::foundry()); }

TEST(Carry, NobodyEndsInSolidOnTheRealMaps) {
  REQUIRE_DATA();
  for (const char* name : test::real_maps) {
    SCOPED_TRACE(name);
    stumble_among_movers(test::real_map(name));
  }
}

}  // namespace
}  // namespace tb
