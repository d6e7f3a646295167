#include "server/world/field.hpp"

namespace objective::test {
namespace {

struct Rejoining : testing::Test {
  Rejoining() {
    field.add(80ms, key);
    soldier = field.soldier(0);
    field.truth(0).score = 7;
    field.puppets[0].input.stash = true;
    field.lab.run(1s);
    field.lab.client(0).leave();
    field.lab.run(100ms);
  }

  Field field = Field({});
  tb::SecretKey key = tb::SecretKey::generate(tb::system_entropy);
  tb::EntityId soldier;
};

TEST_F(Rejoining, AKeyHasItsEntitiesBackUnderTheirIdsAndAnotherKeyHasNot) {
  field.add(80ms);
  EXPECT_EQ(field.view(1).self<Soldier>()->score, 0);
  EXPECT_EQ(count_of<Soldier>(field.view(1)), 1);
  field.add(80ms, key);
  ASSERT_EQ(field.view(2).own<Soldier>().first_key(), soldier);
  EXPECT_EQ(field.view(2).self<Soldier>()->score, 7);
  EXPECT_EQ(field.view(2).self<Soldier>()->items.size(), 1U);
  EXPECT_EQ(count_of<Soldier>(field.view(1)), 2);
}

TEST_F(Rejoining, ThatEndsWithTheGracePeriod) {
  field.lab.run(61s);
  field.add(80ms, key);
  EXPECT_EQ(field.view(1).self<Soldier>()->score, 0);
}

TEST_F(Rejoining, ThatEndsWithTheLevel) {
  ASSERT_TRUE(field.server().change_level({}));
  field.add(80ms, key);
  EXPECT_EQ(field.view(1).self<Soldier>()->score, 0);
}

}  // namespace
}  // namespace objective::test
