#include <gtest/gtest.h>

#include <string>
#include <tickback/map.hpp>
#include <tickback/random.hpp>

#include "cli/map_command.hpp"
#include "support/map_text.hpp"
#include "support/maps.hpp"

namespace tb {
namespace {

using test::entity;
using test::parsed;
using test::spawn_at;

const std::string standard = "wall 0 0 0 1 1";

/// Eight lines that hold the cube from 0 to 64. `surface` ends each face.
std::string cube_text(const std::string& surface = standard) {
  return test::box_text({{0, 0, 0}, {64, 64, 64}}, surface);
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

std::string error_of(const std::string& text) {
  const Result<Map> map = parse_map(text, "a.map");
  return map ? "no error" : map.error().message;
}

Map cube_in(const std::string& classname, const std::string& surface) {
  return parsed(entity("worldspawn") + entity(classname, cube_text(surface)));
}

Contents inside(const Map& map) { return map.world.contents({32, 32, 32}); }
bool blocks(const Map& map) { return !quake::fits({32, 32, 32}, quake::standing_box, map.world); }

TEST(Map, EveryStyleOfFaceGivesTheSameBrush) {
  for (const char* surface :
       {"wall 0 0 0 1 1", "+0wall [ 1 0 -1.1e-16 0 ] [ 0 -1 0 0 ] 0 1 1 // note",
        "e1u1/wall 0 0 0 0.5 0.5 134217728 0 0", "{fence [1 0 0 0] [0 1 0 0] 0 1 1 0 0 0",
        "\"old wall\"\t0 0 0 1 1\r", "old wall 0 0 0 1 1 ; note", "wall nan -1.#IND00 0 1,5 1 /* note */",
        "wall [ 1 0 0 0 ] [ 0 1 0 0 ] 0 1 1 -1"}) {
    const Map map = parsed("\xEF\xBB\xBF" + entity("worldspawn", cube_text(surface)));
    EXPECT_EQ(map.world.bounds(), (Bounds{{0, 0, 0}, {64, 64, 64}})) << surface;
    EXPECT_EQ(inside(map), Contents::solid) << surface;
  }
}

TEST(Map, TheTextureDecidesWhatABrushIs) {
  EXPECT_EQ(inside(cube_in("func_group", "*LAVA1 0 0 0 1 1")), Contents::lava);
  EXPECT_EQ(inside(cube_in("func_detail", "*slime 0 0 0 1 1")), Contents::slime);
  EXPECT_EQ(inside(cube_in("func_detail_wall", "*teleport 0 0 0 1 1")), Contents::water);
  EXPECT_EQ(inside(cube_in("func_group", "e1u1/bluwter 0 0 0 1 1 32 0 0")), Contents::water);
  EXPECT_EQ(inside(cube_in("func_wall", "*water 0 0 0 1 1")), Contents::solid);
  EXPECT_EQ(inside(cube_in("func_group", "common/clip 0 0 0 1 1")), Contents::empty);
  for (const std::string name : {"CLIP", "sky1", "skip"})
    EXPECT_TRUE(blocks(cube_in("func_group", name + " 0 0 0 1 1")));
  EXPECT_FALSE(blocks(cube_in("func_group", "hint 0 0 0 1 1")));
}

TEST(Map, QuakeThreesMarkersAreNotWallsAndAnOriginBrushIsThePivot) {
  EXPECT_FALSE(blocks(cube_in("func_group", "common/lightgrid 0 0 0 0.5 0.5 0 0 0")));
  const std::string arm =
      replaced(cube_text(), "( 64 0 0 ) ( 64 0 1 ) ( 64 1 0 )", "( 256 0 0 ) ( 256 0 1 ) ( 256 1 0 )");
  const Map map =
      parsed(entity("worldspawn") + entity("func_rotating", arm + cube_text("common/origin 0 0 0 1 1")));
  EXPECT_EQ(map.movers.at(0).brushes.size(), 1U);
  EXPECT_EQ(map.movers[0].pivot, (Vec3{32, 32, 32}));
}

TEST(Map, OtherEntitiesKeepTheirBrushesOutOfTheWorld) {
  for (const char* classname : {"func_illusionary", "trigger_once", "func_door", "func_plat"}) {
    const Map map = cube_in(classname, standard);
    EXPECT_FALSE(blocks(map)) << classname;
    EXPECT_EQ(map.entities.at(1).brushes.size(), 1U);
  }
}

TEST(Map, SpawnsAndKeysAreRead) {
  const Map map = parsed(entity("worldspawn", "\"wad\" \"c:\\q\\\"\n\"message\" \"a // \\\"b\\\"\"\n") +
                         entity("Info_Player_Deathmatch", "\"Origin\" \"1 -2 3.5\"\n\"angle\" \"90\"\n"));
  ASSERT_EQ(map.spawns.size(), 1U);
  EXPECT_EQ(map.spawns[0].origin, (Vec3{1, -2, 4.5F}));
  EXPECT_EQ(map.spawns[0].yaw, 90);
  EXPECT_EQ(map.entities[0].find("wad")->value, "c:\\q\\");
  EXPECT_EQ(map.entities[0].find("message")->value, "a // \\\"b\\\"");
  EXPECT_EQ(map.entities[1].line, 6);
  EXPECT_TRUE(map.warnings.empty());
}

TEST(Map, WhatIsLeftOutIsListedOnce) {
  const Map map = parsed(entity("worldspawn", replaced(cube_text(), "( 64 0 0 ) ( 64 0 1 ) ( 64 1 0 )",
                                                       "( 0 0 0 ) ( 0 0 1 ) ( 0 1 0 )")) +
                         entity("trap") + entity("light") + entity("monster") + entity("trap") +
                         entity("info_player_start", "\"origin\" \"0 0 0\"\n"));
  EXPECT_EQ(map.warnings, (std::vector<std::string>{
                              "a.map:3: the brush has no volume and is left out",
                              "a.map:12: unsupported entities are left out: 'trap', 'monster'",
                              "a.map:1: no info_player_deathmatch, so players spawn at info_player_start"}));
  EXPECT_EQ(map.spawns.size(), 1U);
}

TEST(Map, ErrorsNameTheLineAndTheCause) {
  const std::string good = entity("worldspawn", cube_text());
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "1: the file holds no entities"},
      {"PWAD\xFF", "1: expected '{' to open an entity, but found 'PWAD?'"},
      {good.substr(0, good.size() - 2), "10: expected a key, a brush or '}' to close the entity of line 1"},
      {replaced(good, "( 0 1 0 )", "( 0 1 )"), "4: expected a coordinate, but found ')'"},
      {replaced(good, "( 64 0 0 )", "64 0 0 )"), "7: expected a face or '}' to close the brush of line 3"},
      {entity("worldspawn", "{\npatchDef2\n{\nwall ( 3 3 ) ( ( 1"), "6: expected a bracket in the patch"},
      {entity("worldspawn", "{\nbrushDef\n"), "5: expected '{' after 'brushdef'"},
      {std::string(Map::max_text_size + 1, ' '), "1: the map is larger than 32 MiB"}};
  for (const auto& [text, message] : cases)
    EXPECT_EQ(error_of(text).substr(0, message.size() + 6), "a.map:" + message);
}

TEST(Map, AnOddValueCostsAWarningAndNeverTheMap) {
  const std::string start = entity("worldspawn", cube_text()) + spawn_at("32 32 99"), cube = cube_text();
  const auto with_key = [](const std::string& line) { return entity("light", line + "\n\"style\" \"1\"\n"); };
  const auto group = [](const std::string& shape) { return entity("func_group", shape); };
  const std::vector<std::pair<std::string, std::string>> cases{
      {"{\n}", "16: an entity with no classname is left out"},
      {with_key(R"("message" "no end)"), "18: the value has no closing quote"},
      {with_key(R"("message")"), "18: the key 'message' has no value"},
      {with_key(R"("message" "The "Edge"")"), "18: what follows the key's value is ignored"},
      {with_key(R"("wad" ")" + std::string(5000, 'a') + '"'),
       "18: a key or value of more than 4096 characters is left out"},
      {spawn_at("1 2"), "18: origin must be three numbers within +/-65536, so '1 2' is ignored"},
      {spawn_at("1 2 1e9"), "18: origin must be three numbers"},
      {entity("func_door", "\"speed\" \"0,5\"\n" + cube), "18: speed must be a number, so '0,5' is ignored"},
      {entity("func_door", "\"speed\" \"-5\"\n" + cube), "18: speed must be above zero"},
      {entity("func_door", "\"spawnflags\" \"x\"\n" + cube), "18: spawnflags must be a number"},
      {group(replaced(cube, "64", "nan")), "22: a face with a coordinate that is not a number"},
      {group(replaced(cube, "( 0 1 0 )", "( 0 0 2 )")), "19: a face whose three points lie on one line"},
      {group(replaced(cube, "( 64 0 0 )", "//")), "18: the brush is open"},
      {group("{\n}\n"), "18: a brush needs 4 to 512 faces"},
      {group("{ patchDef2 { a ( 1 1 0 0 0 ) ( ( ( 0 0 0 0 0 ) ) ) } }"),
       "18: a patch whose points are not an odd-sized grid"},
      {group("{ terrainDef { { 1 } } }"), "18: shapes of an unknown kind are left out: 'terraindef'"}};
  for (const auto& [text, warning] : cases) {
    const Map map = parsed(start + text);
    EXPECT_EQ(test::warnings_of(map).substr(0, warning.size() + 6), "a.map:" + warning);
    EXPECT_EQ(map.spawns.size(), 1U) << warning;
    EXPECT_EQ(inside(map), Contents::solid) << warning;
  }
}

TEST(Map, LooseHabitsOfTypingAreReadAsTheyWereMeant) {
  const Map map = parsed(entity("info_player_deathmatch", "\"origin\" \"32 32 99\"\n\"angle\" 90\n") +
                         entity("worldspawn", "\"message\" \"two\nlines\"\n/* a\ncomment */" + cube_text()) +
                         entity("light") + "\x1A");
  EXPECT_EQ(test::warnings_of(map), "");
  EXPECT_EQ(map.entities.at(0).find("message")->value, "two\nlines");
  EXPECT_EQ(map.entities.at(2).line, 20);
  EXPECT_EQ(map.spawns.at(0).yaw, 90);
}

TEST(Map, CountsAreBounded) {
  const auto repeated = [](const std::string& text, int count) {
    std::string all;
    for (int i = 0; i < count; ++i) all += text;
    return all;
  };
  EXPECT_EQ(error_of(repeated("{}", 32'769)), "a.map:1: more than 32768 entities");
  EXPECT_EQ(error_of("{" + repeated("{}", 65'537)), "a.map:1: more than 65536 brushes");
  EXPECT_EQ(error_of(repeated("{" + repeated(R"("" "")", 1000) + "}", 263)),
            "a.map:1: more than 262144 keys");
  EXPECT_EQ(error_of("{" + repeated(R"("" "")", 1025)), "a.map:1: more than 1024 keys in one entity");
  const std::string row = "((0 0 0)(9999 0 0)(0 0 0))", bulge = "((0 9999 0)(0 0 0)(0 0 9999))";
  EXPECT_EQ(error_of(entity("worldspawn", repeated("{patchDef2{ a ()(" + row + bulge + row + ")}}", 2000))),
            "a.map:3: the patches take more than 1000000 triangles");
}

TEST(Map, DamagedTextIsReadOrRefusedWithALine) {
  const std::string good = entity("worldspawn", cube_text()) + spawn_at("0 0 99");
  const std::string letters = "{}()[]\"\\/ \n-.e0169";
  Random random(3);
  const auto pick = [&](const std::string& text) {
    return random.below(static_cast<std::uint32_t>(text.size()));
  };
  for (int i = 0; i < 5000; ++i) {
    std::string text = good;
    for (int edit = 0; edit <= i % 3; ++edit) text[pick(text)] = letters[pick(letters)];
    const std::string error = error_of(text);
    ASSERT_TRUE(error == "no error" || error.starts_with("a.map:")) << error;
  }
}

TEST(MapCommand, CountsBlockedSpawnsAndWarnsOfThoseOverTheVoid) {
  const cli::MapReport report =
      cli::check_map(parsed(entity("worldspawn", cube_text()) + spawn_at("32 32 88") + spawn_at("32 32 70") +
                            spawn_at("200 0 88")));
  EXPECT_EQ(report.spawns, 3U);
  EXPECT_EQ(report.spawns_blocked, 1U);
  EXPECT_EQ(report.warnings,
            (std::vector<std::string>{"a player who spawns at 32 32 71 is stuck in solid",
                                      "a player who spawns at 200 0 89 has no floor below"}));
}

TEST(MapCommand, TheRealMapsLoadWholeWithFreeSpawns) {
  REQUIRE_DATA();
  const std::vector<std::array<std::size_t, 3>> counts{
      {7, 150, 68}, {8, 426, 135}, {8, 808, 214}, {8, 1639, 441}};
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const cli::MapReport report = cli::check_map(test::real_map(test::real_maps.at(i)));
    EXPECT_EQ((std::array{report.spawns, report.brushes, report.entities}), counts[i]);
    EXPECT_EQ(report.spawns_blocked, 0U);
    // The last has a button that is meant to be shot.
    EXPECT_EQ(report.warnings.size(), i == 3 ? 1U : 0U);
  }
}

TEST(Foundry, HasSixteenFreeSpawnsAndIsClosed) {
  const Map map = test::foundry();
  const cli::MapReport report = cli::check_map(map);
  EXPECT_EQ(report.spawns, 16U);
  EXPECT_EQ(report.warnings, std::vector<std::string>{});
  Random random(4);
  for (const Spawn& spawn : map.spawns) {
    for (int i = 0; i < 2000; ++i) {
      const Vec3 direction = forward({random.between(-90, 90), random.between(-180, 180)});
      ASSERT_TRUE(map.world.ray(spawn.origin, spawn.origin + direction * 8192).blocked());
    }
  }
}

}  // namespace
}  // namespace tb
