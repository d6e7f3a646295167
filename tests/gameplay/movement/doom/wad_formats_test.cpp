// The Hexen and UDMF formats, nodes of any kind, stray lines, slopes and 3D floors.

#include <gtest/gtest.h>

#include <array>
#include <tickback/moving_world.hpp>
#include <tickback/random.hpp>
#include <tickback/wad.hpp>

#include "gameplay/movement/doom/corridor.hpp"
#include "gameplay/movement/doom/support.hpp"
#include "support/map_text.hpp"
#include "support/maps.hpp"

namespace tb {
namespace {

using test::Corridor;
using test::udmf_corridor;
using test::warnings_of;
using testing::IsSubstring;

WadLevel level_in(const std::string& bytes) {
  Result<WadLevel> level = extract_wad_level(bytes, "", "a.wad").and_then([](const std::string& part) {
    return parse_wad_level(part, "", "a.wad");
  });
  if (!level) throw std::runtime_error(level.error().message);
  return std::move(*level);
}

WadLevel udmf_level(const std::string& text) { return level_in(test::udmf_wad(text)); }

float floor_at(const WadLevel& level, float x, float from_z = 120) {
  return level.map.world.ray({x, 64, from_z}, {x, 64, -999}).end.z;
}

Vec3 after_a_run(const WadLevel& level, Vec3 feet = {64, 64, 0}) {
  return test::played(doom::standing_at(feet, 0), {.forward = doom::run_forward},
                      SectorTerrain(*level.sectors), 2, 35)
      .origin;
}

Corridor with_start(const std::vector<Corridor::Room>& rooms) {
  Corridor corridor(rooms);
  corridor.add("THINGS", {64, 64, 0, 11, 7});
  return corridor;
}

void expect_a_step_of_16(const WadLevel& level) {
  EXPECT_EQ(level.map.spawns.size(), 1U);
  EXPECT_EQ(level.map.spawns.at(0).origin, (Vec3{64, 64, 24}));
  EXPECT_NEAR(floor_at(level, 200), 16, 0.04);
  EXPECT_LT(distance(after_a_run(level), {240, 64, 16}), 0.1);
}

TEST(WadFormats, NodesOfAnyKindOrNoneGiveTheSameLevel) {
  for (const std::string nodes : {"", "XNOD....", "ZNOD....", "xNd4", "stale"}) {
    Corridor corridor = with_start({{}, {.floor = 16}});
    corridor["NODES"] = nodes;
    corridor["SEGS"] = corridor["SSECTORS"] = "";
    if (nodes.empty()) corridor.lumps.erase(corridor.lumps.begin() + 5, corridor.lumps.begin() + 8);
    const WadLevel level = level_in(corridor.bytes());
    expect_a_step_of_16(level);
    EXPECT_EQ(warnings_of(level.map), "") << nodes;
  }
}

TEST(WadFormats, HexenAndUdmfGiveTheSameLevel) {
  Corridor hexen = with_start({{}, {.floor = 16}});
  hexen.rewrite_as_hexen();
  for (const WadLevel& level :
       {level_in(hexen.bytes()), udmf_level(udmf_corridor({"", "heightfloor = 16;"}))}) {
    expect_a_step_of_16(level);
    EXPECT_EQ(warnings_of(level.map), "");
    EXPECT_EQ(level.map.entities.at(1).number("flags"), 7);
  }
}

TEST(WadFormats, UdmfReadsTheSameHoweverItIsTyped) {
  std::string text =
      "\xEF\xBB\xBF// A comment.\r\nunknown { a = \"}; \\\" /*\"; }\r\n/* sector { } */ author=\"x\";";
  for (const char c : udmf_corridor({"user_x = true;", "heightfloor=0x10;/**/"}))
    text += c == '\n' ? '\r' : static_cast<char>(std::toupper(c));
  expect_a_step_of_16(udmf_level(text + '\0'));
}

TEST(WadFormats, UdmfNamesTheLineOfAnErrorAndSurvivesAnOddValue) {
  EXPECT_EQ(parse_wad_level(test::udmf_wad("vertex {\nx = 1\n}"), "", "a.wad").error().message,
            "a.wad: MAP01: TEXTMAP:3: expected ';' after the value, but found '}'");
  const WadLevel level =
      udmf_level(udmf_corridor({"heightfloor = low; gravity = 0.5;", "heightfloor = 16; gravity = 1.0;"}));
  expect_a_step_of_16(level);
  EXPECT_PRED_FORMAT2(IsSubstring, "heightfloor is not a number in its range, so 'low' is ignored",
                      warnings_of(level.map));
  EXPECT_PRED_FORMAT2(IsSubstring, "these fields are not played: 'gravity'", warnings_of(level.map));
}

TEST(WadFormats, LumpsWithinAUdmfLevelAreNotLevels) {
  Corridor file({});
  file.lumps = {{"A", ""},       {"TEXTMAP", udmf_corridor({""})},
                {"MYNOTES", ""}, {"BEHAVIOR", std::string(99, 'x')},
                {"ENDMAP", ""},  {"GL_A", ""},
                {"B", ""},       {"TEXTMAP", ""},
                {"C", ""},       {"TEXTMAP", ""}};
  EXPECT_EQ(wad_level_names(file.bytes(), "a.wad").value(), (std::vector<std::string>{"A", "B", "C"}));
  EXPECT_EQ(warnings_of(level_in(file.bytes()).map), "a.wad: A: BEHAVIOR: the level's scripts are not run\n");
}

TEST(WadFormats, HexensSpecialsBecomeMoversAndTriggers) {
  const Map map =
      udmf_level(udmf_corridor({"", "heightceiling = 0;", "heightfloor = 64; moreids = \"7 5\";", "", "", ""},
                               {"special = 12; arg1 = 32; arg2 = 70; playeruse = true; repeatspecial = true;",
                                "special = 62; arg0 = 5; arg1 = 16; arg2 = 35; playercross = true;",
                                "special = 70; arg0 = 3; playercross = true;", "special = 12; impact = true;",
                                "special = 80;"}) +
                 "thing { x = 700; y = 64; type = 14; id = 3; }")
          .map;
  ASSERT_EQ(map.movers.size(), 2U);
  EXPECT_EQ(std::tuple(map.movers[0].travel.z, map.movers[0].speed, map.movers[0].wait),
            std::tuple(124, 140, 2));
  EXPECT_EQ(std::tuple(map.movers[1].travel.z, map.movers[1].speed, map.movers[1].wait),
            std::tuple(-56, 70, 1));
  ASSERT_EQ(map.triggers.size(), 3U);
  EXPECT_EQ(std::tuple(map.triggers[0].cause, map.triggers[0].once), std::tuple(Trigger::Cause::use, false));
  EXPECT_EQ(std::tuple(map.triggers[1].cause, map.triggers[1].once), std::tuple(Trigger::Cause::cross, true));
  EXPECT_EQ(map.triggers[2].teleport.origin, (Vec3{700, 64, 24}));
  EXPECT_PRED_FORMAT2(IsSubstring, "only a shot or a monster sets them off: 12", warnings_of(map));
  EXPECT_PRED_FORMAT2(IsSubstring, "unsupported line specials do nothing: 80", warnings_of(map));

  Corridor hexen = with_start({{}, {.ceiling = 0, .special = 12, .line_tag = 32 << 8, .flags = 0x600}});
  hexen.rewrite_as_hexen();
  const Map binary = level_in(hexen.bytes()).map;
  EXPECT_EQ(binary.movers.at(0).speed, 140);
  EXPECT_EQ(std::tuple(binary.triggers.at(0).cause, binary.triggers[0].once),
            std::tuple(Trigger::Cause::use, false));
}

TEST(WadSlopes, EachWayOfSlopingAFloorMakesARampThatIsRunUp) {
  const std::string top = "heightfloor = 64; heightceiling = 200;", ramp = top + "id = 1;";
  Corridor doom_format =
      with_start({{}, {.floor = 64, .ceiling = 200, .special = 343}, {.floor = 64, .ceiling = 200}});
  for (const WadLevel& level :
       {udmf_level(udmf_corridor({"", ramp, top}, {"special = 181; arg0 = 2;"})),
        udmf_level(udmf_corridor(
            {"", ramp + "floorplane_a = -1; floorplane_b = 0; floorplane_c = 2; floorplane_d = 128;", top})),
        level_in(doom_format.bytes())}) {
    EXPECT_NEAR(floor_at(level, 160), 16, 0.05);
    EXPECT_NEAR(floor_at(level, 224), 48, 0.05);
    EXPECT_LT(distance(after_a_run(level), {368, 64, 64}), 0.2);
    EXPECT_EQ(warnings_of(level.map), "");
  }
  const WadLevel copied =
      udmf_level(udmf_corridor({"", ramp, top}, {"special = 181; arg0 = 2;", "special = 118; arg2 = 1;"}));
  EXPECT_NEAR(floor_at(copied, 320, 190), 96, 0.05);
  const WadLevel tilted = udmf_level(udmf_corridor({""}) + "thing { x = 9; y = 9; type = 9502; }");
  EXPECT_PRED_FORMAT2(IsSubstring, "sloped floors and ceilings are flat where these things make them: 9502",
                      warnings_of(tilted.map));
}

TEST(WadSlopes, AnOpeningJustAsTallAsThePlayerIsStillPassed) {
  const WadLevel level = udmf_level(udmf_corridor({"", "heightceiling = 56;", "", "heightceiling = 99;"},
                                                  {"", "", "special = 181; arg1 = 2;"}));
  EXPECT_NEAR(after_a_run(level).x, 496, 0.2);
}

TEST(WadSlopes, VerticesSlopeATriangle) {
  std::string text =
      "namespace = \"zdoom\"; vertex { x = 0; y = 0; } vertex { x = 0; y = 512; } vertex { x = 512; y = 0; "
      "zfloor = 128; }"
      "sidedef { sector = 0; } sector { heightceiling = 256; } thing { x = 128; y = 64; type = 11; }";
  for (int i = 0; i < 3; ++i)
    text += "linedef { sidefront = 0; v1 = " + std::to_string(i) + "; v2 = " + std::to_string((i + 1) % 3) +
            "; }";
  const WadLevel level = udmf_level(text);
  EXPECT_NEAR(floor_at(level, 256), 64, 0.05);
  EXPECT_TRUE(quake::fits(level.map.spawns.at(0).origin, quake::standing_box, level.map.world));
}

TEST(Wad3dFloors, ABridgeIsCrossedAndPassedUnderAndWaterIsSwumIn) {
  const auto over_a_pit = [](const std::string& type, const std::string& control,
                             const std::string& more = "") {
    return udmf_level(
        udmf_corridor({"", "heightfloor = -128; id = 1;", "", control, ""},
                      {"", "", "blocking = true;", "special = 160; arg0 = 1; arg1 = " + type + ";"}) +
        more);
  };
  const WadLevel bridge = over_a_pit("1", "heightfloor = -8; heightceiling = 0;");
  EXPECT_LT(distance(after_a_run(bridge), {368, 64, 0}), 0.2);
  EXPECT_LT(distance(after_a_run(bridge, {150, 64, -128}), {240, 64, -128}), 0.2);
  EXPECT_EQ(warnings_of(bridge.map), "");
  const WadLevel pool = over_a_pit("2", "heightfloor = -128; heightceiling = 0;");
  EXPECT_EQ(pool.map.world.contents({200, 64, -50}), Contents::water);
  EXPECT_EQ(SectorTerrain(*pool.sectors).water_level({{200, 64, -128}}, 41), 3);
  EXPECT_NEAR(after_a_run(over_a_pit("3", "heightfloor = -8; heightceiling = 0;"), {140, 64, 0}).z, -128,
              0.1);
  const WadLevel thing =
      over_a_pit("3", "", "thing { x = 192; y = 64; height = 124; type = 9990; arg0 = 64; dm = true; }");
  EXPECT_LT(distance(after_a_run(thing), {368, 64, 0}), 0.2);
}

TEST(WadStrayLines, OneWithNoSidesIsLeftOutWithAWarning) {
  Corridor corridor = with_start({{}, {.floor = 16}});
  corridor.add("VERTEXES", {400, 0, 400, 64});
  corridor.add("LINEDEFS", {6, 7, 0, 0, 0, 65535, 65535, 6, 99, 0, 0, 0, 0, 65535});
  const WadLevel level = level_in(corridor.bytes());
  expect_a_step_of_16(level);
  EXPECT_EQ(warnings_of(level.map),
            "a.wad: MAP07: LINEDEFS: these lines lack a vertex or a side, and are left out: 7, 8\n");
}

TEST(WadStrayLines, ALooseWallMakesNeitherRockInARoomNorAHoleInItsWall) {
  Corridor corridor = with_start({{}});
  corridor.add("VERTEXES", {100, 80, 100, 40, 160, 80, 160, 40});
  corridor.add("LINEDEFS", {4, 5, 1, 0, 0, 0, 65535, 6, 7, 1, 0, 0, 0, 65535});
  const World world = level_in(corridor.bytes()).map.world;
  EXPECT_NEAR(world.ray({64, 64, 30}, {999, 64, 30}).end.x, 100, 0.1);
  EXPECT_EQ(world.contents({110, 64, 30}), Contents::empty);
  EXPECT_NEAR(world.ray({110, 64, 30}, {999, 64, 30}).end.x, 128, 0.1);
  EXPECT_NEAR(world.ray({64, 10, 30}, {999, 10, 30}).end.x, 128, 0.1);
}

TEST(WadNodes, ASelfReferencingSectorIsAPlatformWithinItsOwnLinesOnly) {
  Corridor corridor = with_start({{}, {.floor = 16}});
  corridor.add("VERTEXES", {10, 10, 10, 30, 30, 30, 30, 10, 90, 10, 90, 30, 110, 30, 110, 10});
  for (int i = 0; i < 8; ++i) corridor.add("LINEDEFS", {6 + i, 6 + i / 4 * 4 + (i + 1) % 4, 4, 0, 0, 1, 1});
  const WadLevel level = level_in(corridor.bytes());
  for (int x = 5; x < 128; x += 10) {
    for (int y = 5; y < 128; y += 10) {
      const bool is_on_one = y > 10 && y < 30 && x % 80 > 10 && x % 80 < 30;
      const Vec3 above{static_cast<float>(x), static_cast<float>(y), 99};
      EXPECT_NEAR(level.map.world.ray(above, above - Vec3{0, 0, 200}).end.z, is_on_one ? 16 : 0, 0.04)
          << x << ' ' << y;
    }
  }
}

TEST(WadFormats, WhatIsNotPlayedIsNamed) {
  Corridor file({});
  file.lumps = {{"MAP01", ""},
                {"TEXTMAP",
                 udmf_corridor({"", "heightfloor = 64; id = 1;", "", "", ""},
                               {"special = 62; arg0 = 1; playeruse = true;",
                                "special = 23; arg0 = 1; arg2 = 8; playeruse = true;",
                                "special = 121; arg1 = 32;", "special = 71; arg0 = 1; playercross = true;"}) +
                     "thing { x = 64; y = 64; type = 14; id = 1; }"},
                {"ENDMAP", ""},
                {"DECORATE", "actor Crate 20000 { +SOLID }"}};
  const Map map = level_in(file.bytes()).map;
  for (const char* words :
       {"DECORATE", "only the first is played: 1", "middle textures", "silent teleporters"})
    EXPECT_PRED_FORMAT2(IsSubstring, words, warnings_of(map));
  EXPECT_FALSE(map.movers.at(0).stays);
}

TEST(WadNodes, ARoundRoomOfThousandsOfWallsIsClosed) {
  constexpr int walls = 3000;
  std::string text = "namespace = \"zdoom\"; sidedef { sector = 0; } sector { heightceiling = 128; }";
  for (int i = 0; i < walls; ++i) {
    const Vec3 corner = forward({0, -360.F * static_cast<float>(i) / walls}) * 4000;
    text += "vertex { x = " + std::to_string(corner.x) + "; y = " + std::to_string(corner.y) +
            "; } linedef { sidefront = 0; v1 = " + std::to_string(i) +
            "; v2 = " + std::to_string((i + 1) % walls) + "; }";
  }
  const WadLevel level = udmf_level(text);
  EXPECT_PRED_FORMAT2(IsSubstring, "so players spawn on its floors", warnings_of(level.map));
  EXPECT_NEAR(level.map.spawns.at(0).origin.z, 25, 0.1);
  Random random(1);
  for (int i = 0; i < 2000; ++i) {
    const Vec3 end =
        level.map.world.ray({0, 0, 64}, forward({0, random.between(-180, 180)}) * 9000 + Vec3{0, 0, 64}).end;
    ASSERT_NEAR(length(end - Vec3{0, 0, 64}), 4000, 0.1);
  }
}

/// The lumps of one level, as 16-bit words.
class RawLevel {
 public:
  RawLevel(const std::string& bytes, const std::string& name) : bytes_(bytes) {
    for (entry_ = u32(8); bytes.compare(entry_ + 8, name.size() + 1, name + '\0') != 0;) entry_ += 16;
  }

