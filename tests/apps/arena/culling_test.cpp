#include <iostream>

#include "apps/arena/face_off.hpp"
#include "arena/player_move.hpp"
#include "support/maps.hpp"

namespace arena::test {
namespace {

/// An entity of one box.
std::string volume(const std::string& classname, const tb::Bounds& box, const std::string& keys = {}) {
  std::ostringstream text;
  text << "{\n\"classname\" \"" << classname << "\"\n" << keys << "\n{\n";
  for (const tb::Brush::Face& face : tb::box_brush(box).faces) {
    for (const tb::Vec3 p : {face.corners[2], face.corners[1], face.corners[0]})
      text << "( " << p.x << ' ' << p.y << ' ' << p.z << " ) ";
    text << "stone 0 0 0 1 1\n";
  }
  return text.str() + "}\n}\n";
}

/// Ann is behind a wall, which ends 600 units to her left, and Ben is far beyond it.
struct Hideout : FaceOff {
  explicit Hideout(const std::string& entities = {}, float height = 400,
                   const Rules& rules = {.cull_hidden = true})
      : FaceOff(rules, volume("func_wall", {{192, -1600, -64}, {224, 600, height}}) + entities) {
    put(0, {0, 0, 0});
    put(1, {1100, 0, 0});
    holders[0].each_frame = [this](tb::Client& client) {
      meter.add_frame(client, lab.server(), *judge.level());
    };
  }

  void put(std::size_t client, tb::Vec3 origin) {
    teleport_to(truth(client), {origin}, Movement::quake);
    lab.run(2s);
  }

  bool ann_is_shown_ben() {
    return lab.client(0).view().find<Player>(lab.server().owned_by<Player>(id(1)).first_key()) != nullptr;
  }

  float bens_weight(tb::Duration own_lead = {}, tb::Duration others_lead = {}) {
    const tb::Viewer ann{id(0), tb::Team::none, own_lead, others_lead};
    EXPECT_TRUE(judge.focus(lab.server(), ann));
    return judge.relevance(lab.server(), ann, lab.server().owned_by<Player>(id(1)).first_key());
  }

  void expect_ben_to_be_there_at_first_sight(tb::Duration within) {
    EXPECT_FALSE(ann_is_shown_ben());
    EXPECT_EQ(meter.counts().in_sight, 0U);
    lab.run(within);
    EXPECT_GT(meter.counts().in_sight, 0U);
    EXPECT_EQ(meter.counts().missing, 0U);
  }

