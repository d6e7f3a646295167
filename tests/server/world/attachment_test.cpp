#include "server/world/field.hpp"

namespace objective::test {
namespace {

/// Client 0 drives in circles, with client 1 at the gun and carrying the flag.
void drive_off(Field& field) {
  field.bring<Car>(field.car);
  field.bring<Loot>(field.flag);
  for (std::size_t i = 0; i < 2; ++i) {
    field.puppets[i].input = {.aim = {}, .use = true, .grab = i == 1};
    field.lab.run(1s);
  }
  field.puppets[0].each_frame = [&](tb::Client& client) {
    field.puppets[0].input = {.aim = {0, client.view().find<Car>(field.car)->heading + 45}, .run = true};
  };
}

TEST(Attachment, AGunnerAndWhatItCarriesAreOnTheSeatOnEveryScreen) {
  Field field({80ms, 200ms, 140ms});
  drive_off(field);
  for (int sample = 0; sample < 200; ++sample) {
    field.lab.run(17ms);
    for (std::size_t i = 0; i < 3; ++i) {
      const tb::View view = field.view(i);
      const Car& car = *view.find<Car>(field.car);
      const tb::Vec3 seat =
          car.position + tb::rotate(tb::rotation({0, 0, 1}, car.heading), Car::gunners_seat);
      ASSERT_LT(tb::distance(view.find<Soldier>(field.soldier(1))->position, seat), 0.001);
      ASSERT_LT(tb::distance(view.find<Loot>(field.flag)->position, seat + Loot::in_hand), 0.001);
    }
  }
  EXPECT_GT(tb::length(field.server().find<Car>(field.car)->velocity), 700);
  EXPECT_EQ(field.truth(1).position, Car::gunners_seat);
}

TEST(Attachment, ARiderStaysWhereItWasWhenItsParentIsDespawned) {
  Field field({80ms, 200ms});
  drive_off(field);
  field.lab.run(2s);
  field.puppets[0].each_frame = {};
  const tb::Vec3 seat = field.server().locate(field.soldier(1)).position;
  field.server().despawn(field.car);
  field.lab.run(1s);
  EXPECT_FALSE(field.truth(1).car);
  EXPECT_LT(tb::distance(field.view(1).self<Soldier>()->position, seat), 0.1);
  EXPECT_EQ(field.view(0).find<Loot>(field.flag)->carrier, field.soldier(1));
}

TEST(Attachment, AShotPassesThroughItsShootersOwnCarButNotAnothers) {
  Field field({80ms, 200ms, 140ms});
  drive_off(field);
  field.lab.run(100ms);
  const auto from_below = [&](std::size_t client) {
    const tb::Vec3 centre = field.view(client).find<Car>(field.car)->position;
    return field.view(client).raycast({centre - tb::Vec3{0, 0, 100}, {0, 0, 1}}).entity;
  };
  field.truth(2).position = {0, 500, 0};
  field.lab.run(1s);
  EXPECT_EQ(from_below(2), field.car);
  EXPECT_NE(from_below(1), field.car);
}

TEST(Attachment, ALoopOfParentsIsBroken) {
  Field field({80ms});
  field.server().find<Loot>(field.flag)->carrier = field.flag;
  field.lab.run(1s);
  EXPECT_FALSE(field.server().find<Loot>(field.flag)->carrier);
  EXPECT_NE(field.view(0).find<Loot>(field.flag), nullptr);
}

}  // namespace
}  // namespace objective::test