  enum Lump { things = 1, linedefs, sidedefs, vertexes, segs, ssectors, nodes, sectors };
  [[nodiscard]] std::size_t size(Lump lump) const { return u32(entry_ + 16 * std::size_t{lump} + 4) / 2; }
  [[nodiscard]] std::size_t word(Lump lump, std::size_t index) const {
    return u32(u32(entry_ + 16 * std::size_t{lump}) + 2 * index) & 0xFFFF;
  }
  [[nodiscard]] float number(Lump lump, std::size_t index) const {
    return static_cast<std::int16_t>(word(lump, index));
  }

  /// The floor at a point, by the nodes that the level came with.
  [[nodiscard]] float floor_at(Vec3 at) const {
    std::size_t child = size(nodes) / 14 - 1;
    while (child < 0x8000) {
      const auto field = [&](std::size_t i) { return double{number(nodes, 14 * child + i)}; };
      child =
          word(nodes, 14 * child + (field(2) * (at.y - field(1)) < field(3) * (at.x - field(0)) ? 12 : 13));
    }
    const std::size_t seg = word(ssectors, 2 * (child - 0x8000) + 1);
    const std::size_t side = word(linedefs, 7 * word(segs, 6 * seg + 3) + 5 + word(segs, 6 * seg + 4));
    return number(sectors, 13 * word(sidedefs, 15 * side + 14));
  }

