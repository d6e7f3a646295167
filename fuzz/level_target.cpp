// Maps, WADs, glTF files and the arena's level blob. Whatever loads is then walked through.

#include <zstd.h>

#include <cmath>
#include <tickback/gltf.hpp>

#include "arena/level/level.hpp"
#include "gameplay/movement/doom/corridor.hpp"
#include "target.hpp"

namespace tb::fuzz {
namespace {

constexpr Bounds player_box{{-16, -16, -24}, {16, 16, 32}};
constexpr TickRate walking_rate{20};

void walk(const Map& map, const Sectors* sectors) {
  const MovingMap moving(map);
  const Spawn spawn = map.spawns.empty() ? Spawn{} : map.spawns.front();
  quake::Body body;
  doom::Body marine;
  body.origin = marine.origin = spawn.origin;
  MoverState state;
  for (Tick tick{1}; tick.number <= 16; ++tick) {
    const MoverMode mode = tick.number > 12 ? MoverMode::cycling : MoverMode::triggered;
    MovingWorld world(moving, state, mode, walking_rate, Moment::at(tick));
    const Vec3 from = body.origin = world.carry(body.origin, body.velocity, player_box).origin;
    quake::move(body, {.aim = {0, spawn.yaw}, .forward = 400}, world, 50ms);
    const Touched touched = world.touch({from, body.origin, player_box, spawn.yaw, true});
    body.velocity = touched.push.value_or(body.velocity);
    state = world.state();
    const Trace shot = world.ray(from, from + forward({10, 25 * static_cast<float>(tick.number)}) * 8192);
    require(std::isfinite(length(body.origin) + length(shot.end)), "a level keeps positions finite");
    if (sectors != nullptr)
      doom::Model().move(marine, {.forward = 50}, SectorTerrain(*sectors, &world), 50ms);
  }
}

bool load_blob(std::string_view blob) {
  const auto level = arena::LevelCache(arena::Navigation::without).unpack(to_bytes(blob));
  if (level) walk((*level)->map, (*level)->sectors.get());
  return level.has_value();
}

std::string compress(std::string_view text) {
  std::string blob(ZSTD_compressBound(text.size()), '\0');
  blob.resize(ZSTD_compress(blob.data(), blob.size(), text.data(), text.size(), 1));
  return blob;
}

bool load_file(std::string_view input) {
  const Result<WadLevel> level = arena::parse_any_map(input, "fuzz.map");
  if (level) walk(level->map, level->sectors.get());
  return level.has_value();
}

bool load_map(std::string_view input) {
  if (input.starts_with("tickback arena")) return load_blob(compress(input));
  return input.starts_with("\x28\xB5") ? load_blob(input) : load_file(input);
}

bool load_wad(std::string_view input) {
  static_cast<void>(wad_level_names(input, "fuzz.wad"));
  const Result<std::string> part = extract_wad_level(input, {}, "fuzz.wad");
  require(!part || extract_wad_level(*part, {}, "fuzz.wad").value_or("") == *part,
          "a level extracts from itself");
  return is_wad(input) && load_file(input);
}

bool load_gltf_bytes(std::string_view input) {
  const Result<Map> map = parse_gltf(input, "fuzz.gltf");
  if (map) walk(*map, nullptr);
  return map.has_value();
}

Inputs gltf_seeds() {
  return {source_file("fuzz/seeds/pool.gltf"),
          to_glb(must(parse_map(source_file("fuzz/seeds/cell.map"), "cell")))};
}

/// The text of a UDMF level, which a change of length would otherwise cut off from its WAD's directory.
bool load_udmf(std::string_view input) { return load_file(test::udmf_wad(std::string(input))); }

Inputs udmf_seeds() {
  return {
      test::udmf_corridor(
          {"", "heightfloor = 32; id = 1; moreids = \"2 3\";", "heightceiling = 0; id = 4; waterzone = true;",
           "floorplane_a = 0.5; floorplane_b = 0; floorplane_c = 1; floorplane_d = -200;",
           "heightfloor = 64; special = 79;", ""},
          {"special = 181; arg0 = 2; arg1 = 1;", "special = 12; arg1 = 16; playeruse = true;",
           "special = 118; arg2 = 1; arg4 = 4;", "special = 62; arg1 = 32; arg2 = 105; playercross = true;",
           "special = 160; arg0 = 2; arg1 = 1; blocking = true;"}) +
      "thing { x = 300; y = 64; height = 8; type = 9990; arg0 = 0x20; dm = true; } /* a */ vertex { x = 1; y "
      "= 2; zfloor = 3; } // b\n"
      "thing { x = 400; y = 64; type = 14; id = 1; } linedef { v1 = 0; v2 = 3; sidefront = 0; special = 70; "
      "arg0 = 1; anycross = true; }"};
}

Inputs wad_seeds() {
  test::Corridor corridor({{},
                           {.ceiling = 0, .special = 1},
                           {.floor = 64, .tag = 1, .special = 88, .line_tag = 1},
                           {.tag = 2, .special = 223, .line_tag = 2, .sky = true},
                           {.floor = -24, .special = 97, .line_tag = 2}});
  corridor.add("THINGS", {64, 64, 0, 11, 7, 448, 64, 90, 14, 7, 100, 30, 0, 2012, 7});
  const std::string doom_format = corridor.bytes();
  corridor.set("LINEDEFS", 6, 181);
  corridor.rewrite_as_hexen();
  return {doom_format, corridor.bytes(), test::udmf_wad(udmf_seeds().at(0))};
}

Inputs map_seeds() {
  const std::string cell = source_file("fuzz/seeds/cell.map");
  const std::string blob = to_text(must(arena::pack_level({}, cell, "cell")));
  std::string unpacked(ZSTD_getFrameContentSize(blob.data(), blob.size()), '\0');
  ZSTD_decompress(unpacked.data(), unpacked.size(), blob.data(), blob.size());
  return {cell,
          blob,
          unpacked,
          source_file("fuzz/seeds/machines.map"),
          source_file("fuzz/seeds/games.map"),
          source_file("tests/gameplay/world/cases/q2-ladder.map"),
          source_file("tests/gameplay/world/cases/omitted-layer.map")};
}

}  // namespace

const Target map_target{"map", load_map, map_seeds};
const Target wad_target{"wad", load_wad, wad_seeds};
const Target udmf_target{"udmf", load_udmf, udmf_seeds};
const Target gltf_target{"gltf", load_gltf_bytes, gltf_seeds};

}  // namespace tb::fuzz
