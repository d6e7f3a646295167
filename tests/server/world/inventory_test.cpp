#include "server/world/field.hpp"

namespace objective::test {
namespace {

TEST(Inventory, TwoHundredItemsArePredictedAndACorrectionNamesItsItem) {
  Field field({200ms});
  field.puppets[0].each_frame = [&](tb::Client& /*client*/) { field.puppets[0].input.stash = true; };
  field.lab.run(3s);
  field.puppets[0].each_frame = {};
  field.lab.run(1s);
  ASSERT_EQ(field.truth(0).items.size(), 200U);
  EXPECT_EQ(field.puppets[0].corrected, std::vector<std::string>{});

  field.truth(0).items[30].count = 999;
  field.lab.run(1s);
  EXPECT_EQ(field.puppets[0].corrected, std::vector<std::string>{"soldier.items[30].count"});
  EXPECT_EQ(field.view(0).self<Soldier>()->items[30].count, 999);
}

TEST(Inventory, AStateThatNoDatagramHoldsArrivesOverALossyLink) {
  Field field({200ms});
  ASSERT_TRUE(field.lab.reseat(0, tb::Seat::with(200ms, 30ms, 0.2)));
  tb::Random random(1);
  const auto any = [&] { return static_cast<int>(random.below(65536)); };
  while (field.truth(0).items.push_back({any(), any(), any()})) continue;
  field.lab.run(2s);
  ASSERT_EQ(field.view(0).self<Soldier>()->items.size(), 200U);
  EXPECT_EQ(field.view(0).self<Soldier>()->items[199].wear, field.truth(0).items[199].wear);
}

}  // namespace
}  // namespace objective::test
