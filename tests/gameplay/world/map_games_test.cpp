// Maps as the editors of five games save them.

#include <gtest/gtest.h>

#include <tickback/moving_world.hpp>

#include "arena/level/level.hpp"
#include "support/map_text.hpp"
#include "support/maps.hpp"

namespace tb {
namespace {

using test::box_text;
using test::entity;
using test::key;
using test::parsed;
using test::warnings_of;
using testing::IsSubstring;

Map case_map(const std::string& name) {
  return test::load_map(TICKBACK_TESTS_DIR "/gameplay/world/cases/" + name + ".map");
}

/// A floor and a spawn in `game`, with more brushes in the world and more entities after it.
Map yard(const std::string& game, const std::string& brushes, const std::string& entities = "") {
  return parsed("// Game: " + game + "\n" +
                entity("worldspawn", box_text({{-512, -512, -16}, {512, 512, 0}}) + brushes) +
                test::spawn_at("0 0 24") + entities);
}

const Bounds in_the_way{{64, -512, 0}, {128, 512, 128}};

struct Walk {
  quake::Body body;
  float highest = 0;
  bool was_wet = false;
};

/// Runs forward from the first spawn, in steps of 50 ms.
Walk walk(const Map& map, int steps = 20, const quake::Command& command = {.aim = {}, .forward = 320}) {
  Walk all{{map.spawns.at(0).origin, {}}};
  for (int i = 0; i < steps; ++i) {
    quake::move(all.body, command, map.world, 50ms);
    all.highest = std::max(all.highest, all.body.origin.z);
    all.was_wet = all.was_wet || map.world.contents(all.body.origin) == Contents::water;
  }
  return all;
}

Touched touched_at(const Map& map, Vec3 origin, float gravity = 800) {
  const MovingMap moving(map);
  MovingWorld world(moving, MoverState{}, MoverMode::triggered, {128}, Moment::at(Tick{1}));
  return world.touch({origin, origin, quake::standing_box, 0, false, gravity});
}

TEST(MapCases, NothingStandsInTheWayThatShouldNot) {
  for (const char* name : {"plain", "big-damage", "brush-primitives", "hexen2-face", "hint-skip",
                           "many-faces", "not-in-deathmatch", "omitted-layer", "patch", "q2-mist",
                           "q2-monsterclip", "q2-sunk-spawn", "q3-fog", "semicolon-comment"}) {
    const Map map = case_map(name);
    ASSERT_EQ(map.spawns.size(), 1U) << name;
    EXPECT_TRUE(quake::fits(map.spawns[0].origin, quake::standing_box, map.world)) << name;
    EXPECT_NEAR(walk(map).body.origin.x, 296.8, 0.01) << name;
    EXPECT_EQ(map.warnings.empty(), name != std::string("q3-fog")) << name << warnings_of(map);
  }
  EXPECT_TRUE(case_map("many-faces").world.ray({300, 300, 100}, {300, 300, 10}).blocked());
  EXPECT_GE(touched_at(case_map("big-damage"), {450, 450, 24}).damage, 65536);
}

TEST(MapCases, WaterIsSwumThrough) {
  for (const char* name : {"q2-water", "q3-water"}) {
    const Walk swim = walk(case_map(name));
    EXPECT_TRUE(swim.was_wet) << name;
    EXPECT_GT(swim.body.origin.x, 200) << name;
  }
}

TEST(MapCases, APatchIsWalkedOverAndFollowsItsCurve) {
  const Map map = case_map("patch");
  EXPECT_NEAR(walk(map).highest, 24 + 32, 1);
  for (int x = 66; x < 192; x += 3) {
    const float share = static_cast<float>(x - 64) / 128;
    const Vec3 above{static_cast<float>(x), 50, 100};
    EXPECT_NEAR(map.world.ray(above, above - Vec3{0, 0, 200}).end.z, 128 * share * (1 - share), 2.01) << x;
  }
}

TEST(MapCases, AJumpPadsArcTopsOutAtItsTargetUnderAnyGravity) {
  const Map map = case_map("q3-jump-pad");
  for (const float gravity : {800.F, 200.F}) {
    const Vec3 push = touched_at(map, {0, 0, 25}, gravity).push.value_or(Vec3{});
    const float seconds = push.z / gravity;
    const Vec3 top = Vec3{0, 0, 8} + Vec3{push.x, push.y, push.z / 2} * seconds;
    EXPECT_LT(distance(top, {0, 128, 200}), 0.01) << gravity;
  }
}

TEST(MapCases, TeamSpawnsServeEveryoneOnlyIfThereAreNoOthers) {
  const Map alone = case_map("team-spawns");
  EXPECT_EQ(alone.spawns.size(), 2U);
  EXPECT_EQ(alone.team_spawns[1].at(0).origin, (Vec3{256, 0, 25}));
  EXPECT_EQ(warnings_of(alone), "");
  const Map mixed =
      yard("Quake 3", "", entity("team_CTF_redspawn", key("origin", "99 0 24") + key("notfree", "1")));
  EXPECT_EQ(mixed.spawns.size(), 1U);
  EXPECT_EQ(mixed.team_spawns[0].size(), 1U);
}

TEST(Ladders, EachGamesKindIsClimbedToItsTop) {
  const Bounds rungs{{60, -16, 0}, {64, 16, 128}};
  const std::string wall = box_text(in_the_way);
  for (const Map& map :
       {case_map("q2-ladder"),
        yard("Half-Life", wall, entity("func_ladder", box_text(rungs, "aaatrigger 0 0 0 1 1"))),
        yard("Quake 3", wall + box_text(rungs, "common/ladderclip 0 0 0 1 1 0 0 0"))}) {
    EXPECT_GT(walk(map).highest, 128 + 24);
    EXPECT_GT(walk(map, 30).body.origin.x, 64);
    EXPECT_EQ(warnings_of(map), "");
  }
  EXPECT_LT(walk(yard("Quake 2", wall)).highest, 26);
}

TEST(Ladders, APlayerHangsOnClimbsDownAndWalksAway) {
  const Map map =
      yard("Half-Life", box_text(in_the_way), entity("func_ladder", box_text({{60, -16, 0}, {64, 16, 128}})));
  quake::Body body = walk(map, 8).body;
  const auto hold = [&](const quake::Command& command) {
    for (int tick = 0; tick < 128; ++tick) test::match_step(body, command, map.world);
    return body.origin;
  };
  const float height = body.origin.z;
  ASSERT_GT(height, 50);
  EXPECT_NEAR(hold({}).z, height, 0.01);
  EXPECT_NEAR(hold({.aim = {60, 0}, .forward = 320}).z, 24, 0.1);
  const Vec3 away = hold({.aim = {0, 180}, .forward = 320});
  EXPECT_LT(away.x, -200);
  EXPECT_NEAR(away.z, 24, 0.1);
}

TEST(Ladders, TheArenaWarnsWhereItsMovementCannotClimb) {
  const std::string text = test::read_file(TICKBACK_TESTS_DIR "/gameplay/world/cases/q2-ladder.map");
  const auto warnings_with = [&](arena::Movement movement) {
    return warnings_of(arena::prepare_level({.movement = movement}, text, "a.map", arena::Navigation::without)
                           .value()
                           .level->map);
  };
  EXPECT_EQ(warnings_with(arena::Movement::quake), "");
  EXPECT_EQ(warnings_with(arena::Movement::doom),
            "a.map: ladders can be climbed only with Quake's movement\n");
}

TEST(MapGames, ABrushIsWhatAllOfItsFacesSay) {
  struct Case {
    std::string game, sides, top;
    Contents contents;
    bool blocks;
  };
  using enum Contents;
  for (const auto& [game, sides, top, contents, blocks] :
       std::vector<Case>{{"Quake", "skip", "*lava1", lava, false},
                         {"Quake", "skip", "hint", empty, false},
                         {"Quake", "waterwall", "waterwall", solid, true},
                         {"Half-Life", "null", "!slime1", slime, false},
                         {"Half-Life", "null", "null", solid, true},
                         {"Quake 2", "e1u1/tlava1_3", "e1u1/tlava1_3", lava, false},
                         {"Quake 2", "e1u1/clip", "e1u1/clip", empty, true},
                         {"Quake 3", "common/caulk", "pool/water_calm", water, false},
                         {"Quake 3", "base/stone", "base/water_calm", solid, true},
                         {"Quake 3", "base/stone", "liquids/clear_calm1", water, false},
                         {"Quake 3", "common/caulk", "hell/lavarock", solid, true},
                         {"Quake 3", "common/caulk", "base_trim/pewter", solid, true},
                         {"Quake 3", "common/nodraw", "sfx/beam", empty, false},
                         {"Quake 3", "common/caulk", "sfx/teleporter", solid, true},
                         {"Quake 3", "trim/beam01", "trim/beam01", solid, true},
                         {"Quake 3", "common/full_clip", "common/full_clip", empty, true},
                         {"Quake 3", "common/weapclip", "common/weapclip", solid, true},
                         {"Quake 3", "common/nodraw", "common/nodraw", empty, false}}) {
    const Map map = yard(game, box_text(in_the_way, sides + " 0 0 0 1 1", top + " 0 0 0 1 1"));
    EXPECT_EQ(map.world.contents({96, 0, 64}), contents) << game << ' ' << top;
    EXPECT_EQ(!quake::fits({96, 0, 64}, quake::standing_box, map.world), blocks) << game << ' ' << top;
  }
}

TEST(MapGames, AnEntityIsWhatItsGameMakesOfItOrAWarningSaysOtherwise) {
  struct Case {
    std::string game, classname, keys;
    Contents contents;
    std::string warning;
  };
  using enum Contents;
  for (const auto& [game, classname, keys, contents, warning] :
       std::vector<Case>{{"Quake 3", "func_static", "", solid, ""},
                         {"Quake 3", "func_static", key("spawnflags", "2048"), solid, ""},
                         {"Quake 3", "func_static", key("notfree", "1"), empty, ""},
                         {"Quake 3", "func_static", key("gametype", "ctf, team"), empty, ""},
                         {"Quake 3", "func_static", key("gametype", "FFA team"), solid, ""},
                         {"Quake 3", "func_wall", key("gametypefilter", "+race"), empty, ""},
                         {"Quake 3", "func_wall", key("gametypefilter", "-tdm"), solid, ""},
                         {"Quake 3", "func_rotating", key("spawnflags", "4"), solid, "stand still"},
                         {"Hexen 2", "func_wall", key("spawnflags", "2048"), solid, ""},
                         {"Hexen 2", "func_wall", key("spawnflags", "163840"), empty, ""},
                         {"Quake 2", "func_explosive", "", empty, ""},
                         {"Quake 2", "func_wall", key("spawnflags", "1"), empty, "never appears"},
                         {"Half-Life", "func_water", key("skin", "-5"), lava, ""},
                         {"Half-Life", "func_illusionary", key("skin", "-3"), water, ""},
                         {"Half-Life", "func_detail", key("zhlt_noclip", "1"), empty, ""},
                         {"Half-Life", "func_breakable", "", solid, "cannot be broken"},
                         {"Half-Life", "func_conveyor", key("spawnflags", "2"), empty, ""},
                         {"Half-Life", "trigger_teleport", key("spawnflags", "2"), empty, "not for players"},
                         {"Quake 2", "func_water", key("targetname", "tide"), water, "stand still"},
                         {"Quake 2", "func_wall", key("spawnflags", "7"), solid, "switched off"},
                         {"Half-Life", "func_door_rotating", "", empty, "always open"},
                         {"Quake", "func_door", key("targetname", "nobody"), empty, "never moves"},
                         {"Quake", "func_door", key("spawnflags", "8"), empty, "unlocked"},
                         {"Quake", "func_wormhole", "", empty, "'func_wormhole'"}}) {
    const Map map = yard(game, "", entity(classname, keys + box_text(in_the_way)));
    EXPECT_EQ(map.world.contents({96, 0, 64}), contents) << classname << keys;
    EXPECT_EQ(map.warnings.size(), warning.empty() ? 0U : 1U) << classname << keys << warnings_of(map);
    EXPECT_PRED_FORMAT2(IsSubstring, warning, warnings_of(map));
  }
}

TEST(MapGames, TheGameIsToldFromTheContentsWhereNoCommentNamesIt) {
  const auto game_with = [](const std::string& face, const std::string& keys = "",
                            const std::string& more = "") {
    return parsed(entity("worldspawn", keys + box_text({{-64, -64, -16}, {64, 64, 0}}, face)) + more).game;
  };
  const std::string valve = " [ 1 0 0 0 ] [ 0 1 0 0 ] 0 1 1";
  const std::string quakes_items = entity("weapon_nailgun") + entity("item_shells") + entity("item_armor1");
  EXPECT_EQ(game_with("wall" + valve), "Quake");
  EXPECT_EQ(game_with("wall" + valve, "", entity("func_breakable") + quakes_items), "Quake");
  EXPECT_EQ(game_with("base/wall 0 0 0 1 1 0 0 0", "", quakes_items), "Quake");
  EXPECT_EQ(game_with("wall" + valve, "", entity("light_environment")), "Half-Life");
  EXPECT_EQ(game_with("wall" + valve, key("_generator", "J.A.C.K. 1.1.1064 (vpHalfLife)")), "Half-Life");
  EXPECT_EQ(game_with("wall 0 0 0 1 1 -1", key("worldtype", "0")), "Hexen 2");
  EXPECT_EQ(game_with("e1u1/wall" + valve), "Quake 2");
  EXPECT_EQ(game_with("base/wall 0 0 0 1 1 64 0 0"), "Quake 2");
  EXPECT_EQ(game_with("base/wall 0 0 0 1 1 134217728 0 0"), "Quake 3");
}

TEST(MapGames, AHurtVolumeActsOnceHoweverManyOfItsBrushesAreTouched) {
  const std::string halves = box_text({{-64, -16, 0}, {0, 16, 8}}) + box_text({{0, -16, 0}, {64, 16, 8}});
  EXPECT_EQ(touched_at(yard("Half-Life", "", entity("trigger_hurt", halves)), {0, 0, 25}).damage, 5);
  EXPECT_EQ(touched_at(yard("Half-Life", "", entity("trigger_hurt", halves) + entity("trigger_hurt", halves)),
                       {0, 0, 25})
                .damage,
            10);
  EXPECT_EQ(
      touched_at(yard("Half-Life", "", entity("trigger_hurt", key("spawnflags", "8") + halves)), {0, 0, 25})
          .damage,
      0);
}

TEST(MapGames, TheDefaultLayerCanBeOmittedToo) {
  const Map map = parsed(entity("worldspawn", key("_tb_layer_omit_from_export", "1") + box_text(in_the_way)) +
                         test::spawn_at("9 9 24") +
                         entity("func_group", key("_tb_type", "_tb_layer") + key("_tb_id", "1") +
                                                  box_text({{-512, -512, -16}, {512, 512, 0}})) +
                         entity("info_player_deathmatch", key("origin", "0 0 24") + key("_tb_layer", "1")));
  EXPECT_EQ(map.spawns.size(), 1U);
  EXPECT_NEAR(walk(map).body.origin.x, 296.8, 0.01);
}

TEST(MapGames, TeleportersOfEveryGameLeadToAPlaceWhereAPlayerFits) {
  const std::string pad = box_text({{64, -16, 0}, {96, 16, 64}}), go = key("target", "There");
  const auto exit = [](const std::string& classname, const std::string& z) {
    return entity(classname, key("targetname", "there") + key("origin", "300 0 " + z));
  };
  for (const auto& [game, entities, z] : std::vector<std::tuple<std::string, std::string, float>>{
           {"Quake", entity("trigger_teleport", go + pad) + exit("info_teleport_destination", "0"), 27},
           {"Half-Life", entity("trigger_teleport", go + pad) + exit("info_target", "0"), 25},
           {"Quake 2",
            entity("misc_teleporter", go + key("origin", "80 0 24")) + exit("misc_teleporter_dest", "24"),
            34},
           {"Quake 3", entity("trigger_teleport", go + pad) + exit("misc_teleporter_dest", "16"), 25},
           {"Quake 3",
            entity("trigger_multiple", key("target", "a") + pad) +
                entity("target_teleporter", key("targetname", "a") + go) + exit("target_position", "24"),
            25}}) {
    const Map map = yard(game, "", entities);
    EXPECT_EQ(touched_at(map, {80, 0, 25}).teleport.value_or(Trigger::Teleport{}).origin, (Vec3{300, 0, z}))
        << game;
    EXPECT_EQ(warnings_of(map), "");
  }
}

TEST(MapGames, QuakeThreesTriggersAreTheirBrushesAndNotTheBoxAroundThem) {
  const std::string pits = entity(
      "trigger_hurt", box_text({{-300, -16, 0}, {-200, 16, 8}}) + box_text({{200, -16, 0}, {300, 16, 8}}));
  EXPECT_EQ(touched_at(yard("Quake 3", "", pits), {0, 0, 25}).damage, 0);
  EXPECT_EQ(touched_at(yard("Quake 3", "", pits), {250, 0, 25}).damage, 50);
  EXPECT_EQ(touched_at(yard("Quake", "", pits), {0, 0, 25}).damage, 5);

  std::string wedge = box_text({{0, -16, 0}, {400, 16, 400}});
  wedge.insert(2, "( 0 0 0 ) ( 0 1 0 ) ( 1 0 1 ) wall 0 0 0 1 1\n");
  const Map sloped = yard("Quake 3", "", entity("trigger_hurt", wedge));
  EXPECT_EQ(touched_at(sloped, {100, 0, 139}).damage, 50);
  EXPECT_EQ(touched_at(sloped, {100, 0, 141}).damage, 0);
}

TEST(MapGames, DoorsAreLinkedByTeamAndStartedThroughAManager) {
  const auto door = [](float y, const std::string& keys) {
    return entity("func_door", keys + box_text({{200, y, 0}, {208, y + 64, 96}}));
  };
  const Map teamed =
      yard("Quake 2", "", door(0, key("team", "a")) + door(64, "") + door(300, key("team", "a")));
  EXPECT_EQ(teamed.triggers.at(0).movers, (std::vector<MoverId>{0, 2}));
  const Map managed = yard("Half-Life", "",
                           door(0, key("targetname", "Gate")) +
                               entity("multi_manager", key("targetname", "all") + key("Gate#1", "0")) +
                               entity("trigger_multiple", key("target", "all") + box_text(in_the_way)));
  EXPECT_EQ(managed.triggers.at(0).movers, std::vector<MoverId>{0});
}

TEST(MapGames, AnOmittedLayerTakesItsGroupsAndEntitiesWithItAndMoversKeepTheirNumbers) {
  const std::string layer = entity("func_group", key("_tb_id", "4") + key("_tb_layer_omit_from_export", "1"));
  const std::string group =
      entity("func_group", key("_tb_id", "9") + key("_tb_layer", "4") + box_text(in_the_way));
  const std::string lift = box_text({{-200, 0, 0}, {-100, 99, 99}});
  const Map map =
      yard("Quake", "",
           entity("func_plat", key("_tb_group", "9") + lift) + group + layer + entity("func_plat", lift) +
               entity("info_player_deathmatch", key("origin", "9 9 24") + key("_tb_group", "9")));
  EXPECT_GT(walk(map).body.origin.x, 290);
  EXPECT_EQ(map.spawns.size(), 1U);
  ASSERT_EQ(map.movers.size(), 2U);
  EXPECT_TRUE(map.movers[0].brushes.empty());
  ASSERT_EQ(map.triggers.size(), 1U);
  EXPECT_EQ(map.triggers[0].movers, std::vector<MoverId>{1});
}

TEST(MapGames, TheArenaKnowsLaterGamesItemsAndReadsAnOldDemosLevelAsItWas) {
  Map map = yard("Quake 3", "",
                 entity("ammo_slugs", key("origin", "99 0 16")) +
                     entity("item_health", key("origin", "0 99 16") + key("notfree", "1")));
  EXPECT_EQ(arena::ItemSites(map, "a.map").find(0)->model, arena::Model::cells);
  EXPECT_EQ(arena::ItemSites(map, "a.map").find(1), nullptr);
  EXPECT_EQ(arena::ItemSites(map, "a.map", arena::ItemRules::of_level_2).find(0)->model,
            arena::Model::health);
}

TEST(MapSpawns, HexensStandOnTheFloor) {
  const Map map = parsed(entity("worldspawn", box_text({{-64, -64, -16}, {64, 64, 0}}, "wall 0 0 0 1 1 -1")) +
                         test::spawn_at("0 0 0"));
  EXPECT_EQ(map.spawns.at(0).origin, (Vec3{0, 0, 25}));
}

TEST(MapSpawns, AMapWithNoneGetsADryPlaceUnderItsRoof) {
  const std::string house =
      box_text({{0, 0, -16}, {200, 200, 0}}) + box_text({{300, 0, -16}, {600, 300, 0}}) +
      box_text({{300, 0, 0}, {600, 300, 64}}, "*lava 0 0 0 1 1") + box_text({{0, 0, 128}, {600, 300, 144}});
  const Map bare = parsed(entity("worldspawn", house));
  ASSERT_EQ(bare.spawns.size(), 1U);
  EXPECT_LT(distance(bare.spawns[0].origin, {100, 100, 25}), 0.1);
  EXPECT_EQ(warnings_of(bare), "a.map:1: the map has no spawn, so players start on its floors\n");
  const Map lit = parsed(entity("worldspawn", house) + entity("light", key("origin", "50 50 120")));
  EXPECT_LT(distance(lit.spawns.at(0).origin, {50, 50, 25}), 0.1);
  EXPECT_TRUE(parsed(entity("worldspawn")).spawns.empty());
}

}  // namespace
}  // namespace tb
