#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <tickback/random.hpp>
#include <tickback/world.hpp>
#include <vector>

#include "gameplay/world/vec3d.hpp"
#include "support/maps.hpp"

namespace tb {
namespace {

constexpr Bounds player = quake::standing_box;
constexpr Bounds cube{{0, 0, 0}, {64, 64, 64}};

Vec3 random_point(Random& random, float reach) {
  return {random.between(-reach, reach), random.between(-reach, reach), random.between(-reach, reach)};
}

using world::exact;

/// A box on the 16 grid, so that faces often coincide, with up to three corners cut off.
Brush random_brush(Random& random, std::uint32_t reach) {
  const auto on_grid = [&](std::uint32_t limit) {
    return static_cast<float>(16 * random.below(limit / 16 + 1));
  };
  const Vec3 centre{on_grid(reach), on_grid(reach), on_grid(reach)};
  const Vec3 half{16 + on_grid(48), 16 + on_grid(48), 16 + on_grid(48)};
  std::vector<Plane> planes;
  for (const Brush::Face& face : box_brush({centre - half, centre + half}).faces)
    planes.push_back(face.plane);
  for (std::uint32_t cuts = random.below(4); cuts > 0; --cuts) {
    const Vec3 normal = normalize(random_point(random, 1));
    planes.push_back(world::plane_through(exact(centre + normal * 8), exact(normal)));
  }
  return make_brush(planes, static_cast<Material>(random.below(4))).value();
}

bool is_same(const Trace& a, const Trace& b) {
  return a.fraction == b.fraction && a.end == b.end && a.normal == b.normal &&
         a.started_solid == b.started_solid;
}

TEST(World, ASweepStopsJustOffTheSurface) {
  const World world(std::vector{box_brush(cube)});
  const Trace trace = world.sweep({32, 32, 152}, {32, 32, 24}, player);
  EXPECT_EQ(trace.end, (Vec3{32, 32, 88.03125F}));
  EXPECT_EQ(trace.normal, (Vec3{0, 0, 1}));
  EXPECT_EQ(world.bounds(), cube);
}

TEST(World, TouchingIsOutside) {
  const World world(std::vector{box_brush(cube)});
  EXPECT_FALSE(world.sweep({32, 32, 100}, {32, 32, 88}, player).blocked());
  EXPECT_FALSE(world.sweep({-99, 32, 88}, {199, 32, 88}, player).blocked());
  EXPECT_TRUE(world.sweep({32, 32, 87.99F}, {32, 32, 200}, player).started_solid);
}

TEST(World, RaysPassThroughClipAndEverythingThroughLiquid) {
  const World clip(std::vector{box_brush(cube, Material::clip)});
  const World water(std::vector{box_brush(cube, Material::water)});
  const Vec3 from{-99, 32, 32}, to{99, 32, 32};
  EXPECT_TRUE(clip.sweep(from, to, player).blocked());
  EXPECT_FALSE(clip.ray(from, to).blocked());
  EXPECT_EQ(clip.contents({1, 1, 1}), Contents::empty);
  EXPECT_FALSE(water.sweep(from, to, player).blocked());
  EXPECT_FALSE(water.ray(from, to).blocked());
}

TEST(World, SolidBeatsLiquid) {
  const World world(std::vector{box_brush({{0, 0, 0}, {64, 64, 8}}), box_brush(cube, Material::lava)});
  EXPECT_EQ(world.contents({1, 1, 1}), Contents::solid);
  EXPECT_EQ(world.contents({1, 1, 9}), Contents::lava);
  EXPECT_EQ(world.contents({1, 1, 65}), Contents::empty);
}

TEST(World, ASeamBetweenBrushesIsSealed) {
  const World world(std::vector{box_brush(cube), box_brush({{0, -64, 0}, {64, 0, 64}})});
  EXPECT_EQ(world.ray({-64, 0, 32}, {192, 0, 32}).end.x, -0.03125F);
  EXPECT_EQ(world.contents({32, 0, 32}), Contents::solid);
}

TEST(World, ATraceThatIsNotFiniteStartsSolid) {
  const World world;
  for (const float bad : {std::numeric_limits<float>::quiet_NaN(), std::numeric_limits<float>::infinity()}) {
    EXPECT_TRUE(world.sweep({}, {bad, 0, 0}, player).started_solid);
    EXPECT_TRUE(world.ray({0, bad, 0}, {}).started_solid);
    EXPECT_EQ(world.contents({bad, 0, 0}), Contents::empty);
  }
}

TEST(World, TheTreeAgreesWithTryingEveryBrushInAnyOrder) {
  Random random(1);
  std::vector<Brush> brushes(200);
  std::generate(brushes.begin(), brushes.end(), [&] { return random_brush(random, 768); });
  std::vector<World> singles;
  singles.reserve(brushes.size());
  for (const Brush& brush : brushes) singles.emplace_back(std::span(&brush, 1));
  const World world(brushes);
  const World reversed(std::vector(brushes.rbegin(), brushes.rend()));

  for (int i = 0; i < 4000; ++i) {
    const Vec3 from = Vec3{384, 384, 384} + random_point(random, 450);
    const Vec3 to = from + random_point(random, i % 2 == 0 ? 30 : 900);
    const Bounds box{random_point(random, 8) - Vec3{8, 8, 8}, random_point(random, 16) + Vec3{16, 16, 16}};
    float sweep = 1, ray = 1;
    bool is_empty = true;
    for (const World& single : singles) {
      sweep = std::min(sweep, single.sweep(from, to, box).fraction);
      ray = std::min(ray, single.ray(from, to).fraction);
      is_empty = is_empty && single.contents(from) == Contents::empty;
    }
    ASSERT_EQ(world.sweep(from, to, box).fraction, sweep);
    ASSERT_NEAR(world.ray(from, to).fraction, ray, 1 / distance(from, to));  // Rays rank by true entry.
    ASSERT_EQ(world.contents(from) == Contents::empty, is_empty);
    ASSERT_TRUE(is_same(world.sweep(from, to, box), reversed.sweep(from, to, box)));
    ASSERT_TRUE(is_same(world.ray(from, to), reversed.ray(from, to)));
  }
}

TEST(World, OfAFloorAndAWallHitAtOnceTheFloorWins) {
  const Brush wall = box_brush({{16, -64, -64}, {64, 64, 64}});
  // Where the floor lies decides which of the two the tree finds first.
  for (const float shift : {-900.F, 900.F}) {
    const Brush floor = box_brush({{shift - 1000, shift - 1000, -32}, {shift + 1000, shift + 1000, -24}});
    EXPECT_EQ(World(std::vector{wall, floor}).sweep({}, {8, 0, -8}, player).normal, (Vec3{0, 0, 1}));
  }
}

/// The widest gap between a brush and a box along any axis that could separate them; negative if they
/// overlap.
float gap_between(const Brush& brush, Vec3 centre, Vec3 half) {
  const std::vector<Vec3> box_axes{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
  std::vector<Vec3> axes = box_axes, corners;
  for (const Brush::Face& face : brush.faces) {
    axes.push_back(world::rounded(world::normal_of(face.plane)));
    Vec3 previous = face.corners.back();
    for (const Vec3 corner : face.corners) {
      for (const Vec3 axis : box_axes) axes.push_back(normalize(cross(corner - previous, axis)));
      corners.push_back(previous = corner);
    }
  }
  float widest = -1e9;
  for (const Vec3 axis : axes) {
    if (axis == Vec3{}) continue;
    const auto [low, high] = std::minmax_element(corners.begin(), corners.end(),
                                                 [&](Vec3 a, Vec3 b) { return dot(a, axis) < dot(b, axis); });
    const float radius = dot(half, {std::abs(axis.x), std::abs(axis.y), std::abs(axis.z)});
    widest = std::max({widest, dot(*low - centre, axis) - radius, dot(centre - *high, axis) - radius});
  }
  return widest;
}

TEST(World, ABoxStopsWhereItReallyMeetsAnEdge) {
  Random random(2);
  const Vec3 half{16, 16, 28};
  for (int i = 0; i < 1000; ++i) {
    Brush brush = random_brush(random, 0);
    brush.material = Material::solid;
    const Vec3 from = normalize(random_point(random, 1)) * 300;
    const Trace trace = World(std::span(&brush, 1)).sweep(from, {}, {-half, half});
    ASSERT_NEAR(gap_between(brush, trace.end, half), 1. / 32, 0.031) << i;
  }
}

TEST(World, ManyBrushesInOnePlaceDoNotDeepenTheTreeWithoutBound) {
  const World world(std::vector(5000, box_brush(cube)));
  EXPECT_TRUE(world.ray({-9, 9, 9}, {9, 9, 9}).blocked());
}

}  // namespace
}  // namespace tb
