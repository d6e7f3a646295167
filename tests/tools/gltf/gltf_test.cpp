#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <tickback/gltf.hpp>

#include "support/maps.hpp"

namespace tb::test {
namespace {

namespace fs = std::filesystem;

/// The corners of a square metre of floor, in an order that suits a strip.
constexpr std::array<float, 12> square{0, 0, 0, 0, 0, 1, 1, 0, 0, 1, 0, 1};
constexpr std::string_view square_as_data =
    "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAAAAAAAAAAAAAIA/AACAPwAAAAAAAAAAAACAPwAAAAAAAIA/";

/// A file whose scene is its first node. Mesh 0 is the square, and mesh 1 is the same in a material named
/// Lava.
std::string file_with(std::string_view nodes, std::string_view uri = square_as_data,
                      std::string_view more = "") {
  return R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "materials": [{"name": "Lava.001"}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 5}]},
               {"primitives": [{"attributes": {"POSITION": 0}, "mode": 5, "material": 0}]}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"}],
    "bufferViews": [{"buffer": 0, "byteLength": 48}], "nodes": [)" +
         std::string(nodes) + R"(], "buffers": [{"byteLength": 48, "uri": ")" + std::string(uri) + "\"}]" +
         std::string(more) + "}";
}

Map read(std::string_view nodes) { return parse_gltf(file_with(nodes), "t.gltf").value(); }

std::string refusal_of(const Result<Map>& map) { return map ? "it loaded" : map.error().message; }

float upward_share(const Mesh& mesh, std::size_t triangle) {
  const auto corner = [&](std::size_t i) { return mesh.vertices[mesh.indices[3 * triangle + i]]; };
  return normalize(cross(corner(1) - corner(0), corner(2) - corner(0))).z;
}

struct Folder {
  Folder() { fs::create_directories(path / "level"); }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() { fs::remove_all(path); }

  void write(const std::string& name, std::string_view bytes) const {
    std::ofstream(path / name, std::ios::binary) << bytes;
  }
  void write_square(const std::string& name) const {
    write(name, {reinterpret_cast<const char*>(square.data()), sizeof square});
  }
  [[nodiscard]] Result<Map> load_with_buffer(std::string_view uri) const {
    write("level/a.gltf", file_with(R"({"mesh": 0})", uri));
    return load_gltf(path / "level/a.gltf");
  }

  fs::path path = fs::temp_directory_path() / ("tickback-gltf-" + std::to_string(getpid()));
};

