#include <tickback/occluders.hpp>
#include <tickback/quake.hpp>

#include "../support/meshes.hpp"
#include "probes.hpp"
#include "support.hpp"

namespace portable {
namespace {

void hash_maths(Hash& hash) {
  tb::Random random(1);
  for (int i = 0; i < 5000; ++i) {
    const float degrees = random.between(-100'000, 100'000);
    const tb::Vec3 v = offset_within(1000, random);
    const tb::Angles angles = tb::angles_of(v);
    const tb::Quat turn =
        tb::normalize(tb::rotation(tb::normalize(v), degrees) * tb::rotation({0, 0, 1}, v.x));
    hash.add(tb::sin_cos(degrees).sin, tb::wrap_degrees(degrees), tb::length(v), angles, tb::forward(angles),
             tb::up(angles), turn, tb::rotate(turn, {1, 2, 3}));
  }
}

void hash_hitboxes(Hash& hash) {
  tb::Random random(2);
  for (int i = 0; i < 5000; ++i) {
    const tb::Vec3 centre = offset_within(4000, random);
    const tb::Vec3 reach = offset_within(30, random);
    tb::Hitboxes shapes;
    shapes.sphere(centre + reach, 8, tb::Part::head);
    shapes.capsule(centre, centre - reach, 6, tb::Part::limb);
    shapes.box(centre, {12, 8, 4}, tb::Part::body, tb::rotation(tb::normalize(reach), centre.x));
    const tb::Vec3 eye = offset_within(2000, random);
    hash.add(shapes.raycast({eye, tb::normalize(centre + offset_within(16, random) - eye)}));
  }
}

void hash_traces(const tb::World& world, Hash& hash) {
  tb::Random random(3);
  for (int i = 0; i < 10'000; ++i) {
    const tb::Vec3 from = point_in(world.bounds(), random);
    const tb::Vec3 to = from + offset_within(i % 2 == 0 ? 40 : 2000, random);
    hash.add(world.ray(from, to), world.sweep(from, to, tb::quake::standing_box), world.contents(from));
  }
}

/// Rough ground, partly under water.
std::vector<tb::Mesh> meshes_of_a_lake() {
  tb::Random random(5);
  const auto height = [&](float /*x*/, float /*y*/) { return random.between(-200, 200); };
  std::vector meshes{tb::test::ground(30, 70.3F, height), tb::test::ground(3, 500, height)};
  meshes[1].material = tb::Material::water;
  return meshes;
}

void hash_occlusion(const tb::Map& map, Hash& hash) {
  const tb::Occluders occluders(map);
  const tb::Vec3 half{24, 24, 32};
  tb::Random random(4);
  for (int i = 0; i < 5000; ++i) {
    const tb::Vec3 eye = point_in(map.world.bounds(), random);
    const tb::Vec3 target = point_in(map.world.bounds(), random);
    const tb::Bounds eyes = occluders.confine({eye - half, eye + half}, eye);
    hash.add(eyes.min, eyes.max, occluders.hides(eyes, {target - half, target + half}));
  }
}

}  // namespace

void hash_queries(Hashes& hashes) {
  const tb::Map foundry = load_map("apps/arena/level/maps/foundry.map");
  hash_maths(hashes["maths"]);
  hash_hitboxes(hashes["hitboxes"]);
  hash_traces(load_map("tests/gameplay/movement/cases/course.map").world, hashes["traces"]);
  hash_traces(foundry.world, hashes["traces"]);
  hash_occlusion(foundry, hashes["occlusion"]);
  hash_traces(tb::World::create(meshes_of_a_lake()).value(), hashes["triangles"]);
}

}  // namespace portable
