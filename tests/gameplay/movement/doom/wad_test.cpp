#include <gtest/gtest.h>
#include <sodium.h>

#include <nlohmann/json.hpp>
#include <sstream>
#include <tickback/moving_world.hpp>
#include <tickback/random.hpp>
#include <tickback/wad.hpp>

#include "cli/move_command.hpp"
#include "files/table.hpp"
#include "gameplay/movement/doom/corridor.hpp"
#include "gameplay/movement/doom/support.hpp"
#include "support/maps.hpp"

namespace tb {
namespace {

using test::Corridor;
using test::sampled_levels;
using testing::IsSubstring;

const std::string cases_folder = TICKBACK_TESTS_DIR "/gameplay/movement/doom/cases/";
constexpr Vec3 feet_to_origin{0, 0, 24};
constexpr doom::Command run{.forward = doom::run_forward};

std::string real_wad(const std::string& name) { return test::read_file(TICKBACK_WAD_DIR "/" + name); }

WadLevel load(const std::string& bytes, const std::string& name = "") {
  Result<WadLevel> level = parse_wad_level(bytes, name, "a.wad");
  if (!level) throw std::runtime_error(level.error().message);
  return std::move(*level);
}

std::string error_of(const std::string& bytes, const std::string& name = "") {
  const Result<WadLevel> level = parse_wad_level(bytes, name, "a.wad");
  return level ? "loaded" : level.error().message;
}

std::string sha256(const std::string& bytes) {
  std::array<unsigned char, crypto_hash_sha256_BYTES> hash{};
  crypto_hash_sha256(hash.data(), reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  std::array<char, 2 * crypto_hash_sha256_BYTES + 1> text{};
  return sodium_bin2hex(text.data(), text.size(), hash.data(), hash.size());
}

std::vector<files::Row> read_states(const std::string& text) {
  const std::vector<files::Column> columns{{"x"}, {"y"}, {"z"}, {"yaw_degrees"}};
  return files::parse_table(text, "states", columns).value();
}

class DoomTrace : public testing::TestWithParam<const char*> {};

TEST_P(DoomTrace, IsFollowedOnEveryTic) {
  const std::string folder = cases_folder + GetParam() + "/";
  const auto about = nlohmann::json::parse(test::read_file(folder + "case.json"));
  const std::string wad = about["wad"];
  const std::string bytes = wad == "movement_test.wad" ? test::read_file(cases_folder + wad) : real_wad(wad);
  SKIP_UNLESS(sha256(bytes) == about["wad_sha256"], "TICKBACK_WAD_DIR has no " + wad + " of version 0.12.1");
  const WadLevel level = load(bytes, about["map"]);
  doom::Settings settings;
  settings.air_control = about["overrides"].value("air_control", settings.air_control);
  if (about["overrides"].contains("ice_move_factor"))
    settings.ice_move_factor = about["overrides"]["ice_move_factor"].get<float>();
  const cli::Start start{{about["start"]["x"], about["start"]["y"], about["start"]["z"]},
                         about["start"]["yaw_degrees"]};

  std::istringstream in(test::read_file(folder + "commands.csv"));
  std::ostringstream out;
  ASSERT_TRUE(cli::run_doom_move(level.map, level.sectors.get(), start, settings, in, out));
  const std::vector<files::Row> got = read_states(out.str());
  const std::vector<files::Row> expected = read_states(test::read_file(folder + "expected.csv"));
  ASSERT_EQ(got.size(), about["tics"].get<std::size_t>());
  for (std::size_t i = 0; i < got.size(); ++i) {
    const auto error = [&](std::size_t column) {
      return got[i].values[column] - expected.at(i).values[column];
    };
    ASSERT_LE(std::hypot(error(0), error(1)), about["tolerance"]["xy"].get<double>()) << i;
    ASSERT_LE(std::abs(error(2)), about["tolerance"]["z"].get<double>()) << i;
    ASSERT_LE(std::abs(std::remainder(error(3), 360)), about["tolerance"]["yaw_degrees"].get<double>()) << i;
  }
}

INSTANTIATE_TEST_SUITE_P(Cases, DoomTrace,
                         testing::Values("01_walk", "02_run", "03_strafe_run", "04_coast_to_stop",
                                         "05_turning_circles", "06_stairs_24", "07_ledge_25_blocks",
                                         "08_fall_off_ledge", "09_fall_input_held", "10_low_ceiling_blocks",
                                         "11_ice", "12_mud", "13_friction_borders", "14_freedm_map01",
                                         "15_freedm_map03", "16_freedm_map11", "17_freedoom1_e1m1",
                                         "18_freedoom2_map03", "19_freedm_map10_contact",
                                         "20_freedm_map12_contact"),
                         [](const auto& named) { return std::string(named.param); });

TEST(DoomMove, StartsOnTheFloorOfAQuakeMapAndRefusesBadRows) {
  const Map map = test::foundry();
  std::istringstream in("forward,side,yaw_delta,buttons\n0,0,0,0\n0,0,0,2\n");
  std::ostringstream out;
  ASSERT_TRUE(cli::run_doom_move(map, nullptr, std::nullopt, {}, in, out));
  const std::vector<files::Row> states = read_states(out.str());
  EXPECT_NEAR(states.at(1).values[2] - states.at(0).values[2], 8, 0.001);
  std::istringstream bad("forward,side,yaw_delta,buttons\n999,0,0,0\n");
  EXPECT_PRED_FORMAT2(IsSubstring,
                      "<stdin>:2: ", cli::run_doom_move(map, nullptr, {}, {}, bad, out).error().message);
}

/// With the doors and lifts at rest.
World whole_world(const Map& map) {
  std::vector<Brush> brushes = map.entities.at(0).brushes;
  for (const Mover& mover : map.movers)
    brushes.insert(brushes.end(), mover.brushes.begin(), mover.brushes.end());
  return World(brushes);
}

class RealWad : public testing::TestWithParam<const char*> {};

TEST_P(RealWad, HasNoBlockedSpawnAndSurvivesExtraction) {
  const std::string bytes = real_wad(GetParam() + std::string(".wad"));
  SKIP_UNLESS(!bytes.empty(), "TICKBACK_WAD_DIR lacks this WAD");
  for (const std::string& name : sampled_levels(bytes)) {
    const WadLevel level = load(extract_wad_level(bytes, name, "a.wad").value());
    const World world = whole_world(level.map);
    EXPECT_EQ(level.name, name);
    EXPECT_FALSE(level.map.spawns.empty()) << name;
    for (const Spawn& spawn : level.map.spawns) {
      EXPECT_TRUE(quake::fits(spawn.origin, quake::standing_box, world)) << name;
      EXPECT_TRUE(world.sweep(spawn.origin, spawn.origin - Vec3{0, 0, 1}, quake::standing_box).blocked())
          << name;
      EXPECT_TRUE(
          doom::fits(doom::standing_at(spawn.origin - feet_to_origin, 0), SectorTerrain(*level.sectors)))
          << name;
    }
  }
}

INSTANTIATE_TEST_SUITE_P(All, RealWad, testing::Values("freedm", "freedoom1", "freedoom2"));

/// Each model is judged by the other's form of the level, less 2 units for the error of the WAD's nodes.
void roam(const WadLevel& level, const World& world, const Spawn& spawn, Random& random) {
  const SectorTerrain terrain(*level.sectors);
  const int hz = std::array{20, 35, 128, 256}[random.below(4)];
  doom::Body marine = doom::standing_at(spawn.origin - feet_to_origin, spawn.yaw);
  quake::Body ranger{spawn.origin, {}};
  for (int i = 0; i < 40; ++i) {
    const float yaw = random.between(-180, 180);
    const bool jump = random.chance(0.3);
    marine.yaw = static_cast<std::uint16_t>(random.next());
    marine = test::played(marine, {.forward = doom::run_forward, .jump = jump}, terrain, 0.5F, hz);
    ASSERT_TRUE(quake::fits(marine.origin, {{-14, -14, 25}, {14, 14, 54}}, world))
        << marine.origin.x << ' ' << marine.origin.y;
    doom::Body freed = marine;
    doom::slide(freed, terrain, 1e-6F);
    ASSERT_TRUE(doom::fits(freed, terrain)) << marine.origin.x << ' ' << marine.origin.y;

    for (int tick = 0; tick < 64; ++tick) test::match_step(ranger, {{0, yaw}, 320, 0, 0, jump}, world);
    const doom::Probe probe{ranger.origin - feet_to_origin, 14, 55, 1};
    const doom::Room room = terrain.room(probe);
    ASSERT_TRUE(!room.in_wall && probe.passes(room.floor, room.ceiling))
        << probe.feet.x << ' ' << probe.feet.y;
    const Vec3 far = ranger.origin + forward({random.between(-90, 90), yaw}) * 30000;
    ASSERT_TRUE(world.ray(ranger.origin, far).blocked());
  }
}

TEST(FreeDm, RandomPlayersNeitherStickNorLeaveTheWorld) {
  const std::string bytes = real_wad("freedm.wad");
  SKIP_UNLESS(!bytes.empty(), "TICKBACK_WAD_DIR lacks freedm.wad");
  Random random(9);
  for (const std::string& name : sampled_levels(bytes)) {
    SCOPED_TRACE(name);
    const WadLevel level = load(bytes, name);
    const World world = whole_world(level.map);
    for (const Spawn& spawn : level.map.spawns) roam(level, world, spawn, random);
  }
}

TEST(Wad, ARoundedPlayerSlidesAlongASlantedLine) {
  Corridor slanted({Corridor::Room{}});
  for (const auto& [at, value] : {std::pair{6U, 4000}, {8U, 7000}, {10U, 3000}, {12U, 7000}, {14U, 4000}})
    slanted.set("VERTEXES", at, value);
  const WadLevel level = load(slanted.bytes());
  const SectorTerrain terrain(*level.sectors);
  const doom::Body start = doom::standing_at({32, 64, 0}, 0);
  const float original = test::played(start, run, terrain, 3, 35).origin.x;
  EXPECT_GT(original, 1000);
  for (const int hz : {20, 60, 128, 256})
    EXPECT_NEAR(test::played(start, run, terrain, 3, hz).origin.x, original, original / 10) << hz;
}

TEST(Wad, FencesStopPlayersButNotShotsAndSkyIsSky) {
  const WadLevel level = load(Corridor({{}, {.flags = 1, .sky = true}}).bytes());
  const World& world = level.map.world;
  EXPECT_NEAR(world.sweep({64, 64, 30}, {999, 64, 30}, quake::standing_box).end.x, 112, 0.1);
  EXPECT_NEAR(world.ray({64, 64, 30}, {999, 64, 30}).end.x, 256, 0.1);
  EXPECT_NEAR(
      test::played(doom::standing_at({64, 64, 0}, 0), run, SectorTerrain(*level.sectors), 1, 35).origin.x,
      112, 0.1);
  const std::vector<Brush>& brushes = level.map.entities.at(0).brushes;
  const auto sky = std::ranges::find(brushes, Material::sky, &Brush::material);
  ASSERT_NE(sky, brushes.end());
  EXPECT_EQ(sky->bounds.min, (Vec3{128, 0, 128}));
  for (const Brush::Face& face : sky->faces) {
    const Vec3 normal =
        normalize(cross(face.corners[1] - face.corners[0], face.corners[2] - face.corners[1]));
    EXPECT_EQ(normal.x * face.plane.x + normal.y * face.plane.y + normal.z * face.plane.z, 1);
  }
}

TEST(Wad, DeathmatchStartsBeatPlayerStartsAndAreMovedOutOfWalls) {
  Corridor corridor({{.floor = 8}, {}});
  corridor.add("THINGS", {64, 64, 90, 1, 0});
  EXPECT_EQ(load(corridor.bytes()).map.spawns.at(0).origin, (Vec3{64, 64, 32}));
  EXPECT_EQ(load(corridor.bytes()).map.warnings.at(0),
            "a.wad: MAP07: THINGS: no deathmatch start, so players spawn at player starts");
  corridor.add("THINGS", {200, 12, 180, 11, 0});
  const std::vector<Spawn> spawns = load(corridor.bytes()).map.spawns;
  ASSERT_EQ(spawns.size(), 1);
  EXPECT_EQ(spawns[0].origin, (Vec3{200, 16, 24}));
  EXPECT_EQ(spawns[0].yaw, 180);
}

TEST(Wad, SpecialsBecomeMoversAndTriggers) {
  Corridor corridor({{},
                     {.ceiling = 0, .special = 1},
                     {.ceiling = 100, .special = 48},
                     {.floor = 64, .tag = 5, .special = 120, .line_tag = 5},
                     {.tag = 6, .special = 39, .line_tag = 6},
                     {.ceiling = 0, .tag = 7, .special = 103, .line_tag = 7},
                     {.special = 48},
                     {.special = 11}});
  corridor.add("THINGS", {64, 64, 0, 11, 0, 576, 64, 270, 14, 0});
  const Map map = load(corridor.bytes()).map;
  EXPECT_EQ(map.warnings,
            std::vector<std::string>{"a.wad: MAP07: LINEDEFS: unsupported line specials do nothing: 11, 48"});
  ASSERT_EQ(map.movers.size(), 3);
  const auto motion = [&](std::size_t i) {
    const Mover& mover = map.movers[i];
    return std::tuple(mover.travel.z, mover.speed / 35, std::round(mover.wait * 35), mover.stays,
                      mover.brushes.size());
  };
  EXPECT_EQ(motion(0), std::tuple(96, 2, 150, false, 1));
  EXPECT_EQ(motion(1), std::tuple(-64, 8, 105, false, 1));
  EXPECT_EQ(motion(2), std::tuple(124, 2, 150, true, 1));
  ASSERT_EQ(map.triggers.size(), 4);
  const auto cause = [&](std::size_t i) {
    return std::tuple(map.triggers[i].cause, map.triggers[i].once, map.triggers[i].front_only,
                      map.triggers[i].movers);
  };
  using Ids = std::vector<MoverId>;
  EXPECT_EQ(cause(0), std::tuple(Trigger::Cause::use, false, false, Ids{0}));
  EXPECT_EQ(cause(1), std::tuple(Trigger::Cause::cross, false, false, Ids{1}));
  EXPECT_EQ(cause(2), std::tuple(Trigger::Cause::use, true, false, Ids{2}));
  EXPECT_EQ(cause(3), std::tuple(Trigger::Cause::cross, true, true, Ids{}));
  EXPECT_EQ(map.triggers[3].teleport.origin, (Vec3{576, 64, 24}));
}

TEST(Wad, APlayerOpensADoorAndRidesALiftOnEitherTerrain) {
  const WadLevel level =
      load(Corridor({{},
                     {.ceiling = 0, .special = 1},
                     {.floor = 64, .ceiling = 200, .tag = 5, .special = 62, .line_tag = 5}})
               .bytes());
  const MovingMap moving_map(level.map);
  for (const bool by_sectors : {true, false}) {
    doom::Body body = doom::standing_at({64, 64, 0}, 0);
    MoverState state;
    for (Tick tick{1}; tick.number < 7 * 128; ++tick) {
      MovingWorld world(moving_map, state, MoverMode::triggered, {128}, Moment::at(tick));
      const Vec3 from =
          world.carry(body.origin + feet_to_origin, body.velocity * 35, quake::standing_box).origin;
      body.origin = from - feet_to_origin;
      const SectorTerrain sectors(*level.sectors, &world);
      const doom::SweptTerrain swept(world);
      body = test::played(body, run, by_sectors ? static_cast<const doom::Terrain&>(sectors) : swept,
                          1.F / 128, 128);
      EXPECT_FALSE(world.touch({from, body.origin + feet_to_origin, quake::standing_box, 0, true}).teleport);
      state = world.state();
      ASSERT_TRUE(body.on_ground) << tick.number;
    }
    EXPECT_LT(distance(body.origin, {368, 64, 64}), 0.1)
        << by_sectors << ' ' << body.origin.x << ' ' << body.origin.z;
  }
}

TEST(Wad, LevelsAreFoundByNameAndTheLastOfANameCounts) {
  Corridor corridor({{}, {}});
  for (const char* name : {"E1M1", "MAP07"}) {
    Corridor other({{}, {}});
    other.lumps[0].first = name;
    other.add("THINGS", {64, 64, 0, 11, 0});
    corridor.lumps.insert(corridor.lumps.end(), other.lumps.begin(), other.lumps.end());
  }
  const std::string bytes = corridor.bytes();
  EXPECT_TRUE(is_wad(bytes));
  EXPECT_EQ(load(bytes).map.spawns.size(), 1);
  EXPECT_EQ(wad_level_names(extract_wad_level(bytes, "e1m1", "a.wad").value(), "").value(),
            std::vector<std::string>{"E1M1"});
  EXPECT_EQ(error_of(bytes, "map9"), "a.wad: MAP9: there is no such level; the file has MAP07, E1M1");
}

TEST(DamagedWad, TheMessageNamesTheLump) {
  const Corridor sound({{}, {}, {}});
  EXPECT_PRED_FORMAT2(IsSubstring, "a.wad: header: ", error_of("{ worldspawn }"));
  EXPECT_PRED_FORMAT2(IsSubstring, "a.wad: directory: ", error_of(sound.bytes().substr(0, 20)));
  for (const std::size_t i : {1U, 2U, 3U, 4U, 8U}) {
    const std::string place = "a.wad: MAP07: " + sound.lumps[i].first + ": ";
    Corridor damaged = sound;
    damaged.lumps[i].second += 'x';
    EXPECT_PRED_FORMAT2(IsSubstring, place + "its", error_of(damaged.bytes()));
    std::string overlong = damaged.bytes();
    overlong[overlong.size() - 16 * (sound.lumps.size() - i) + 7] = '\xff';
    EXPECT_PRED_FORMAT2(IsSubstring, "beyond the end", error_of(overlong));
    damaged.lumps[i].first = "REJECT";
    EXPECT_EQ(error_of(damaged.bytes()), place + "the lump is missing");
  }
}

TEST(DamagedWad, AnIndexOutOfRangeCostsALineAndAWarning) {
  for (const auto& [lump, at, value] : {std::tuple{"LINEDEFS", 0U, 8},
                                        {"LINEDEFS", 10U, 65535},
                                        {"LINEDEFS", 12U, 3},
                                        {"SIDEDEFS", 28U, 3}}) {
    Corridor damaged({{}, {}, {}});
    damaged.set(lump, at, value);
    EXPECT_PRED_FORMAT2(IsSubstring, "a.wad: MAP07: LINEDEFS: these lines ",
                        load(damaged.bytes()).map.warnings.at(0))
        << at;
  }
}

TEST(DamagedWad, CostlyLevelsAreRefused) {
  Corridor crowded({{}, {}});
  for (int i = 0; i < 4100; ++i) crowded.add("LINEDEFS", {0, 3, 0, 0, 0, 0, 0});
  EXPECT_PRED_FORMAT2(IsSubstring, "LINEDEFS: more than 4096", error_of(crowded.bytes()));
  crowded.set("VERTEXES", 12, 32000);
  crowded.set("VERTEXES", 14, 32000);
  EXPECT_PRED_FORMAT2(IsSubstring, "LINEDEFS: there are too many long", error_of(crowded.bytes()));

  Corridor hatched({{}, {}});
  for (int i = 0; i < 1100; ++i) {
    hatched.add("VERTEXES", {i * 8, 200, i * 8, 9999, -9, 300 + i * 8, 9999, 300 + i * 8});
    hatched.add("LINEDEFS", {6 + 4 * i, 7 + 4 * i, 0, 0, 0, 0, 1, 8 + 4 * i, 9 + 4 * i, 0, 0, 0, 0, 1});
  }
  EXPECT_PRED_FORMAT2(IsSubstring, "LINEDEFS: the lines cut the level into too many pieces",
                      error_of(hatched.bytes()));
}

TEST(DamagedWad, RandomDamageIsRefusedOrPlayable) {
  Corridor corridor({{},
                     {.ceiling = 0, .special = 1},
                     {.floor = 9, .tag = 1, .special = 88, .line_tag = 1},
                     {.special = 97, .line_tag = 1, .flags = 1}});
  corridor.add("THINGS", {64, 64, 0, 11, 0, 300, 64, 0, 14, 0});
  const std::string sound = corridor.bytes();
  Random random(3);
  for (int i = 0; i < 2000; ++i) {
    std::string bytes = sound;
    for (int hit = 0; hit <= i % 4; ++hit)
      bytes[random.below(static_cast<std::uint32_t>(bytes.size()))] = static_cast<char>(random.next());
    const Result<WadLevel> level = parse_wad_level(bytes, "", "a.wad");
    if (!level) {
      ASSERT_TRUE(level.error().message.starts_with("a.wad: "));
      continue;
    }
    const doom::Body body =
        test::played(doom::standing_at({64, 64, 0}, 10), run, SectorTerrain(*level->sectors), 1, 35);
    ASSERT_TRUE(std::isfinite(length(body.origin)));
  }
}

}  // namespace
}  // namespace tb