TEST(Gltf, NodesPlaceTheirChildrenInOurUnitsAndAxes) {
  const Map map = read(R"({"translation": [1, 2, 3], "scale": [2, 2, 2], "children": [1]},
                          {"mesh": 0, "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 10,0,0,1]})");
  EXPECT_EQ(map.world.bounds(), (Bounds{{21 * 32, -5 * 32, 64}, {23 * 32, -3 * 32, 64}}));
  EXPECT_TRUE(map.world.ray({700, -120, 99}, {700, -120, 0}).blocked());
}

TEST(Gltf, AStripFacesOneWayEvenInAMirror) {
  for (const std::string_view node : {R"({"mesh": 0})", R"({"mesh": 0, "scale": [-1, 1, 1]})"}) {
    const Mesh mesh = read(node).meshes.at(0);
    ASSERT_EQ(mesh.indices.size(), 6U);
    EXPECT_EQ(upward_share(mesh, 0), 1);
    EXPECT_EQ(upward_share(mesh, 1), 1);
  }
}

TEST(Gltf, ASpawnIsANodeOfThatNameAndItsMarkerIsNotSolid) {
  const Map map =
      read(R"j({"children": [1, 2, 3]}, {"name": "Spawn.001", "translation": [1, 0, 0], "mesh": 0},
                          {"name": "spawn (2)", "rotation": [0, 0.70710678, 0, 0.70710678]},
                          {"name": "spawn_room", "mesh": 0, "translation": [0, 9, 0]})j");
  ASSERT_EQ(map.spawns.size(), 2U);
  EXPECT_EQ(map.spawns[0].origin, (Vec3{32, 0, 25}));
  EXPECT_NEAR(map.spawns[0].yaw, -90, 0.01);
  EXPECT_NEAR(map.spawns[1].yaw, 0, 0.01);
  EXPECT_EQ(map.world.bounds().min.z, 9 * 32);
  EXPECT_TRUE(map.warnings.empty());
}

TEST(Gltf, ASpawnThatHoldsSpawnsIsAGroupAndOtherChildrenAreWarnedOf) {
  const Map group = read(R"({"name": "Spawn", "children": [1, 2, 3]}, {"name": "Spawn.001"},
                            {"name": "info_player_start2"}, {"mesh": 0})");
  EXPECT_EQ(group.spawns.size(), 2U);
  EXPECT_EQ(group.meshes.size(), 1U);
  EXPECT_EQ(read(R"({"name": "Spawn", "children": [1]}, {"mesh": 0})").warnings,
            std::vector<std::string>{"t.gltf: what is under a spawn is taken for its marker, and left out"});
}

TEST(Gltf, ASpawnOnASlopeIsLiftedOutOfIt) {
  const Map map = read(R"({"rotation": [0.2588, 0, 0, 0.9659], "children": [1, 2]},
                          {"mesh": 0, "scale": [10, 1, 10]}, {"name": "spawn", "translation": [5, 0, 5]})");
  const Vec3 origin = map.spawns.at(0).origin;
  const Trace down = map.world.sweep(origin, origin - Vec3{0, 0, 1}, quake::standing_box);
  EXPECT_TRUE(down.blocked() && !down.started_solid);
}

TEST(Gltf, NamesOfNodesAndMaterialsSayWhatAMeshIs) {
  EXPECT_EQ(read(R"({"mesh": 1})").meshes.at(0).material, Material::lava);
  EXPECT_EQ(read(R"({"name": "Water2", "children": [1]}, {"mesh": 0})").meshes.at(0).material,
            Material::water);
  EXPECT_EQ(read(R"({"name": "water_tower", "mesh": 0})").meshes.at(0).material, Material::solid);
  EXPECT_EQ(read(R"j({"name": "Slime (Instance)", "mesh": 0})j").meshes.at(0).material, Material::slime);
  EXPECT_TRUE(read(R"({"name": "NonSolid", "children": [1]}, {"mesh": 1})").meshes.empty());
}

TEST(Gltf, AnEmptyNodeIsAnEntityWithItsExtrasAsKeys) {
  const MapEntity item =
      read(R"({"name": "item_armor2.003", "translation": [1, 2, 0], "extras": {"Wait": 5}})").entities.at(1);
  EXPECT_EQ(item.classname, "item_armor2");
  EXPECT_EQ(item.vector("origin"), (Vec3{32, 0, 64}));
  EXPECT_EQ(item.number("wait"), 5);
}

TEST(Gltf, AMapComesBackFromItsExport) {
  const Map map = foundry();
  const Map again = parse_gltf(to_glb(map), "foundry.glb").value();
  EXPECT_EQ(again.world.bounds(), map.world.bounds());
  ASSERT_EQ(again.spawns.size(), map.spawns.size());
  for (std::size_t i = 0; i < map.spawns.size(); ++i) {
    const auto [origin, yaw] = map.spawns[i];
    EXPECT_EQ(again.spawns[i].origin, origin);
    EXPECT_NEAR(wrap_degrees(again.spawns[i].yaw - yaw), 0, 0.01);
    const Vec3 far = origin + forward({10, yaw}) * 4000;
    EXPECT_LT(distance(again.world.ray(origin, far).end, map.world.ray(origin, far).end), 0.01F);
  }
}

TEST(Gltf, BuffersMustBeWithinTheLevelsFolder) {
  const Folder folder;
  folder.write_square("level/my floor.bin");
  folder.write_square("secret.bin");
  fs::create_symlink(folder.path / "secret.bin", folder.path / "level/link.bin");
  EXPECT_TRUE(folder.load_with_buffer("my%20floor.bin"));
  EXPECT_TRUE(folder.load_with_buffer("./my floor.bin"));
  const std::string absolute = folder.path / "secret.bin";
  for (const std::string& uri :
       std::vector<std::string>{"../secret.bin", "%2E%2E/secret.bin", "no/../link.bin", "link.bin", absolute,
                                "file://" + absolute})
    EXPECT_TRUE(refusal_of(folder.load_with_buffer(uri)).ends_with(" outside the level's folder")) << uri;
  EXPECT_TRUE(
      refusal_of(folder.load_with_buffer("lost.bin")).ends_with("the buffer \"lost.bin\" is missing"));
  EXPECT_TRUE(refusal_of(parse_gltf(file_with(R"({"mesh": 0})", "a.bin"), "t"))
                  .ends_with("this level must be in one"));
}

TEST(Gltf, AnExtractedLevelStandsAloneAndKeepsItsWarnings) {
  const Folder folder;
  folder.write_square("level/floor.bin");
  folder.write("level/a.gltf",
               "\xEF\xBB\xBF" + file_with(R"({"mesh": 0})", "floor.bin", R"(, "animations": [{}])"));
  const Map map = parse_gltf(extract_gltf_level(folder.path / "level/a.gltf").value(), "a").value();
  EXPECT_EQ(map.world.bounds(), (Bounds{{0, -32, 0}, {32, 0, 0}}));
  EXPECT_EQ(map.warnings, (std::vector<std::string>{"a: animations are not played, so all of it stands still",
                                                    "a: no node is named spawn, so nobody can spawn"}));
}

TEST(Gltf, ABadFileIsRefusedWithItsCause) {
  const std::string good = file_with(R"({"mesh": 0})");
  const auto changed = [&](std::string_view from, std::string_view to) {
    return std::string(good).replace(good.find(from), from.size(), to);
  };
  const std::vector<std::pair<std::string, std::string>> cases{
      {file_with(R"({"children": [0]})"), "node 0 is in the scene twice, or in a loop"},
      {file_with(R"({"mesh": 7})"), "\"meshes\" has no item 7"},
      {file_with(R"({"mesh": -1})"), "-1 stands where a count or an index belongs"},
      {file_with(R"({"mesh": 0, "scale": [1e300, 1, 1]})"), "over 2,048 metres from the origin"},
      {file_with(R"({"mesh": 0})", square_as_data,
                 R"(, "extensionsRequired": ["KHR_draco_mesh_compression"])"),
       "it needs the extension KHR_draco_mesh_compression"},
      {changed("\"count\": 4", "\"count\": 5"), "an accessor reaches past the end of its buffer view"},
      {changed("\"count\": 4", "\"count\": 4000000000"), "it has more than 4 million triangles"},
      {changed("\"byteLength\": 48", "\"byteLength\": 52"), "a buffer is shorter than its views need"},
      {good.substr(0, 100), "it is not valid glTF: parse error"},
      {std::string(1'000'000, '[') + std::string(1'000'000, ']'), "so it is not glTF"},
      {std::string(5'000'000, '['), "its JSON has more than 4 million values"},
      {changed("2.0", "3.0"), "it is of a later version than glTF 2"},
      {to_glb(foundry()).substr(0, 9000), "the file is cut short"}};
  for (const auto& [bytes, cause] : cases) {
    const std::string message = refusal_of(parse_gltf(bytes, "t"));
    EXPECT_TRUE(message.starts_with("t: ") && message.find(cause) != std::string::npos) << message;
  }
}

TEST(Gltf, EachValidTestModelOfAssimpLoadsOrNamesTheExtensionThatItNeeds) {
  const fs::path models = "/usr/share/assimp/models";
  SKIP_UNLESS(fs::exists(models), "the package assimp-testmodels is missing");
  // These folders hold files that are broken on purpose.
  constexpr std::array broken{"IndexOutOfRange", "MissingBin",     "RecursiveNodes",
                              "wrongTypes",      "SchemaFailures", "BoxWithInfinites"};
  int loaded = 0;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(models)) {
    const std::string path = entry.path();
    if (!path.ends_with(".gltf") && !path.ends_with(".glb")) continue;
    const Result<Map> map = load_gltf(path);
    loaded += map ? 1 : 0;
    if (map ||
        std::ranges::any_of(broken, [&](const char* name) { return path.find(name) != std::string::npos; }))
      continue;
    EXPECT_NE(map.error().message.find("it needs the extension"), std::string::npos) << map.error().message;
  }
  EXPECT_GT(loaded, 40);
}

}  // namespace
}  // namespace tb::test
