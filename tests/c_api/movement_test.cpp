#include <cstring>
#include <tickback/blitz.hpp>
#include <tickback/doom.hpp>
#include <tickback/map.hpp>
#include <tickback/quake.hpp>
#include <tickback/random.hpp>

#include "c_api/skirmish.hpp"

namespace skirmish {
namespace {

tb::Vec3 vector_of(tb_vec3 v) { return {v.x, v.y, v.z}; }

/// Each test runs over a map, and over callbacks that ask that map.
struct CMovement : testing::TestWithParam<bool> {
  CMovement() {
    tb_world_parse_map(tb, text.data(), text.size(), "yard.map", &map);
    world = map;
    const tb_world_def def{
        .size = sizeof def,
        .user = this,
        .sweep =
            [](const tb_vec3* from, const tb_vec3* to, const tb_bounds* box, tb_trace* trace, void* user) {
              auto& test = *static_cast<CMovement*>(user);
              tb_world_sweep(test.tb, test.map, *from, *to, box, trace);
            },
    };
    if (GetParam()) tb_world_create(tb, &def, &world);
  }

  static constexpr tb_time dt = 16 * ms;
  Context tb;
  std::string text = yard_map();
  tb::World twin = tb::parse_map(text, "yard.map").value().world;
  tb_world map{}, world{};
};

INSTANTIATE_TEST_SUITE_P(, CMovement, testing::Bool(),
                         [](const auto& run) { return run.param ? "Callbacks" : "Map"; });

TEST_P(CMovement, QuakeMovesAsInCpp) {
  tb_quake_settings settings{sizeof settings};
  tb_quake_defaults(tb, &settings);
  settings.top_speed = 250;
  tb_quake_body body{};
  float yaw = 0;
  ASSERT_EQ(tb_world_spawn_point(tb, map, 0, &body.origin, &yaw), TB_OK);
  EXPECT_EQ(yaw, 90);
  tb::quake::Body same{vector_of(body.origin)};
  for (int i = 0; i < 200; ++i) {
    const tb_quake_command command{{0, 20}, 400, 50, 0, i % 60 > 40};
    tb_quake_move(tb, world, &body, &command, &settings, dt);
    tb::quake::move(same, {{0, 20}, 400, 50, 0, command.jump}, twin, tb::Duration{dt}, {.top_speed = 250});
    ASSERT_EQ(vector_of(body.origin), same.origin);
  }
  EXPECT_NEAR(body.origin.x, 184, 0.1);
}

TEST_P(CMovement, BlitzMovesAsInCpp) {
  tb_blitz_body body{.origin = {0, 0, 25}};
  tb::blitz::Body same{vector_of(body.origin)};
  for (int i = 0; i < 100; ++i) {
    const tb_blitz_command command{1, 0.25F, 0.1F, i == 10};
    tb_blitz_move(tb, world, &body, &command, nullptr, dt);
    tb::blitz::move(same, {1, 0.25F, 0.1F, command.jump}, twin, tb::Duration{dt});
    ASSERT_EQ(vector_of(body.origin), same.origin);
  }
  EXPECT_NEAR(body.origin.x, 184, 0.1);
}

TEST_P(CMovement, DoomMovesAsInCpp) {
  tb_doom_body body{};
  tb_doom_stand(tb, {0, 0, 1}, 10, nullptr, &body);
  tb::doom::Body same = tb::doom::standing_at({0, 0, 1}, 10);
  for (int i = 0; i < 100; ++i) {
    const tb_doom_command command{12800, 100, 0, 20, 10, i == 10, i > 80, false};
    tb_doom_move(tb, world, &body, &command, nullptr, dt);
    tb::doom::Model().move(same, {12800, 100, 0, 20, 10, command.jump, command.crouch},
                           tb::doom::SweptTerrain(twin), tb::Duration{dt});
    ASSERT_EQ(vector_of(body.origin), same.origin);
    ASSERT_EQ(body.eye, same.eye);
  }
  EXPECT_GT(body.origin.x, 150);
}

TEST_P(CMovement, ABoxSlidesAlongAWall) {
  const tb_bounds box{{-8, -8, -8}, {8, 8, 8}};
  tb_vec3 origin{0, 0, 9};
  tb_vec3 velocity{400, 100, 0};
  tb_slide_move(tb, world, &origin, &velocity, &box, 0, TB_SECOND);
  EXPECT_NEAR(origin.x, 192, 0.1);
  EXPECT_NEAR(origin.y, 100, 0.1);
  EXPECT_NEAR(velocity.x, 0, 0.1);

  tb_contents contents = TB_CONTENTS_LAVA;
  tb_world_contents(tb, world, {208, 0, 9}, &contents);
  EXPECT_EQ(contents, GetParam() ? TB_CONTENTS_EMPTY : TB_CONTENTS_SOLID);
}

/// Sets a few of its words, from `first` up to `end`, to any bits.
void scramble(void* object, std::size_t first, std::size_t end, tb::Random& random) {
  for (std::size_t at = first; at < end; at += 4) {
    constexpr std::array<std::uint32_t, 6> extremes{0,          0x7FFFFFFF, 0x80000000,
                                                    0x7F800000, 0xFF7FFFFF, 0x7F7FFFFF};
    const auto word =
        random.chance(0.5) ? extremes[random.next() % 6] : static_cast<std::uint32_t>(random.next());
    if (random.chance(0.15)) std::memcpy(static_cast<std::byte*>(object) + at, &word, 4);
  }
}

TEST_P(CMovement, BodiesCommandsAndSettingsOfAnyValueAreSurvived) {
  tb::Random random(1);
  const auto try_model = [&](auto defaults, auto move, auto body, auto command, auto settings,
                             std::size_t body_numbers) {
    settings.size = sizeof settings;
    defaults(tb, &settings);
    body.origin = {150, 0, 30};
    scramble(&body, 0, body_numbers, random);
    scramble(&command, 0, offsetof(decltype(command), jump), random);
    scramble(&settings, 4, sizeof settings, random);
    EXPECT_NE(move(tb, world, &body, &command, &settings, dt), TB_BROKEN);
  };
  tb.expects_errors = true;
  for (int i = 0; i < 2000; ++i) {
    try_model(tb_quake_defaults, tb_quake_move, tb_quake_body{},
              tb_quake_command{.forward = 300, .jump = true}, tb_quake_settings{},
              offsetof(tb_quake_body, on_ground));
    try_model(tb_blitz_defaults, tb_blitz_move, tb_blitz_body{}, tb_blitz_command{1, 0, 1, true},
              tb_blitz_settings{}, offsetof(tb_blitz_body, on_ground));
    try_model(tb_doom_defaults, tb_doom_move, tb_doom_body{}, tb_doom_command{.forward = 6400, .jump = true},
              tb_doom_settings{}, offsetof(tb_doom_body, yaw));
  }
}

TEST(CWorld, ABadMapIsRefusedWithItsLine) {
  Context tb;
  tb.expects_errors = true;
  tb_world world{};
  EXPECT_EQ(tb_world_parse_map(tb, "\n{ (", 4, "torn.map", &world), TB_BAD_ARGUMENT);
  EXPECT_TRUE(tb.message().starts_with("tb_world_parse_map: torn.map:2: ")) << tb.message();
}

TEST(CMaths, AgreesWithCpp) {
  const tb::Angles aim{12, 34};
  EXPECT_EQ(vector_of(tb_forward({12, 34})), tb::forward(aim));
  EXPECT_EQ(vector_of(tb_right({12, 34})), tb::right(aim));
  EXPECT_NEAR(tb_angles_of(tb_forward({12, 34})).pitch, 12, 1e-3);
  EXPECT_NEAR(tb_atan2(tb_sin(34), tb_cos(34)), 34, 1e-3);
  EXPECT_NEAR(tb_rotate(tb_rotation({0, 0, 1}, 90), {1, 0, 0}).y, 1, 1e-6);
}

}  // namespace
}  // namespace skirmish