  SightMeter meter;
};

TEST(Culling, ADistantHiddenEnemyIsNeverSentButIsThereForAPeekByEither) {
  for (const tb::Duration ping : {20ms, 50ms, 100ms, 200ms}) {
    for (const std::size_t runner : {0U, 1U}) {
      Hideout match;
      ASSERT_TRUE(match.lab.reseat(0, tb::Seat::with(ping)));
      match.put(1 - runner, {runner == 0 ? 1100.F : -700.F, 500, 0});
      match.put(runner, {runner == 0 ? 100.F : 320.F, 0, 0});
      EXPECT_EQ(match.meter.counts().share_withheld(), 1);
      match.holders[runner].input.side = -Input::full_stick;
      match.expect_ben_to_be_there_at_first_sight(3s);
    }
  }
}

TEST(Culling, ARocketJumperSeesOverAWall) {
  Hideout match({}, 290);
  match.put(0, {160, 0, 0});
  match.holders[0].input = {.aim = {89, 0}, .weapon = Weapon::rocket};
  match.lab.run(500ms);
  match.holders[0].input.fire = match.holders[0].input.jump = true;
  match.expect_ben_to_be_there_at_first_sight(700ms);
}

TEST(Culling, TheLookAheadAllowsForARocketJumpOnlyWithARocketAtHand) {
  Hideout match(entity("item_rockets", "900 900 0"), 180);
  match.truth(0).carried(Resource::rockets) = 0;
  match.put(0, {160, 0, 0});
  EXPECT_EQ(match.bens_weight(300ms), 0);
  match.truth(0).carried(Resource::rockets) = 1;
  EXPECT_GT(match.bens_weight(300ms), 0);
}

TEST(Culling, AnEnemyByACornerIsSentToAViewThatRunsAhead) {
  Hideout match;
  match.put(0, {-700, 560, 0});
  teleport_to(match.truth(1), {{300, 480, 0}}, Movement::quake);
  EXPECT_EQ(match.bens_weight(0ms, 0ms), 0);
  EXPECT_GT(match.bens_weight(0ms, 300ms), 0);
}

TEST(Culling, AJumpPadThrowsAPlayerIntoSight) {
  Hideout match(volume("trigger_push", {{100, 200, -24}, {190, 264, 0}}, R"("angle" "-1" "speed" "200")"));
  match.put(0, {160, -200, 0});
  match.holders[0].input.side = -Input::full_stick;
  match.expect_ben_to_be_there_at_first_sight(2s);
}

TEST(Culling, APredictedTeleportArrivesAmongThoseWhoAreThere) {
  Hideout match(volume("trigger_teleport", {{-64, -500, -24}, {64, -468, 64}}, R"("target" "there")") +
                entity("info_teleport_destination", "600 400 0", R"("targetname" "there")"));
  match.holders[0].input.side = Input::full_stick;
  match.expect_ben_to_be_there_at_first_sight(2s);
}

TEST(Culling, ARespawnedPlayersFirstFrameHasThoseInSight) {
  // The usual wall is sunk into the floor, so that Ben is in sight of every spawn.
  Hideout match(volume("func_wall", {{800, -1600, -64}, {832, 1600, 400}}), -32);
  match.put(0, {1100, 0, 0});
  match.put(1, {-600, 0, 0});
  match.meter = {};
  match.truth(0).alive = false;
  match.truth(0).died_at = match.lab.server().tick();
  match.lab.run(1500ms);
  match.expect_ben_to_be_there_at_first_sight(1s);
}

TEST(Culling, ThoseInSightOfACorpseAreSentUntilTheCameraHasLeftIt) {
  Hideout match(volume("func_wall", {{800, -1600, -64}, {832, 1600, 400}}), -32);
  match.put(0, {1200, 0, 0});
  match.truth(0).alive = false;
  match.truth(0).died_at = match.lab.server().tick();
  for (int i = 0; i < 500 && !match.truth(0).alive; ++i) match.lab.run(10ms);
  EXPECT_GT(match.bens_weight(), 0);
  match.lab.run(2s);
  EXPECT_EQ(match.bens_weight(), 0);
}

TEST(Culling, AHiddenEnemyIsSentWhileNearOrFiringWithinEarshot) {
  Hideout match;
  match.holders[1].input.fire = true;
  match.lab.run(1s);
  EXPECT_FALSE(match.ann_is_shown_ben());
  match.put(1, {700, 0, 0});
  EXPECT_TRUE(match.ann_is_shown_ben());
  match.holders[1].input.fire = false;
  match.lab.run(2s);
  EXPECT_FALSE(match.ann_is_shown_ben());
  match.put(0, {120, 0, 0});
  match.put(1, {290, 0, 0});
  EXPECT_TRUE(match.ann_is_shown_ben());
}

TEST(Culling, AnEnemysBoltIsSentOnlyOnceItMayBeSeen) {
  Hideout match;
  match.put(0, {0, 200, 0});
  match.put(1, {1100, -1000, 0});
  match.holders[1].input = {.aim = {0, 90}, .weapon = Weapon::rocket};
  match.lab.run(200ms);
  match.holders[1].input.fire = true;
  match.lab.run(700ms);
  ASSERT_FALSE(match.lab.server().all<Bolt>().empty());
  EXPECT_TRUE(match.lab.client(0).view().all<Bolt>().empty());
  match.lab.run(2700ms);
  EXPECT_FALSE(match.lab.client(0).view().all<Bolt>().empty());
}

TEST(Culling, ItemsAndTeammatesAreAlwaysSent) {
  Hideout match(entity("item_health", "1100 200 0"), 400, {.teams = true, .cull_hidden = true});
  EXPECT_FALSE(match.ann_is_shown_ben());
  EXPECT_FALSE(match.lab.client(0).view().all<Item>().empty());
  match.send(0, ChooseSide{match.truth(1).side});
  match.lab.run(3s);
  match.put(0, {0, 0, 0});
  EXPECT_TRUE(match.ann_is_shown_ben());
}

TEST(Culling, ASpectatorIsSentNoPlayerUnlessTheOperatorAllowsIt) {
  for (const bool allowed : {false, true}) {
    Hideout match;
    match.judge.apply(match.lab.server(), {.cull_hidden = true, .spectators_see_all = allowed});
    match.send(0, ChooseSide{Side::spectator});
    match.lab.run(1s);
    ASSERT_EQ(match.truth(0).side, Side::spectator);
    EXPECT_EQ(match.ann_is_shown_ben(), allowed);
    match.put(0, {1000, 0, 0});
    EXPECT_EQ(match.ann_is_shown_ben(), allowed) << "having flown through the wall";
    EXPECT_EQ(match.holders[0].chats.size(), allowed ? 0U : 1U);
  }
}

TEST(Culling, APlayerWhoSpawnsBetweenTwoSnapshotsIsNotCountedAsMissing) {
  Trial trial = trial_on(builtin_map(), {.mode = Mode::practice, .cull_hidden = true});
  trial.server.snapshot_rate = 10;
  trial.duration = 1s;
  for (int bot = 0; bot < 8; ++bot)
    trial.bot_configs.push_back({tb::Seat::with(20ms + bot * 7ms), Weapon::rail});
  for (trial.seed = 0; trial.seed < 4; ++trial.seed) {
    const SightCounts counts = run_trial(trial).value().sight.value();
    EXPECT_GT(counts.in_sight, 0U);
    EXPECT_EQ(counts.missing, 0U) << trial.seed;
  }
}

TEST(Culling, CanBeTurnedOnDuringAMatch) {
  Hideout match({}, 400, {});
  EXPECT_TRUE(match.ann_is_shown_ben());
  EXPECT_FALSE(match.judge.focus(match.lab.server(), {match.id(0)}));
  match.judge.apply(match.lab.server(), {.cull_hidden = true});
  match.lab.run(1s);
  EXPECT_FALSE(match.ann_is_shown_ben());
}

TEST(Culling, ARadiusWithholdsTheFarAndFavoursTheNear) {
  Hideout match({}, 400, {.interest_radius = 1000});
  EXPECT_FALSE(match.ann_is_shown_ben());
  const auto weight_at = [&](float x) {
    match.put(1, {x, 0, 0});
    EXPECT_TRUE(match.ann_is_shown_ben());
    return match.bens_weight();
  };
  EXPECT_GT(weight_at(300), 2 * weight_at(950));
}

/// Half of the bots reckon, and their pings are spread evenly over a range.
TrialResults play_culled(const std::string& map, const Rules& rules, tb::Duration least, tb::Duration most,
                         tb::Duration length) {
  Trial trial = trial_on(map, rules);
  for (int bot = 0; bot < 8; ++bot) {
    const tb::Seat seat = tb::Seat::with(least + (most - least) * (bot / 2) / 3, 3ms, 0.01);
    // A rocket is caught up, so it is not meant to hit just what its shooter saw.
    const Weapon bolt = rules.mode == Mode::practice ? Weapon::laser : Weapon::rocket;
    trial.bot_configs.push_back(
        {seat, bot % 3 == 0 ? bolt : weapon_for(trial.bot_configs.size()), bot % 2 == 1});
  }
  trial.duration = length;
  return run_trial(trial).value();
}

std::string text_of(const std::string& name) {
  return tb::test::read_file(tb::test::data_path("maps/" + name + ".map"));
}

TEST(Culling, NoEnemyInSightIsMissingOnTheRealMaps) {
  REQUIRE_DATA();
  using Pings = std::vector<std::pair<tb::Duration, tb::Duration>>;
  const Pings runs = is_long_run() ? Pings{{20ms, 20ms}, {50ms, 50ms}, {100ms, 100ms}, {200ms, 200ms}}
                                   : Pings{{20ms, 200ms}};
  for (const char* name : tb::test::real_maps) {
    for (const auto& [least, most] : runs) {
      const TrialResults results =
          play_culled(text_of(name), {.cull_hidden = true}, least, most, is_long_run() ? 120s : 10s);
      const SightCounts sight = results.sight.value();
      std::cout << name << " at " << most / 1ms << " ms: " << sight.missing << " missing of about "
                << 8 * sight.in_sight << " in sight; " << sight.share_withheld()
                << " of the hidden withheld\n";
      EXPECT_EQ(sight.missing, 0U);
      EXPECT_GT(sight.in_sight, 500U);
      EXPECT_GT(sight.share_withheld(), 0.05);
    }
  }
}

TEST(Culling, NoneIsMissingAndShotsAgreeInPracticeWithEachMovement) {
  for (const Movement movement : {Movement::quake, Movement::doom, Movement::blitz}) {
    const TrialResults results = play_culled(
        std::string(builtin_map()), {.mode = Mode::practice, .movement = movement, .cull_hidden = true}, 20ms,
        200ms, is_long_run() ? 120s : 10s);
    EXPECT_EQ(results.sight.value().missing, 0U);
    EXPECT_GT(results.sight.value().withheld, 0U);
    EXPECT_GT(results.shots.shots, 50U);
    expect_no_difference(results);
  }
}

}  // namespace
}  // namespace arena::test
