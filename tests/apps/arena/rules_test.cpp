#include "apps/arena/face_off.hpp"
#include "arena/player_move.hpp"

namespace arena::test {
namespace {

TEST(Rules, EachWeaponDoesItsDamageAndPushes) {
  for (const auto& [weapon, damage] : {std::pair{Weapon::rail, 80},
                                       {Weapon::machinegun, 7},
                                       {Weapon::shotgun, 72},
                                       {Weapon::lightning, 6}}) {
    FaceOff duel(Mode::deathmatch);
    duel.fire(weapon, at_the_chest);
    EXPECT_EQ(duel.truth(1).health, full_health - damage);
    EXPECT_GT(duel.truth(1).body.origin.x, 100);
  }
}

TEST(Rules, AHeadshotKillsAndTheVictimRespawnsWhole) {
  FaceOff duel(Mode::deathmatch);
  const tb::EntityId first_life = duel.lab.client(1).view().own<Player>().first_key();
  duel.fire(Weapon::rail, -1);
  duel.lab.run(200ms);
  EXPECT_FALSE(duel.lab.client(1).view().self<Player>()->alive);
  EXPECT_TRUE(duel.lab.client(0).view().hitboxes().shapes().empty());
  EXPECT_EQ(duel.holders[1].scoreboard.find(duel.id(0))->frags, 1);
  EXPECT_EQ(duel.holders[0].scoreboard.find(duel.id(1))->deaths, 1);
  EXPECT_EQ(duel.log.back(), "Ann killed Ben (rail)");
  EXPECT_EQ(duel.holders[1].kills.at(0).killer, duel.lab.client(0).id());

  duel.lab.run(2s);
  EXPECT_EQ(duel.lab.client(1).view().self<Player>()->health, full_health);
  EXPECT_NE(duel.lab.client(1).view().own<Player>().first_key(), first_life);
  EXPECT_EQ(duel.truth(1).aim.yaw, 0);  // The spawn's.
}

TEST(Rules, ArmourTakesHalfAndTheVictimAloneLearnsWhereFrom) {
  FaceOff duel(Mode::deathmatch);
  duel.truth(1).armour = 50;
  duel.fire(Weapon::rail, at_the_chest);
  EXPECT_EQ(duel.seen(1).health, 60);
  EXPECT_EQ(duel.seen(1).armour, 10);
  ASSERT_EQ(duel.holders[1].hurts.size(), 1U);
  EXPECT_EQ(duel.holders[1].hurts[0].attacker, duel.id(0));
  EXPECT_LT(tb::distance(duel.holders[1].hurts[0].from, duel.truth(0).body.origin), 1);
  EXPECT_TRUE(duel.holders[0].hurts.empty());
  EXPECT_EQ(duel.holders[0].noises.at(0).sound, Sound::pain);
}

TEST(Rules, AClientThatMayIsShownTheHitboxesAsTested) {
  for (const bool allowed : {true, false}) {
    FaceOff duel(Rules{.mode = Mode::practice}, {}, {.allow_switches = allowed});
    duel.send(0, WatchHitboxes{});
    duel.lab.run(300ms);
    duel.fire(Weapon::rail, -1);
    EXPECT_TRUE(duel.holders[1].tested.empty());
    ASSERT_EQ(duel.holders[0].tested.size(), allowed ? 1U : 0U);
    if (!allowed) continue;
    const TestedShot& tested = duel.holders[0].tested[0];
    const std::span<const tb::Hitbox> drawn = duel.lab.client(0).view().hitboxes().shapes();
    EXPECT_TRUE(tested.hit);
    ASSERT_EQ(tested.centres.size(), 2U);
    EXPECT_EQ(tested.centres[0], drawn[0].centre);
    EXPECT_EQ(tested.reaches[1], drawn[1].reach);
  }
}

TEST(Rules, ACrouchTakesTheHeadOutOfTheWay) {
  FaceOff duel(Mode::deathmatch);
  duel.holders[1].input.crouch = true;
  duel.lab.run(1s);
  duel.fire(Weapon::rail, -1);
  EXPECT_EQ(duel.truth(1).health, full_health);
}

TEST(Rules, TheOrderOfClientsDecidesNoTrade) {
  FaceOff duel(Mode::deathmatch);
  for (std::size_t i = 0; i < 2; ++i) {
    duel.truth(i).cooldown = 100;
    duel.holders[i].input = {.aim = {-1, 0}, .weapon = Weapon::rail};
  }
  duel.lab.run(400ms);
  duel.holders[0].input.fire = duel.holders[1].input.fire = true;
  duel.lab.run(600ms);
  EXPECT_FALSE(duel.truth(0).alive || duel.truth(1).alive);
}

TEST(Rules, InPracticeShotsNeitherHurtNorPush) {
  FaceOff duel(Mode::practice);
  duel.fire(Weapon::lightning, at_the_chest, 2s);
  EXPECT_GT(duel.lab.client(0).stats().events_confirmed, 30U);
  EXPECT_EQ(duel.truth(1).health, full_health);
  EXPECT_EQ(duel.truth(1).body.origin.x, 100);
}

TEST(Rules, AFallOutOfTheWorldEndsAtASpawn) {
  for (const Mode mode : {Mode::practice, Mode::deathmatch}) {
    FaceOff duel(mode);
    duel.truth(0).body.origin.x = 6000;
    duel.lab.run(5s);
    EXPECT_LT(tb::length(duel.truth(0).body.origin), 400);
    EXPECT_EQ(duel.judge.deaths(), mode == Mode::practice ? 0U : 1U);
  }
}

/// A brush entity with the given keys.
std::string box_entity(const std::string& keys, tb::Vec3 low, tb::Vec3 high) {
  return "{\n" + keys + "\n" + box_brush_text(low, high) + "}\n";
}

TEST(Rules, PlayersBlockAndStandOnEachOtherInDeathmatchOnly) {
  for (const Movement model : {Movement::quake, Movement::doom, Movement::blitz}) {
    for (const Mode mode : {Mode::deathmatch, Mode::practice}) {
      FaceOff duel(Rules{.mode = mode, .movement = model});
      const std::uint64_t corrections = duel.lab.client(0).stats().corrections;
      duel.holders[0].input.forward = Input::full_stick;
      duel.lab.run(1500ms);
      EXPECT_EQ(duel.truth(0).body.origin.x <= 68, mode == Mode::deathmatch);
      EXPECT_EQ(duel.lab.client(0).stats().corrections, corrections);

      duel.holders[0].input = {};
      duel.lab.run(2s);
      duel.truth(0).body.origin = {100, 0, 80};
      duel.lab.run(1s);
      EXPECT_NEAR(duel.truth(0).body.origin.z, mode == Mode::deathmatch ? 55 : -1, 0.2);
    }
  }
}

TEST(Rules, DoomsRunningAnimationStartsOnceThroughReplays) {
  FaceOff duel(Rules{.movement = Movement::doom});
  duel.holders[0].input.side = Input::full_stick;
  for (int knock = 0; knock < 20; ++knock) {
    duel.truth(0).body.origin.x -= 1;
    duel.lab.run(30ms);
  }
  EXPECT_GT(duel.lab.client(0).stats().corrections, 10U);
  EXPECT_EQ(duel.holders[0].runs, 1);
}

TEST(Rules, AShotThroughADoorThatWasOpenOnScreenHits) {
  // Practice cycles the door, which is shut again within a tick or two of leaving the line of fire.
  FaceOff duel(Rules{.mode = Mode::practice},
               box_entity(R"("classname" "func_door" "angle" "-1" "speed" "2000" "wait" "0.5")",
                          {48, -64, -25}, {52, 64, 100}));
  duel.holders[0].input = {.aim = {at_the_chest, 0}, .fire = true, .weapon = Weapon::lightning};
  int through = 0;
  int blocked = 0;
  duel.holders[0].each_frame = [&](tb::Client& client) {
    for (const auto [event, shot] : client.events<Shot>()) {
      if (event.confirmed()) ++(shot.victims.size() == 1 ? through : blocked);
    }
  };
  duel.lab.run(30s);
  EXPECT_GT(through, 20);
  EXPECT_GT(blocked, 20);
  EXPECT_EQ(duel.lab.client(0).stats().events_revised, 0U);
}

TEST(Rules, ARiderIsOnTheLiftInItsOwnViewAndInAnothers) {
  FaceOff duel(Rules{.mode = Mode::practice},
               box_entity(R"("classname" "func_door" "angle" "-1" "lip" "-200" "wait" "0.2")", {60, -40, -60},
                          {140, 40, -25}));
  duel.truth(1).body.origin = {100, 0, 260};
  duel.lab.run(2s);
  float highest = 0;
  duel.holders[0].each_frame = duel.holders[1].each_frame = [&](tb::Client& client) {
    const float lift = world_in(client.view(), *duel.judge.level()).pose(0).offset.z;
    for (const auto [id, player] : client.view().all<Player>()) {
      if (client.view().owner(id) != duel.lab.client(1).id() || lift < 40) continue;
      ASSERT_NEAR(player.body.origin.z, lift - 1, 0.3);
      highest = std::max(highest, lift);
    }
  };
  duel.lab.run(15s);
  EXPECT_GT(highest, 200);
}

TEST(Rules, ADoorOpensForItsPlayerAtOnceAndCorrectsNobody) {
  FaceOff duel(Rules{}, box_entity(R"("classname" "func_door" "angle" "-1" "speed" "400")", {-210, -200, -25},
                                   {-200, 200, 100}));
  const auto corrections = [&](std::size_t client) { return duel.lab.client(client).stats().corrections; };
  const std::array before{corrections(0), corrections(1)};
  duel.holders[0].input.forward = -Input::full_stick;
  duel.lab.run(2s);
  EXPECT_LT(duel.truth(0).body.origin.x, -300);
  EXPECT_EQ(corrections(0), before[0]);
  EXPECT_EQ(corrections(1), before[1]);
}

TEST(Rules, AnyNumberOfDoorsCanBeOpenAtOnce) {
  constexpr tb::MoverId count = 60;
  std::string doors;
  for (tb::MoverId i = 0; i < count; ++i) {
    const float y = 300 + 12 * static_cast<float>(i);
    doors += box_entity(R"("classname" "func_door" "angle" "-1" "wait" "30" "targetname" "gate")",
                        {0, y, -25}, {10, y + 8, 100});
  }
  FaceOff duel(Rules{}, doors + box_entity(R"("classname" "trigger_multiple" "target" "gate" "wait" "30")",
                                           {-210, -200, -25}, {-200, 200, 100}));
  duel.holders[0].input.forward = -Input::full_stick;
  duel.lab.run(3s);
  for (std::size_t client = 0; client < 2; ++client) {
    const tb::View view = duel.lab.client(client).view();
    const tb::MovingWorld world = world_in(view, *duel.judge.level());
    for (tb::MoverId door = 0; door < count; ++door) ASSERT_GT(world.pose(door).offset.z, 100) << door;
  }
}

TEST(Rules, ARocketJumpIsPredicted) {
  FaceOff duel(Mode::deathmatch);
  duel.lab.server().kick(duel.lab.client(1).id(), "");
  duel.lab.run(1s);
  const std::uint64_t corrections = duel.lab.client(0).stats().corrections;
  float highest = 0;
  duel.holders[0].each_frame = [&](tb::Client& client) {
    highest = std::max(highest, client.view().self<Player>()->body.origin.z);
  };
  duel.holders[0].input = {
      .aim = {80, 0}, .forward = 20, .jump = true, .fire = true, .weapon = Weapon::rocket};
  duel.lab.run(10s);
  EXPECT_GT(highest, 150);
  EXPECT_LT(duel.truth(0).health, full_health);
  EXPECT_EQ(duel.lab.client(0).stats().corrections, corrections);
}

TEST(Rules, EachBoltHurts) {
  for (const auto& [weapon, health] :
       {std::pair{Weapon::laser, 80}, {Weapon::rocket, 0}, {Weapon::grenade, 0}}) {
    FaceOff duel(Mode::deathmatch);
    duel.fire(weapon, 5);
    EXPECT_EQ(duel.truth(1).health, health);
  }
}

TEST(Rules, OneWhoIsDeadButCannotKnowItYetShootsOnlyIfAllowed) {
  for (const bool allowed : {false, true}) {
    FaceOff duel(Rules{.dead_may_shoot = allowed});
    duel.holders[0].input = duel.holders[1].input = {.aim = {-1, 0}, .weapon = Weapon::rail};
    duel.lab.run(50ms);
    duel.holders[0].input.fire = true;
    duel.lab.run(100ms);
    duel.holders[1].input.fire = true;
    duel.lab.run(600ms);
    EXPECT_FALSE(duel.truth(1).alive);
    EXPECT_EQ(duel.truth(0).alive, !allowed);
  }
}

TEST(Rules, AFallingPlayerIsNotReckonedIntoTheFloor) {
  const FaceOff duel(Mode::practice);
  Player player;
  player.body = {.origin = {0, 0, 10}, .velocity = {100, 0, -400}};
  extrapolate(player, 0.2F, *duel.judge.level());
  EXPECT_NEAR(player.body.origin.z, -1, 0.15);
  EXPECT_GT(player.body.origin.x, 15);
}

TEST(Weapons, SpreadDependsOnTheShotAndStaysInItsCone) {
  Muzzle muzzle{{}, {10, 20}, {3}, {100}};
  const tb::Ray first = pellet_ray(Weapon::shotgun, muzzle, 0);
  EXPECT_EQ(pellet_ray(Weapon::shotgun, muzzle, 0), first);
  EXPECT_NE(pellet_ray(Weapon::shotgun, muzzle, 1), first);
  for (++muzzle.tick; muzzle.tick < tb::Tick{300}; ++muzzle.tick) {
    const tb::Ray ray = pellet_ray(Weapon::shotgun, muzzle, 0);
    ASSERT_NE(ray, first);
    ASSERT_LE(tb::distance(ray.direction, tb::forward(muzzle.aim)), spec_of(Weapon::shotgun).spread);
  }
}

TEST(Weapons, ViewKickLiftsTheLookAndSettles) {
  ViewKick kick;
  kick.kick(Weapon::rail);
  EXPECT_EQ(kick.applied_to({10, 20}), (tb::Angles{7, 20}));
  kick.recover(1s);
  EXPECT_EQ(kick.applied_to({10, 20}), (tb::Angles{10, 20}));
}

TEST(Level, RulesTravelWithTheMapAndDamageIsRefused) {
  std::vector<std::uint8_t> blob =
      pack_level({.mode = Mode::practice, .physics = {.gravity = 123.456F}}, builtin_map(), "m").value();
  LevelCache levels(LevelCache::Navigation::without);
  EXPECT_EQ(levels.unpack(blob).value()->rules.physics.gravity, 123.456F);
  blob.resize(blob.size() / 2);
  EXPECT_EQ(levels.unpack(blob).error().message, "the level is damaged");
}

// A client refuses a level that names a setting which it does not know.
TEST(Level, SettingsThatOlderClientsLackStayOnTheServer) {
  const PreparedLevel changed =
      prepare_level({.killcams = false, .spectators_see_all = true}, builtin_map(), "m", Navigation::without)
          .value();
  EXPECT_TRUE(changed.blob == pack_level({}, builtin_map(), "m").value());
  EXPECT_FALSE(changed.level->rules.killcams);
  EXPECT_TRUE(changed.level->rules.spectators_see_all);
}

}  // namespace
}  // namespace arena::test
