#include "server/world/field.hpp"

namespace objective::test {
namespace {

TEST(Ownership, EveryScreenHasOneCarThatNeverJumpsAsItIsEnteredAndLeft) {
  Field field({200ms, 80ms});
  field.bring<Car>(field.car);
  float longest_move = 0;
  for (Puppet& puppet : field.puppets) {
    puppet.each_frame = [&, last = tb::Vec3{20, 0, 0}](tb::Client& client) mutable {
      ASSERT_EQ(count_of<Car>(client.view()), 1);
      const tb::Vec3 position = client.view().find<Car>(field.car)->position;
      longest_move = std::max(longest_move, tb::distance(std::exchange(last, position), position));
    };
  }
  field.puppets[0].input = {.aim = {}, .run = true, .use = true};
  field.lab.run(30ms);
  EXPECT_EQ(field.view(0).owner(field.car), field.id(0)) << "entering is predicted";
  EXPECT_FALSE(field.server().owner(field.car));
  field.lab.run(2s);
  EXPECT_EQ(field.view(1).owner(field.car), field.id(0));

  field.puppets[0].input = {.aim = {}, .use = true};
  field.lab.run(3s);
  EXPECT_FALSE(field.server().owner(field.car));
  EXPECT_GT(field.server().find<Car>(field.car)->position.x, 1400) << "it rolled on";
  EXPECT_EQ(field.view(0).find<Car>(field.car)->position, field.server().find<Car>(field.car)->position);
  EXPECT_LT(longest_move, 12) << "it drives 5.6 units in a frame";
  EXPECT_EQ(field.puppets[0].corrected, std::vector<std::string>{});
}

TEST(Ownership, OfTwoPredictedClaimsTheLaterIsCancelled) {
  Field field({200ms, 200ms});
  field.bring<Loot>(field.flag);
  for (Puppet& puppet : field.puppets) {
    puppet.input.grab = true;
    field.lab.run(50ms);
  }
  for (std::size_t i = 0; i < 2; ++i)
    EXPECT_EQ(field.view(i).find<Loot>(field.flag)->carrier, field.soldier(i));
  field.lab.run(2s);
  for (std::size_t i = 0; i < 2; ++i) {
    EXPECT_EQ(field.view(i).owner(field.flag), field.id(0));
    EXPECT_EQ(field.view(i).find<Loot>(field.flag)->carrier, field.soldier(0));
  }
}

TEST(Ownership, TheServerHandsOverUnderOneIdWhileThereIsRoom) {
  Field field({100ms, 100ms});
  tb::Server& server = field.server();
  const tb::EntityId second = server.spawn(Loot{}, field.id(1));
  ASSERT_TRUE(server.transfer(field.flag, field.id(0)));
  EXPECT_FALSE(server.transfer(field.flag, field.id(1)));
  EXPECT_FALSE(server.transfer(field.flag, tb::ClientId{9}));
  server.despawn(second);
  ASSERT_TRUE(server.transfer(field.flag, field.id(1)));
  field.lab.run(1s);
  EXPECT_TRUE(field.view(0).own<Loot>().empty());
  EXPECT_EQ(field.view(1).own<Loot>().first_key(), field.flag);
  EXPECT_EQ(count_of<Loot>(field.view(1)), 1);
}

TEST(Ownership, AGrenadeOutlivesItsThrowerUnderTheIdThatWasPredicted) {
  Field field({100ms, 100ms});
  field.puppets[0].input.toss = true;
  field.lab.run(30ms);
  const tb::EntityId grenade = field.view(0).own<Grenade>().first_key();
  field.lab.run(300ms);
  field.lab.client(0).leave();
  field.lab.run(1500ms);
  ASSERT_NE(field.view(1).find<Grenade>(grenade), nullptr);
  EXPECT_GT(field.view(1).find<Grenade>(grenade)->position.x, 500);
  EXPECT_FALSE(field.server().owner(grenade));
  field.lab.run(2s);
  EXPECT_EQ(count_of<Grenade>(field.view(1)), 0);
}

}  // namespace
}  // namespace objective::test
