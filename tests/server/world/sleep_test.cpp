#include <gtest/gtest.h>

#include <memory_resource>
#include <tickback/lab.hpp>

namespace tb {
namespace {

struct Wait {
  bool is_waiting = false;

  void describe(Schema& s) const { s.field("is_waiting", is_waiting); }
};

struct Rock {
  Vec3 position;
  int marks = 0;

  void describe(Schema& s) const {
    s.field("position", position, Grid{1, 65536}).locates(4);
    s.field("marks", marks, Range{0, 1000});
  }
};

/// Sleeping rocks, ten units apart in rows of 500.
struct Quarry : Game, Pilot {
  Quarry(int its_count, int its_capacity) : count(its_count), capacity(its_capacity) {}

  void describe(Types& types) const override {
    types.command<Wait>("wait");
    types.entity<Rock>("rock", {.unowned = capacity},
                       [](const Rock& rock, Hitboxes& out) { out.sphere(rock.position, 4); });
  }
  void step(Step& /*step*/) const override {}
  void begin(Server& server) override {
    for (int i = 0; i < count; ++i) {
      const auto [row, column] = std::div(i, 500);
      server.sleep(server.spawn(Rock{{10 * static_cast<float>(column), 10 * static_cast<float>(row), 0}}));
    }
  }
  std::optional<Focus> focus(Server& /*server*/, const Viewer& viewer) override {
    focused = viewer.client;
    return looks_at;
  }
  float relevance(Server& /*server*/, const Viewer& viewer, EntityId id) override {
    asked_out_of_turn += viewer.client != focused ? 1 : 0;
    return id == hidden ? 0 : 1;
  }

  Game& game() override { return *this; }
  void after_frame(Client& client, Time /*now*/) override {
    despawns += client.despawned().size();
    spawns += client.spawned().size();
  }

  int count, capacity;
  std::optional<Focus> looks_at;
  EntityId hidden;
  ClientId focused;
  int asked_out_of_turn = 0;
  std::size_t spawns = 0, despawns = 0;
};

struct Site {
  explicit Site(int count, const std::optional<Focus>& focus = {})
      : game(count, count), visitor(count, count) {
    game.looks_at = focus;
    lab.add(visitor, Seat::with(100ms, 20ms, 0.1)).value();
    lab.run(5s);
  }

  EntityId rock(std::size_t number) { return lab.server().nth<Rock>(number); }
  const Rock* seen(EntityId id) { return lab.client(0).view().find<Rock>(id); }
  std::uint64_t bytes_in_a_second() {
    const std::uint64_t before = lab.server().stats().traffic.bytes_sent;
    lab.run(1s);
    return lab.server().stats().traffic.bytes_sent - before;
  }

