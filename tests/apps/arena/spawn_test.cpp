#include "apps/arena/face_off.hpp"

namespace arena::test {
namespace {

/// Eight players who stand still, on a floor with eight spawns.
struct FullHouse : FaceOff {
  static constexpr std::size_t size = 8;

  explicit FullHouse(const Rules& rules) : FaceOff(rules, {}, {.tick_rate = 32}) {
    while (holders.size() < size) add("Guest");
  }

  void drop(std::size_t client) { truth(client).body.origin = {0, 0, -20'000}; }

  /// Runs a tick at a time, since players who overlap soon push each other apart.
  int overlaps_in(tb::Duration length) {
    int overlaps = 0;
    for (const tb::Time end = lab.now() + length; lab.now() < end; lab.run(31ms)) {
      for (const auto [id, one] : lab.server().all<Player>()) {
        for (const auto [other_id, other] : lab.server().all<Player>()) {
          const bool are_up = one.alive && other.alive && one.body.origin.z > -100;
          overlaps +=
              id != other_id && are_up && tb::distance(one.body.origin, other.body.origin) < 32 ? 1 : 0;
        }
      }
    }
    return overlaps;
  }
};

TEST(Spawning, PlayersWhoJoinOrRespawnInOneTickEachGetASpawn) {
  for (const bool chosen_in_advance : {false, true}) {
    FullHouse house({.killcams = false, .cull_hidden = chosen_in_advance});
    ASSERT_EQ(house.judge.level()->map.spawns.size(), FullHouse::size);
    for (int round = 0; round < 3; ++round) {
      for (std::size_t i = 0; i < FullHouse::size; ++i) house.drop(i);
      EXPECT_EQ(house.overlaps_in(3s), 0);
      EXPECT_TRUE(house.truth(0).alive);
    }
    ASSERT_TRUE(house.judge.change_map({}));
    house.host(50ms);
    EXPECT_EQ(house.overlaps_in(2s), 0);
    for (std::size_t i = 0; i < FullHouse::size; ++i)
      EXPECT_EQ(house.lab.client(i).state(), tb::Client::State::playing);
  }
}

TEST(Spawning, ASpawnThatWasChosenInAdvanceIsGivenUpIfSomeoneWalksOntoIt) {
  FullHouse house({.killcams = false, .cull_hidden = true});
  house.drop(0);
  for (int tick = 0; tick < 200 && house.truth(0).next_spawn == nullptr; ++tick) house.lab.run(31ms);
  ASSERT_NE(house.truth(0).next_spawn, nullptr);
  house.truth(2).body.origin = house.truth(0).next_spawn->origin;
  EXPECT_EQ(house.overlaps_in(1s), 0);
  EXPECT_TRUE(house.truth(0).alive);
}

TEST(Spawning, APlayerWhoComesBackIsNotPutInsideOneWhoStandsInItsPlace) {
  FullHouse house({});
  const tb::ClientConfig config{.key = tb::SecretKey::generate(tb::system_entropy)};
  const std::size_t before = house.lab.add(house.holders.emplace_back(house.levels), {}, config).value();
  house.lab.run(1s);
  house.truth(before).body.origin = {300, 300, 0};
  house.lab.client(before).leave();
  house.lab.run(2s);
  house.truth(2).body.origin = {300, 300, 0};
  const std::size_t after = house.lab.add(house.holders.emplace_back(house.levels), {}, config).value();
  EXPECT_EQ(house.overlaps_in(2s), 0);
  EXPECT_TRUE(house.lab.server().info(house.id(after)).has_rejoined);
}

TEST(Spawning, InPracticeAFallEndsAtAFreeSpawn) {
  FullHouse house({.mode = Mode::practice});
  for (int round = 0; round < 6; ++round) {
    house.drop(0);
    EXPECT_EQ(house.overlaps_in(1s + round * 31ms), 0);
    EXPECT_GT(house.truth(0).body.origin.z, -100);
  }
}

}  // namespace
}  // namespace arena::test
