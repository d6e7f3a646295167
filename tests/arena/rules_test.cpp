#include <deque>

#include "arena/arena.hpp"
#include "arena/trials.hpp"

namespace arena::test {
namespace {

struct Holder : tb::Pilot {
  explicit Holder(LevelCache& levels) : arena(levels) {}

  tb::Game& game() override { return arena; }
  void before_frame(tb::Client& client, tb::Time /*now*/) override { client.input(input); }
  void after_frame(tb::Client& client, tb::Time /*now*/) override {
    for (const auto [event, kill] : client.events<Kill>()) {
      if (event.confirmed()) kills.push_back(kill);
    }
  }

  Arena arena;
  Input input;
  std::vector<Kill> kills;
};

/// Two players on an open floor, 100 units apart, the first facing the second.
struct FaceOff {
  explicit FaceOff(Mode mode) : lab(tb::Lab::create(judge, {}, open_level(mode)).value()) {
    for (std::size_t i = 0; i < 2; ++i) {
      lab.add(holders.emplace_back(levels), tb::Seat::with(100ms)).value();
      lab.run_until_playing();
      truth(i).body.origin = {static_cast<float>(i) * 100, 0, 0};
      truth(i).turned = static_cast<float>(i) * 180;
    }
    lab.run(1s);
  }

  static std::vector<std::uint8_t> open_level(Mode mode) {
    const tb::files::Motion still{{{{0s, {}, {}}, {1s, {}, {}}}}};
    return pack_level({.mode = mode, .physics = {}}, RecordedTargets::create(still, "still")->open_map(),
                      "open")
        .value();
  }

  Player& truth(std::size_t client) {
    return *lab.server().owned_by<Player>(lab.client(client).id()).first();
  }

  void fire(Weapon weapon, float pitch, tb::Duration hold = 20ms) {
    holders[0].input = {.aim = {pitch, 0}, .weapon = weapon};
    lab.run(50ms);
    holders[0].input.fire = true;
    lab.run(hold);
    holders[0].input.fire = false;
    lab.run(400ms);
  }

  LevelCache levels{LevelCache::Navigation::without};
  Arena judge{levels};
  std::deque<Holder> holders;
  tb::Lab lab;
};

constexpr float at_the_chest = 12;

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
  EXPECT_FALSE(duel.lab.client(1).view().self<Player>()->alive);
  EXPECT_TRUE(duel.lab.client(0).view().hitboxes().shapes().empty());
  EXPECT_EQ(duel.truth(0).frags, 1);
  EXPECT_EQ(duel.holders[1].kills.at(0).killer, duel.lab.client(0).id());

  duel.lab.run(2s);
  EXPECT_EQ(duel.lab.client(1).view().self<Player>()->health, full_health);
  EXPECT_NE(duel.lab.client(1).view().own<Player>().first_key(), first_life);
  EXPECT_EQ(duel.truth(1).aim.yaw, 0);  // The spawn's.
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

}  // namespace
}  // namespace arena::test