  Quarry game, visitor;
  Lab lab = Lab::create(game, {.max_clients = 2}).value();
};

TEST(Sleep, AQuarterOfAMillionReachAClientAndThenCostNoBytes) {
  Site site(250'000);
  site.lab.run(40s);
  EXPECT_EQ(site.visitor.spawns, 250'000U);
  EXPECT_EQ(site.lab.client(0).view().raycast({{4990, 4990, 100}, {0, 0, -1}}).entity, site.rock(249'999));
  EXPECT_LT(site.bytes_in_a_second(), Site(1).bytes_in_a_second() * 11 / 10);
}

TEST(Sleep, AWriteWakesItAndItNeverLeavesTheScreen) {
  Site site(2000);
  Server& server = site.lab.server();
  for (int marks = 1; marks <= 40; ++marks) {
    server.find<Rock>(site.rock(7))->marks = marks;
    site.lab.run(marks * 10ms);
    EXPECT_FALSE(server.is_asleep(site.rock(7)));
    EXPECT_TRUE(server.sleep(site.rock(7)));
    site.lab.run(marks * 20ms);
  }
  EXPECT_EQ(site.seen(site.rock(7))->marks, 40);
  EXPECT_TRUE(server.is_asleep(site.rock(7)));
  EXPECT_EQ(site.visitor.despawns, 0U);
}

TEST(Sleep, ReadingWakesNothingAndNoKindOfWriteIsLost) {
  Site site(2000);
  Server& server = site.lab.server();
  Rock* kept = server.find<Rock>(site.rock(1999));
  site.lab.run(1s);
  EXPECT_TRUE(server.is_asleep(site.rock(1999)));
  kept->marks = 1;
  site.lab.run(1s);
  for (auto [id, rock] : server.all<Rock>()) rock.marks += id == site.rock(5) ? 2 : 0;
  server.find<Rock>(site.rock(6))->marks = 3;
  server.sleep(site.rock(6));
  const EntityId despawned = site.rock(8);
  server.despawn(despawned);
  site.lab.run(1s);
  EXPECT_EQ(site.seen(site.rock(1999))->marks, 1);
  EXPECT_EQ(site.seen(site.rock(5))->marks, 2);
  EXPECT_EQ(site.seen(site.rock(6))->marks, 3);
  EXPECT_EQ(site.seen(despawned), nullptr);
  EXPECT_TRUE(server.is_asleep(site.rock(4)));
}

TEST(Sleep, SleepersFollowFocusAndRelevance) {
  Site site(500, Focus{{}, 95});
  EXPECT_EQ(site.visitor.spawns, 10U);
  site.game.looks_at = Focus{{3000, 0, 0}, 95};
  site.game.hidden = site.rock(300);
  site.lab.run(2s);
  EXPECT_EQ(site.visitor.despawns, 10U);
  EXPECT_EQ(site.visitor.spawns, 10U + 18);
  EXPECT_EQ(site.seen(site.rock(300)), nullptr);
  site.game.hidden = site.rock(301);
  site.lab.run(2s);
  EXPECT_NE(site.seen(site.rock(300)), nullptr);
  EXPECT_EQ(site.seen(site.rock(301)), nullptr);
}

TEST(Sleep, RelevanceIsAskedOnlyForTheViewerOfTheLastFocus) {
  Quarry other(2000, 2000);
  Site site(2000, Focus{});
  site.lab.add(other, Seat::with(50ms)).value();
  site.lab.run(3s);
  EXPECT_EQ(other.spawns, 2000U);
  EXPECT_EQ(site.game.asked_out_of_turn, 0);
}

/// Fills what it hands out with a pattern, and counts the bytes in which that has been overwritten.
class PaintedMemory final : public std::pmr::memory_resource {
 public:
  [[nodiscard]] std::size_t touched() const {
    std::size_t count = 0;
    for (const auto& [block, size] : blocks_)
      count += size - static_cast<std::size_t>(std::count(block, block + size, paint));
    return count;
  }

 private:
  static constexpr std::byte paint{0xA7};

  void* do_allocate(std::size_t size, std::size_t alignment) override {
    auto* block = static_cast<std::byte*>(std::pmr::new_delete_resource()->allocate(size, alignment));
    std::fill_n(block, blocks_[block] = size, paint);
    return block;
  }
  void do_deallocate(void* block, std::size_t size, std::size_t alignment) override {
    blocks_.erase(static_cast<std::byte*>(block));
    std::pmr::new_delete_resource()->deallocate(block, size, alignment);
  }
  [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
    return this == &other;
  }

  std::map<std::byte*, std::size_t> blocks_;
};

TEST(Memory, CapacityThatIsNotUsedTouchesFewBytesOfAGamesOwnAllocator) {
  const auto touched_with = [](int capacity) {
    PaintedMemory memory;
    Quarry game(10, capacity);
    Quarry visitor(10, capacity);
    Lab lab = Lab::create(game, {.max_clients = 1, .hooks = {.memory = &memory}}).value();
    lab.add(visitor, {}, {.hooks = {.memory = &memory}}).value();
    lab.run(3s);
    return memory.touched();
  };
  const std::size_t for_each = (touched_with(250'010) - touched_with(10)) / 250'000;
  EXPECT_LE(for_each, 72U) << "on both ends together, which is their tables of slots";
}

}  // namespace
}  // namespace tb
