#include "server/world/depot.hpp"

namespace tb::depot {
namespace {

TEST(ServerFields, GettingOutAndBackInUndoesNoDamage) {
  Shift shift;
  shift.order(0, claim);
  shift.order(0, release, 100ms);
  shift.server().find<Cart>(shift.cart)->health = 10;
  shift.lab.run(200ms);
  shift.order(0, claim);
  EXPECT_EQ(shift.server().owner(shift.cart), shift.lab.client(0).id());
  EXPECT_EQ(shift.server().find<Cart>(shift.cart)->health, 10);
  EXPECT_EQ(shift.view(0).find<Cart>(shift.cart)->health, 10);
}

TEST(ServerFields, AClaimUnderFireIsNoCorrectionAndItsStepCannotWriteThem) {
  Shift shift;
  shift.game.claimed_health = shift.pilots[0].claimed_health = 7;
  const std::uint64_t corrections = shift.lab.client(0).stats().corrections;
  for (int hit = 1; hit <= 50; ++hit) {
    --shift.server().find<Cart>(shift.cart)->health;
    shift.order(0, hit < 20 ? rest : claim, 16ms);
  }
  shift.lab.run(1s);
  EXPECT_EQ(shift.server().find<Cart>(shift.cart)->health, 50);
  EXPECT_EQ(shift.view(0).own<Cart>().first()->health, 50);
  EXPECT_EQ(shift.lab.client(0).stats().corrections, corrections);
}

TEST(Ownership, TheLastOwnerSeesTheNextAsSoonAsOthersDo) {
  Shift shift(3);
  shift.order(0, claim);
  shift.order(0, release, 200ms);
  shift.pilots[1].order = claim;
  while (shift.view(2).owner(shift.cart) != shift.lab.client(1).id()) shift.lab.run(5ms);
  shift.lab.run(20ms);
  EXPECT_EQ(shift.view(0).owner(shift.cart), shift.lab.client(1).id());
}

TEST(Ownership, TheServerCannotUseUpTheSlotsThatStepsSpawnIn) {
  Shift shift(0);
  while (shift.server().spawn(Cart{})) continue;
  for (int i = 0; i < 4; ++i) shift.add();
  shift.lab.run(2s);
  for (std::size_t i = 0; i < 4; ++i) {
    shift.order(i, build);
    EXPECT_FALSE(shift.server().owned_by<Cart>(shift.lab.client(i).id()).empty());
  }
}

TEST(Ownership, SecretsFollowTheOwner) {
  Shift shift(3);
  Server& server = shift.server();
  for (std::size_t i = 0; i < 3; ++i)
    server.set_team(shift.lab.client(i).id(), static_cast<Team>(i < 2 ? 1 : 2));
  server.find<Cart>(shift.cart)->secret = server.find<Cart>(shift.cart)->team_secret = 1;
  const auto known_after_giving_it_to = [&](ClientId owner) {
    server.transfer(shift.cart, owner);
    shift.lab.run(2s);
    std::string known;
    for (std::size_t i = 0; i < 3; ++i) {
      const Cart& cart = *shift.view(i).find<Cart>(shift.cart);
      known += cart.secret != 0 ? "all " : cart.team_secret != 0 ? "team " : "none ";
    }
    return known;
  };
  EXPECT_EQ(known_after_giving_it_to(shift.lab.client(0).id()), "all team none ");
  EXPECT_EQ(known_after_giving_it_to(shift.lab.client(2).id()), "none none all ");
  EXPECT_EQ(known_after_giving_it_to({}), "none none none ");
}

TEST(Shared, OneThatIsTouchedInItsSleepNeverGoesBackOnScreen) {
  Shift shift(0);
  shift.server().sleep(shift.barrel);
  shift.add();
  shift.lab.run(3s);
  shift.pilots[0].each_frame = [&, last = 0.F](Client& client) mutable {
    const float y = client.view().find<Barrel>(shift.barrel)->position.y;
    EXPECT_GE(y, std::exchange(last, y));
  };
  shift.order(0, push, 2s);
  EXPECT_GT(shift.view(0).find<Barrel>(shift.barrel)->position.y, 500);
}

TEST(Withheld, NeitherAProxyNorAChildGivesAwayWhereSomethingHasJumpedTo) {
  for (int phase = 0; phase < 8; ++phase) {
    Shift shift;
    Server& server = shift.server();
    const EntityId parent = server.spawn(Worker{});
    server.spawn(Worker{{{.position = {}, .parent = parent}}});
    shift.lab.run(1s + server.rate().time_of(Tick{phase}));
    shift.pilots[0].each_frame = [&](Client& client) {
      for (const auto [id, worker] : client.view().all<Worker>()) ASSERT_LT(worker.position.x, 1000);
      for (const auto [id, barrel] : client.view().all<Barrel>()) ASSERT_LT(barrel.position.x, 1000);
    };
    for (Thing* thing :
         std::array<Thing*, 2>{server.find<Worker>(parent), server.find<Barrel>(shift.barrel)}) {
      thing->position.x = 5000;
      ++thing->teleports;
    }
    shift.lab.run(1s);
    EXPECT_TRUE(shift.view(0).all<Barrel>().empty());
  }
}

TEST(Attachment, AChildSpawnedAsItsParentDiesIsLeftWhereThatWas) {
  Shift shift;
  Server& server = shift.server();
  const EntityId parent = server.spawn(Worker{{{.position = {900, 0, 0}, .parent = {}}}});
  const EntityId arrow = server.spawn(Worker{{{.position = {1, 0, 0}, .parent = parent}}});
  server.despawn(parent);
  shift.lab.run(1s);
  EXPECT_EQ(shift.view(0).find<Worker>(arrow)->position.x, 901);
}

TEST(Sleep, AChangeThatNobodyIsSentWakesItTooAndSleepMayBeCalledInEveryTick) {
  Shift shift;
  Server& server = shift.server();
  for (int tick = 0; tick < 128; ++tick, shift.lab.run(server.rate().time_of(Tick{1})))
    server.sleep(shift.cart);
  server.find<Cart>(shift.cart)->secret = 1;
  shift.lab.run(20ms);
  EXPECT_FALSE(server.is_asleep(shift.cart));
  server.sleep(shift.cart);
  shift.lab.run(1s);
  server.find<Cart>(shift.cart)->secret = 2;
  server.sleep(shift.cart);
  shift.lab.run(1s);
  EXPECT_TRUE(server.is_asleep(shift.cart));
}

TEST(HeldSeat, OutlastsALongPauseAndManyOtherLeavers) {
  Shift shift(0);
  const SecretKey key = SecretKey::generate();
  shift.add(key);
  for (std::size_t client = 0; client < 8; ++client) {
    shift.lab.run(3s);
    shift.lab.client(client).leave();
    shift.add(client == 7 ? std::optional(key) : std::nullopt);
  }
  shift.server().set_paused(true);
  shift.lab.run(70s);
  shift.server().set_paused(false);
  shift.lab.run(2s);
  EXPECT_TRUE(shift.server().info(shift.lab.client(8).id()).has_rejoined);
}

TEST(GameTime, AnEventForALeaverInAPauseNeverReachesTheNextInItsSeat) {
  for (int phase = 0; phase < 8; ++phase) {
    Shift shift(1, 1);
    shift.lab.run(shift.server().rate().time_of(Tick{phase}));
    shift.server().set_paused(true);
    shift.lab.run(1s);
    shift.lab.client(0).leave();
    shift.lab.run(3s);
    shift.add().each_frame = [](Client& client) { EXPECT_TRUE(client.events<Whisper>().empty()); };
    shift.lab.run(2s);
    shift.server().set_paused(false);
    shift.lab.run(2s);
    EXPECT_NE(shift.view(1).self<Worker>(), nullptr);
  }
}

}  // namespace
}  // namespace tb::depot
