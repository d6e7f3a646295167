#include <algorithm>
#include <cmath>

#include "protocol/snapshot/slot_remap.hpp"
#include "support/crowd.hpp"

namespace tb::test {
namespace {

constexpr float everywhere = std::numeric_limits<float>::infinity();

TEST(RelevancySet, AFocusSendsJustWhatIsWithinItsRadius) {
  for (const Vec3 extent : {Vec3{3000, 3000, 100}, Vec3{10, 3000, 3000}, Vec3{0, 0, 3000}}) {
    Crowd crowd;
    const std::vector<EntityId> figures = crowd.scatter(300, {}, extent);
    const Onlooker& viewer = crowd.join();
    for (const float radius : {150.F, 700.F, 2500.F, everywhere, 400.F}) {
      const Vec3 centre = crowd.truth(figures[crowd.judge.random.below(300)]).position + Vec3{30, 30, 30};
      crowd.truth(crowd.id_of(viewer)).position = centre;
      crowd.judge.radius = radius;
      crowd.run(400ms);
      for (const EntityId id : figures) {
        const bool is_near = distance(crowd.truth(id).position, centre) <= radius;
        ASSERT_EQ(crowd.server().is_sent(id, viewer.client->id()), is_near) << radius;
        ASSERT_EQ(viewer.sees(id) != nullptr, is_near) << radius;
      }
    }
  }
}

TEST(RelevancySet, WhatIsWithheldIsNeitherSeenNorHit) {
  Crowd crowd;
  const EntityId front = crowd.server().spawn(Figure{{100, 0, 0}});
  const EntityId back = crowd.server().spawn(Figure{{200, 0, 0}});
  crowd.judge.radius = everywhere;
  Onlooker& shooter = crowd.join();
  shooter.input.fire = true;
  crowd.run(500ms);
  EXPECT_EQ(crowd.judge.sightings.back().victim, front);

  crowd.judge.weight = [&](EntityId id) { return id == front ? 0.F : 1.F; };
  crowd.run(500ms);
  EXPECT_EQ(shooter.sees(front), nullptr);
  EXPECT_EQ(crowd.judge.sightings.back().victim, back);
  EXPECT_EQ(shooter.client->stats().events_revised, 0U);
}

TEST(RelevancySet, RelevanceNeedsNoFocus) {
  struct Secretive : Game {
    void describe(Types& types) const override { CrowdRules().describe(types); }
    void step(Step& /*step*/) const override {}
    float relevance(Server& /*server*/, const Viewer& /*viewer*/, EntityId entity) override {
      return entity == secret ? 0 : 1;
    }
    EntityId secret;
  } judge;
  Onlooker viewer;
  Lab lab = Lab::create(judge, {}).value();
  judge.secret = lab.server().spawn(Figure{});
  const EntityId open = lab.server().spawn(Figure{});
  viewer.client = &lab.client(lab.add(viewer).value());
  lab.run(1s);
  EXPECT_NE(viewer.sees(open), nullptr);
  EXPECT_EQ(viewer.sees(judge.secret), nullptr);
}

TEST(RelevancySet, SpawnsAndTeleportsDoNotWaitForAReview) {
  Crowd crowd;
  crowd.judge.radius = 500;
  const EntityId jumper = crowd.server().spawn(Figure{{5000, 0, 0}});
  const EntityId landmark = crowd.server().spawn(Figure{{0, 9000, 0}});
  const Onlooker& viewer = crowd.join();
  const auto is_sent_next_tick = [&](EntityId id) {
    for (const Tick before = crowd.server().tick(); crowd.server().tick() == before;) crowd.run(1ms);
    return crowd.server().is_sent(id, viewer.client->id());
  };
  const auto teleport = [&](EntityId id, Vec3 to) {
    crowd.truth(id).position = to;
    ++crowd.truth(id).teleports;
  };
  // Each round takes five ticks, so the rounds fall at every phase of the reviews.
  for (int round = 0; round < 4; ++round) {
    EXPECT_TRUE(is_sent_next_tick(crowd.server().spawn(Figure{{100, 0, 0}})));
    teleport(jumper, {200, 0, 0});
    EXPECT_TRUE(is_sent_next_tick(jumper));
    teleport(jumper, {5000, 0, 0});
    EXPECT_FALSE(is_sent_next_tick(jumper));
    teleport(crowd.id_of(viewer), {0, 9000, 0});
    EXPECT_TRUE(is_sent_next_tick(landmark));
    teleport(crowd.id_of(viewer), {});
    EXPECT_FALSE(is_sent_next_tick(landmark));
  }
}

TEST(RelevancySet, ThoseWhoTakeTurnsOnAClientAreEachShownTruly) {
  Crowd crowd;
  const std::vector<EntityId> figures = crowd.scatter(60, {}, {3000, 3000, 100});
  crowd.judge.radius = everywhere;
  crowd.judge.weight = [](EntityId) { return 0.F; };
  const Onlooker& viewer = crowd.join();
  // Each absence is long enough to give up a place, and then the first group comes back to find its own
  // taken.
  for (const std::uint32_t group : {0U, 1U, 2U, 0U, 1U}) {
    const auto is_shown = [group](EntityId id) { return id.value % 3 == group || id.value % 7 == 0; };
    crowd.judge.weight = [=](EntityId id) { return is_shown(id) ? 1.F : 0.F; };
    crowd.run(4s);
    for (const EntityId id : figures) {
      ASSERT_EQ(viewer.sees(id) != nullptr, is_shown(id));
      if (!is_shown(id)) continue;
      EXPECT_EQ(viewer.sees(id)->position, crowd.truth(id).position);
    }
  }
}

TEST(RelevancySet, TeamFieldsFollowAChangeOfTeam) {
  Crowd crowd;
  const Seat rough = Seat::with(100ms, 20ms, 0.1);
  const Onlooker& planner = crowd.join(rough);
  const Onlooker& red = crowd.join(rough);
  const Onlooker& blue = crowd.join(rough);
  const EntityId id = crowd.id_of(planner);
  const auto plans_seen = [&](int plan, Team team) {
    crowd.server().set_team(planner.client->id(), team);
    crowd.truth(id).plan = plan;
    crowd.run(600ms);
    EXPECT_EQ(planner.sees(id)->plan, plan);
    return std::pair(red.sees(id)->plan, blue.sees(id)->plan);
  };
  EXPECT_EQ(plans_seen(5, Team::none), std::pair(0, 0));
  crowd.server().set_team(red.client->id(), Team{1});
  crowd.server().set_team(blue.client->id(), Team{2});
  EXPECT_EQ(plans_seen(6, Team{1}), std::pair(6, 0));
  EXPECT_EQ(plans_seen(7, Team{2}), std::pair(0, 7));
  EXPECT_EQ(plans_seen(8, Team{1}), std::pair(8, 0));
  EXPECT_EQ(red.vanishings + blue.vanishings, 0U);
}

TEST(RelevancySet, EachAudienceHearsItsOwnEvents) {
  using enum Audience;
  Crowd crowd;
  crowd.judge.radius = 500;
  const Onlooker& speaker = crowd.join();
  const Onlooker& neighbour = crowd.join();
  const Onlooker& teammate = crowd.join();
  const Onlooker& stranger = crowd.join();
  for (const Onlooker* one : {&speaker, &teammate}) crowd.server().set_team(one->client->id(), Team{1});
  for (const Onlooker* one : {&teammate, &stranger}) crowd.truth(crowd.id_of(*one)).position.x = 5000;
  crowd.run(200ms);

  crowd.server().emit(Call<everyone>{}, speaker.client->id());
  crowd.server().emit(Call<interested>{}, speaker.client->id());
  crowd.server().emit(Call<team>{}, speaker.client->id());
  crowd.server().emit(Call<owner>{}, speaker.client->id());
  crowd.run(500ms);
  EXPECT_EQ(speaker.heard, (std::vector{everyone, interested, team, owner}));
  EXPECT_EQ(neighbour.heard, (std::vector{everyone, interested}));
  EXPECT_EQ(teammate.heard, (std::vector{everyone, team}));
  EXPECT_EQ(stranger.heard, std::vector{everyone});
}

TEST(RelevancySet, OneWhoTeleportsInIsHeardArriving) {
  Crowd crowd({.snapshot_rate = 32});
  crowd.judge.radius = 500;
  const Onlooker& server_handshake = crowd.join();
  const Onlooker& jumper = crowd.join();
  Figure& figure = crowd.truth(crowd.id_of(jumper));
  figure.position.x = 5000;
  crowd.run(500ms);

  figure.position.x = 100;
  ++figure.teleports;
  crowd.server().emit(Call<Audience::interested>{}, jumper.client->id());
  crowd.run(500ms);
  EXPECT_EQ(server_handshake.heard.size(), 1U);
}

TEST(SlotRemap, APlaceIsUsedAgainOnlyOnceNoKeptFrameHasItsTenant) {
  const CrowdRules rules;
  const TypeRegistry registry = TypeRegistry::build([&](Types& types) { rules.describe(types); }).value();
  Slots slots = Slots::create(registry, 4).value();
  SlotRemap lodgings(slots, {.rate = {64}, .snapshot_rate = 64}, 64);
  const auto list_for = [&](int snapshots, std::vector<Entry> entries) {
    for (int i = 0; i < snapshots; ++i) {
      lodgings.assign(entries);
      lodgings.count_snapshot();
    }
  };
  list_for(1, {Entry(0)});
  list_for(3 * 64, {Entry(1)});
  list_for(64, {Entry(1), Entry(2)});
  EXPECT_EQ(slots.snapshot_rank(2), 2U);
  list_for(1, {Entry(1), Entry(2), Entry(3)});
  EXPECT_EQ(slots.snapshot_rank(3), 0U);
  list_for(1, {Entry(0), Entry(3)});
  EXPECT_EQ(slots.snapshot_rank(0), 3U);
  EXPECT_EQ(slots.snapshot_rank(3), 0U);
}

TEST(LazyRaycast, FindsWhatPosingEveryHitboxWould) {
  for (const std::optional<Reckoning> reckoning : {std::optional<Reckoning>{}, {Reckoning{}}}) {
    Crowd crowd({.snapshot_rate = 16}, reckoning);
    // They cover several radii between snapshots, and every third is shown far from where it is located.
    int number = 0;
    for (const EntityId id : crowd.scatter(90, {400, 0, 0}, {100, 300, 50})) {
      Figure& figure = crowd.truth(id);
      figure.velocity.y = crowd.judge.random.between(-900, 900);
      figure.lifted = ++number % 3 == 0;
      if (figure.lifted) figure.position.z -= Figure::lift;
    }
    crowd.judge.each_tick = [](Server& server) {
      for (auto [id, figure] : server.all<Figure>()) {
        if (std::abs(figure.position.y) > 400 && figure.position.y * figure.velocity.y > 0)
          figure.velocity.y *= -1;
      }
    };
    Onlooker& shooter = crowd.join(Seat::with(80ms, 10ms, 0.05));
    crowd.spray(shooter);
    crowd.run(5s);

    EXPECT_GT(crowd.hits(), 100);
    for (const Sighting& one : crowd.judge.sightings) ASSERT_EQ(one.victim, one.victim_of_all);
    EXPECT_EQ(shooter.client->stats().events_revised, 0U);
  }
}

TEST(Switches, ChangingToDeadReckoningAndBackClampsNothing) {
  for (const int snapshot_rate : {20, 128}) {
    Crowd crowd({.snapshot_rate = snapshot_rate, .allow_switches = true},
                Reckoning{.mode = Reckoning::Mode::clients_choice});
    crowd.scatter(60, {300, 0, 0}, {50, 300, 50});
    crowd.judge.tremor = 0.5F;
    const EntityId runner = crowd.server().spawn(Figure{{-500, 0, 0}, {0, 1000, 0}});
    Onlooker& shooter = crowd.join(Seat::with(160ms, 10ms));
    crowd.spray(shooter);
    for (int round = 0; round < 8; ++round) {
      const bool dead_reckon = round % 2 == 0;
      ASSERT_TRUE(shooter.client->set_switches({.dead_reckon = dead_reckon}));
      crowd.run(430ms);
      EXPECT_EQ(crowd.truth(runner).position.y - shooter.sees(runner)->position.y < 50, dead_reckon) << round;
    }
    EXPECT_GT(crowd.hits(), 50);
    EXPECT_EQ(crowd.server().stats().commands.clamped, 0U) << snapshot_rate;
    EXPECT_EQ(shooter.client->stats().events_revised, 0U) << snapshot_rate;
  }
}

TEST(RelevancySet, AClampedViewHoldsOnlyWhatThatClientWasSent) {
  Crowd crowd({.max_rewind = 20ms});
  crowd.judge.radius = 1000;
  Onlooker& shooter = crowd.join(Seat::with(200ms));
  const EntityId withheld = crowd.scatter(1, {100, 0, 0}, {}).front();
  const EntityId behind_it = crowd.scatter(1, {200, 0, 0}, {}).front();
  crowd.judge.weight = [&](EntityId entity) { return entity == withheld ? 0.F : 1.F; };
  crowd.run(1s);
  shooter.input.fire = true;
  crowd.run(1s);

  ASSERT_GT(crowd.judge.sightings.size(), 50U);
  for (const Sighting& sighting : crowd.judge.sightings) {
    ASSERT_TRUE(sighting.clamped);
    ASSERT_EQ(sighting.victim, behind_it);
    ASSERT_EQ(sighting.victim_of_all, behind_it);
  }
}

}  // namespace
}  // namespace tb::test