 private:
  [[nodiscard]] std::size_t u32(std::size_t at) const {
    std::size_t value = 0;
    for (std::size_t i = 4; i-- > 0;) value = value << 8 | static_cast<unsigned char>(bytes_.at(at + i));
    return value;
  }

  const std::string& bytes_;
  std::size_t entry_ = 0;
};

TEST(WadNodes, TheyAgreeWithThoseOfRealLevelsAtEveryThing) {
  for (const std::string file : {"freedm", "freedoom1", "freedoom2"}) {
    const std::string bytes = test::read_file(TICKBACK_WAD_DIR "/" + file + ".wad");
    SKIP_UNLESS(!bytes.empty(), "TICKBACK_WAD_DIR lacks a WAD");
    for (const std::string& name : test::sampled_levels(bytes)) {
      const RawLevel raw(bytes, name);
      if (file == "freedoom1" && name == "E2M1") continue;  // It has one of ZDoom's slopes.
      const WadLevel level = parse_wad_level(bytes, name, file).value();
      for (std::size_t i = 0; i < raw.size(RawLevel::things); i += 5) {
        // Things are often right on a line, where either side would do.
        const Vec3 at{raw.number(RawLevel::things, i) + 0.37F, raw.number(RawLevel::things, i + 1) + 0.61F,
                      0};
        EXPECT_EQ(SectorTerrain(*level.sectors).room({at, 0}).floor, raw.floor_at(at))
            << file << ' ' << name << ' ' << at.x << ' ' << at.y;
      }
    }
  }
}

}  // namespace
}  // namespace tb
