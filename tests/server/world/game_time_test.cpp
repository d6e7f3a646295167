#include "server/world/field.hpp"

namespace objective::test {
namespace {

TEST(GameTime, APauseStopsEveryScreenWithinARoundTripAndCorrectsNobody) {
  Field field({200ms, 80ms});
  field.puppets[0].input = {.aim = {0, 90}, .run = true, .toss = true};
  field.lab.run(500ms);
  const tb::EntityId grenade = field.view(0).own<Grenade>().first_key();
  field.server().set_paused(true);
  field.lab.run(220ms);
  const tb::Tick paused_at = field.server().tick();
  field.lab.run(300ms);
  const auto drawn = [&] {
    return std::pair(field.view(0).find<Grenade>(grenade)->position,
                     field.view(1).find<Grenade>(grenade)->position);
  };
  const auto before = drawn();
  field.lab.run(30s);
  EXPECT_EQ(field.server().tick(), paused_at);
  EXPECT_EQ(drawn(), before);
  EXPECT_EQ(field.lab.client(1).time_scale(), 0);

  field.server().set_paused(false);
  field.lab.run(1s);
  EXPECT_GT(tb::distance(drawn().second, before.second), 100);
  field.lab.run(2s);
  EXPECT_EQ(field.puppets[0].corrected, std::vector<std::string>{});
  const tb::CommandCounts commands = field.server().stats().commands;
  EXPECT_EQ(commands.starved, 0U);
  EXPECT_EQ(commands.too_old, 0U);
  EXPECT_EQ(commands.frozen, 0U);
  EXPECT_EQ(commands.backdated, 0U);
}

TEST(GameTime, SlowMotionSpacesTicksAndNoScreenJumpsWhenItEnds) {
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    Field field({200ms, 190ms}, seed);
    ASSERT_TRUE(field.server().set_time_scale(0.25));
    field.lab.run(500ms);
    const tb::Tick before = field.server().tick();
    field.lab.run(2s);
    EXPECT_EQ(field.server().tick() - before, 64);
    EXPECT_EQ(field.lab.client(0).time_scale(), 0.25);

    for (Puppet& puppet : field.puppets) {
      puppet.each_frame = [last = std::optional<tb::Tick>()](tb::Client& client) mutable {
        EXPECT_LE(client.tick() - std::exchange(last, client.tick()).value_or(client.tick()), 5);
      };
    }
    ASSERT_TRUE(field.server().set_time_scale(1));
    field.lab.run(1s);
  }
}

TEST(GameTime, AScaleOutOfRangeIsRefused) {
  Field field({});
  for (const double scale : {0.0, 0.04, 1.01, std::numeric_limits<double>::quiet_NaN()})
    EXPECT_FALSE(field.server().set_time_scale(scale));
}

TEST(GameTime, PlayersLeaveAndTimeOutInAPauseAndJoinAfterIt) {
  Field field({80ms, 80ms});
  field.server().set_paused(true);
  field.lab.run(1s);
  field.lab.client(0).leave();
  ASSERT_TRUE(field.lab.reseat(1, tb::Seat::with(80ms, 0ms, 1)));
  field.lab.add(field.puppets.emplace_back(Field::population)).value();
  field.lab.run(15s);
  EXPECT_TRUE(field.server().all<Soldier>().empty());
  field.server().set_paused(false);
  field.lab.run(2s);
  EXPECT_NE(field.view(2).self<Soldier>(), nullptr);
}

}  // namespace
}  // namespace objective::test
