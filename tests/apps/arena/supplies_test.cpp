#include <numeric>

#include "apps/arena/face_off.hpp"
#include "arena/bots/bot.hpp"

namespace arena::test {
namespace {

/// Out of reach of both players of a FaceOff, and of its spawns.
const std::string far_spot = "0 1000 -24";

void move_to_item(FaceOff& duel, std::size_t client, float aside = 0) {
  duel.truth(client).body.origin = duel.judge.level()->items.all()[0].origin + tb::Vec3{0, aside, 8};
}

int total_of(const std::vector<Gain>& gains) {
  return std::accumulate(gains.begin(), gains.end(), 0,
                         [](int sum, const Gain& gain) { return sum + gain.amount; });
}

TEST(Supplies, EachShotUsesAmmunitionUntilThereIsNone) {
  for (const Mode mode : {Mode::deathmatch, Mode::practice}) {
    FaceOff duel(Rules{.mode = mode}, entity("item_shells", far_spot));
    duel.truth(0).carried(Resource::bullets) = 5;
    int shots = 0;
    duel.holders[0].each_frame = [&](tb::Client& client) {
      for (const auto [event, shot] : client.events<Shot>()) shots += event.confirmed() ? 1 : 0;
    };
    duel.fire(Weapon::machinegun, -45, 2s);
    EXPECT_EQ(shots, mode == Mode::deathmatch ? 5 : 20);
    EXPECT_EQ(duel.seen(0).carried(Resource::bullets), mode == Mode::deathmatch ? 0 : 5);
    EXPECT_EQ(duel.lab.client(0).view().all<Item>().empty(), mode == Mode::practice);
  }
}

TEST(Supplies, APickupIsPredictedOnceAndRenews) {
  FaceOff duel(Rules{}, entity("item_armor1", "-100 0 -24"));
  const std::uint64_t corrections = duel.corrections(0);
  const auto shown = [&](std::size_t client) {
    const tb::View view = duel.lab.client(client).view();
    return amount_shown(*view.all<Item>().first(), duel.judge.level()->items, view);
  };
  duel.holders[0].input.forward = -8;
  while (duel.holders[0].grabs == 0 && duel.lab.now() < tb::Time{20s}) duel.lab.run(10ms);
  duel.lab.run(20ms);
  EXPECT_EQ(duel.seen(0).armour, 0) << "only the server writes it";
  EXPECT_EQ(duel.truth(0).armour, 0);
  EXPECT_EQ(shown(0), 0);
  EXPECT_EQ(shown(1), 50);

  duel.lab.run(100ms);
  duel.holders[0].input = {};
  duel.lab.run(19s);
  EXPECT_EQ(duel.truth(0).armour, 50);
  EXPECT_EQ(duel.seen(0).armour, 50);
  EXPECT_EQ(shown(1), 0);
  duel.lab.run(2s);
  EXPECT_EQ(duel.truth(0).armour, 100);
  EXPECT_EQ(duel.holders[0].grabs, 2);
  EXPECT_EQ(duel.corrections(0), corrections);
}

TEST(Supplies, OfTwoRacersExactlyOneGetsThePickup) {
  std::array<int, 2> dead_heats_won{};
  FaceOff duel(Rules{}, entity("weapon_rocketlauncher", far_spot), {.tick_rate = 32});
  for (const tb::Duration lead : {100ms, 0ms, 0ms, 0ms, 0ms, 0ms, 0ms}) {
    for (std::size_t i = 0; i < 2; ++i) {
      duel.holders[i].gains.clear();
      duel.truth(i).carried(Resource::rockets) = 0;
      move_to_item(duel, i, i == 0 ? -20 : 20);
      if (i == 0) duel.lab.run(lead);
    }
    duel.lab.run(1s);
    const std::size_t winner = duel.truth(0).carried(Resource::rockets) > 0 ? 0 : 1;
    for (std::size_t i = 0; i < 2; ++i) {
      ASSERT_EQ(duel.holders[i].gains.size(), 1U) << "both saw it there, and claimed it";
      EXPECT_EQ(duel.holders[i].gains[0].amount, i == winner ? 10 : 0);
      EXPECT_EQ(duel.seen(i).carried(Resource::rockets), i == winner ? 10 : 0);
      duel.truth(i).body.origin.x += 200;
    }
    EXPECT_TRUE(lead == 0ms || winner == 0);
    if (lead == 0ms) ++dead_heats_won.at(winner);
    duel.lab.run(10s);
  }
  EXPECT_GT(std::min(dead_heats_won[0], dead_heats_won[1]), 0) << "the seat decides";
}

TEST(Supplies, ShotsFiredBeforeAmmunitionWasKnownToBeGoneCountAndAreOwed) {
  FaceOff duel(Rules{}, entity("item_shells", far_spot));
  int started = 0;
  int confirmed = 0;
  duel.holders[0].each_frame = [&](tb::Client& client) {
    for (const auto [event, shot] : client.events<Shot>()) {
      started += event.started() ? 1 : 0;
      confirmed += event.confirmed() ? 1 : 0;
    }
  };
  duel.truth(0).carried(Resource::cells) = 0;
  duel.fire(Weapon::lightning, -45, 1s);
  EXPECT_GT(started, 0);
  EXPECT_EQ(confirmed, started);
  EXPECT_EQ(duel.truth(0).carried(Resource::cells), -started);
}

TEST(Supplies, ACacheRunsOutForGood) {
  FaceOff duel(Rules{}, entity("item_cache", far_spot, R"("resource" "shells" "capacity" "11" "flow" "2")"),
               {.tick_rate = 32});
  move_to_item(duel, 0);
  duel.lab.run(60s);
  EXPECT_EQ(duel.seen(0).carried(Resource::shells), carried_at_spawn(Resource::shells) + 11);
  EXPECT_EQ(total_of(duel.holders[0].gains), 11);
}

TEST(Supplies, AStationsUsersShareItsRateAndPredictTheirShares) {
  FaceOff duel(Rules{},
               entity("item_station", far_spot, R"("resource" "cells" "capacity" "900" "flow" "6")"));
  const auto charged_in_two_seconds = [&] {
    duel.lab.run(1s);
    const std::array before{duel.truth(0).carried(Resource::cells), duel.truth(1).carried(Resource::cells)};
    const std::uint64_t corrections = duel.corrections(0) + duel.corrections(1);
    duel.lab.run(2s);
    EXPECT_EQ(duel.corrections(0) + duel.corrections(1), corrections);
    return std::pair(duel.truth(0).carried(Resource::cells) - before[0],
                     duel.truth(1).carried(Resource::cells) - before[1]);
  };
  move_to_item(duel, 0, -30);
  EXPECT_EQ(charged_in_two_seconds(), std::pair(48, 0));
  move_to_item(duel, 1, 30);
  EXPECT_EQ(charged_in_two_seconds(), std::pair(24, 24));
}

TEST(Supplies, AGiftNeedsALivingNeighbourWithRoom) {
  FaceOff duel(Rules{}, entity("item_shells", far_spot));
  const auto give = [&](tb::ClientId to) {
    duel.send(0, Give{to});
    duel.lab.run(1s);
    return std::pair(duel.seen(0).carried(Resource::bullets), duel.seen(1).carried(Resource::bullets));
  };
  EXPECT_EQ(give(duel.id(1)), std::pair(113, 187));
  EXPECT_EQ(duel.holders[1].gains.at(0).giver, duel.id(0));
  for (const tb::ClientId nobody : {duel.id(0), tb::ClientId{}, tb::ClientId{9}, tb::ClientId{2000}})
    EXPECT_EQ(give(nobody), std::pair(113, 187));
  duel.truth(1).carried(Resource::bullets) = 290;
  EXPECT_EQ(give(duel.id(1)), std::pair(103, 300));
  duel.truth(1).carried(Resource::bullets) = 0;
  duel.truth(1).body.origin.x = 300;
  EXPECT_EQ(give(duel.id(1)), std::pair(103, 0));
}

/// The arena, with books kept on its shells and cells from outside: at the end of each tick, what players
/// carry or have fired must be what they spawned with or what items have lost.
class AuditedArena final : public tb::Game {
 public:
  explicit AuditedArena(LevelCache& levels) : arena_(levels) {}

  void describe(tb::Types& types) const override { arena_.describe(types); }
  tb::Result<> load(tb::Bytes blob) override { return arena_.load(blob); }
  void step(tb::Step& step) const override { arena_.step(step); }
  void begin(tb::Server& server) override { arena_.begin(server); }
  void join(tb::Server& server, tb::ClientId client) override { arena_.join(server, client); }
  void tick_world(tb::Server& server) override { opening_ = count(server); }
  void resolve(tb::Server& server) override {
    arena_.resolve(server);
    int fired = 0;
    for (const auto [event, shot] : server.events<Shot>()) fired += cost_of(shot.weapon).amount;
    const Count closing = count(server);
    if (closing.lives != opening_.lives) return;  // A new life brings a load of its own.
    const int lost = opening_.in_items + opening_.carried - closing.in_items - closing.carried - fired;
    drawn += opening_.in_items - closing.in_items;
    // Only a pickup can spill, when its taker has no room for all of it.
    bool may_spill = false;
    for (const auto [event, grab] : server.events<Grab>()) {
      const Supply& supply = arena_.level()->items.all()[grab.site].supply;
      may_spill = may_spill || (supply.is_pickup() && grab.amount < supply.capacity);
    }
    EXPECT_TRUE(may_spill ? lost >= 0 : lost == 0) << lost << " lost at tick " << server.tick().number;
  }

  int drawn = 0;

 private:
  struct Count {
    int in_items = 0, carried = 0;
    std::vector<tb::EntityId> lives;
  };

  Count count(tb::Server& server) const {
    Count count;
    for (const auto [id, item] : server.all<Item>())
      count.in_items +=
          item.stock.at(server.tick(), arena_.level()->items.all()[item.site].supply, server.rate());
    for (const auto [id, player] : server.all<Player>()) {
      count.carried += std::accumulate(player.ammunition.begin(), player.ammunition.end(), 0);
      count.lives.push_back(id);
    }
    return count;
  }

  Arena arena_;
  Count opening_;
};

std::string random_items(tb::Random& random) {
  std::string items;
  for (std::size_t i = 0; i < 9; ++i) {
    const auto number = [&](std::uint32_t limit) { return std::to_string(1 + random.below(limit)); };
    const std::string origin = number(150) + " " + number(150) + " -24";
    const std::string keys =
        R"("resource" "cells" "period" "2" "capacity" ")" + number(200) + R"(" "flow" ")" + number(9) + "\"";
    items += entity(std::array{"weapon_supershotgun", "item_cache", "item_station"}.at(i % 3), origin, keys);
  }
  return items;
}

TEST(Supplies, AreConservedWhateverPlayersAndLinksDo) {
  int refused = 0;
  int gifts = 0;
  for (std::uint64_t seed = 1; seed <= (is_long_run() ? 200U : 3U); ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    tb::Random random(seed);
    LevelCache levels(Navigation::without);
    AuditedArena arena(levels);
    std::deque<Holder> holders;
    tb::Lab lab =
        tb::Lab::create(arena, {.tick_rate = 32}, FaceOff::open_level({}, random_items(random)), seed)
            .value();
    for (int i = 0; i < 5; ++i) {
      tb::Seat seat =
          tb::Seat::with(1ms * (80 + random.below(300)), 1ms * random.below(40), random.between(0, 0.2F));
      seat.fps = 60;
      lab.add(holders.emplace_back(levels), seat, {.dead_reckon = random.chance(0.5)}).value();
    }
    ASSERT_TRUE(lab.run_until_playing());

    for (int turn = 0; turn < 300; ++turn, lab.run(100ms)) {
      const std::size_t who = random.below(5);
      lab.server().owned_by<Player>(lab.client(who).id()).first()->body.origin = {random.between(0, 150),
                                                                                  random.between(0, 150), 0};
      // They fire straight up, so that deaths are rare.
      holders[who].input = {.aim = {-89, 0},
                            .fire = random.chance(0.7),
                            .weapon = random.chance(0.5) ? Weapon::shotgun : Weapon::lightning};
      for (auto [id, player] : lab.server().all<Player>()) player.health = full_health;
      if (random.chance(0.2)) static_cast<void>(lab.client(who).send(Give{lab.client(random.below(5)).id()}));
    }
    EXPECT_GT(arena.drawn, 300);
    EXPECT_EQ(lab.server().stats().values_out_of_range, 0U);
    for (const Holder& holder : holders) {
      refused += static_cast<int>(std::ranges::count(holder.gains, 0, &Gain::amount));
      gifts += static_cast<int>(std::ranges::count_if(
          holder.gains, [](const Gain& gain) { return static_cast<bool>(gain.giver); }));
    }
  }
  EXPECT_GT(refused, 10);
  EXPECT_GT(gifts, 10);
}

TEST(Stock, AgreesWithACounterThatIsKeptEachTick) {
  constexpr tb::TickRate rate{20};
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    tb::Random random(seed);
    const auto up_to = [&](std::uint32_t most) { return static_cast<int>(random.below(most + 1)); };
    const int period = 1 + up_to(30);
    const Supply supply{Resource::cells, 1 + up_to(100), up_to(40), 50ms * period};
    Stock stock{supply.capacity, {}};
    int held = supply.capacity;
    int grown_for = 0;
    for (tb::Tick tick; tick.number < 500; ++tick) {
      grown_for = held < supply.capacity ? (grown_for + 1) % period : 0;
      if (grown_for == 0) held = std::min(supply.capacity, held + supply.regrowth);
      const int wanted = random.chance(0.1) ? up_to(50) : 0;
      ASSERT_EQ(stock.draw(wanted, tick, supply, rate), std::min(wanted, held)) << "seed " << seed;
      held -= std::min(wanted, held);
      ASSERT_EQ(stock.at(tick, supply, rate), held) << "seed " << seed;
    }
  }
}

std::shared_ptr<const Level> level_of(std::string_view map) {
  return prepare_level({}, map, "m.map", Navigation::without).value().level;
}

TEST(Items, TheBuiltInMapsStandInTheOpenAndIncludeCachesAndStations) {
  const std::shared_ptr<const Level> level = level_of(builtin_map());
  EXPECT_TRUE(level->map.warnings.empty());
  EXPECT_EQ(std::ranges::count(level->items.all(), Model::cache, &ItemSite::model), 3);
  EXPECT_EQ(std::ranges::count(level->items.all(), Model::station, &ItemSite::model), 4);
  for (const ItemSite& site : level->items.all()) {
    const tb::Vec3 standing = site.origin + tb::Vec3{0, 0, 9};
    EXPECT_TRUE(tb::quake::fits(standing, tb::quake::standing_box, level->map.world))
        << site.origin.x << " " << site.origin.y;
    EXPECT_EQ(level->items.touched_from(standing).size(), 1U) << site.origin.x << " " << site.origin.y;
  }
}

TEST(Items, AWadsThingsBecomeItemsOnTheFloor) {
  const std::string wad = tb::test::read_file(TICKBACK_WAD_DIR "/freedm.wad");
  SKIP_UNLESS(!wad.empty(), "FreeDM is not installed");
  const std::shared_ptr<const Level> level =
      level_of(tb::extract_wad_level(wad, "MAP01", "freedm.wad").value());
  EXPECT_EQ(level->name, "MAP01");
  EXPECT_TRUE(level->limits_ammunition());
  EXPECT_GT(level->items.all().size(), 10U);
  for (const ItemSite& site : level->items.all())
    EXPECT_NEAR(level->map.world.ray(site.origin, site.origin - tb::Vec3{0, 0, 99}).end.z,
                site.origin.z - ItemSites::hover, 1);
}

TEST(Items, OneThatIsAmissIsLeftOutWithItsLine) {
  const std::string map(builtin_map());
  const auto lines = std::ranges::count(map, '\n');
  const std::shared_ptr<const Level> level =
      level_of(map + entity("item_cache", "0 0 0", R"("flow" "lots")") + entity("item_health", "1e9 0 0"));
  EXPECT_EQ(level->items.all().size(), level_of(map)->items.all().size());
  ASSERT_EQ(level->map.warnings.size(), 2U);
  EXPECT_NE(level->map.warnings[0].find(":" + std::to_string(lines + 4) + ": flow"), std::string::npos)
      << level->map.warnings[0];

  std::string crowded = map;
  for (std::size_t i = 0; i < max_items; ++i) crowded += entity("item_health", "0 0 0");
  EXPECT_EQ(level_of(crowded)->items.all().size(), max_items);
  EXPECT_EQ(level_of(crowded)->map.warnings.size(), 1U);
}

TEST(Bots, FireAnotherWeaponWhileTheyFetchAmmunition) {
  LevelCache levels(Navigation::with);
  Arena arena(levels);
  Bot bot(levels, {Weapon::rocket}, tb::Random(1));
  tb::Lab lab = tb::Lab::create(arena, {.tick_rate = 32}, trial_in("", Mode::deathmatch).level).value();
  lab.add(bot, tb::Seat::with(60ms)).value();
  ASSERT_TRUE(lab.run_until_playing());
  Player& player = *lab.server().all<Player>().first();
  for (int trip = 0; trip < 6; ++trip) {
    lab.run(8s);
    player.carried(Resource::rockets) = 0;
    int seconds = 0;
    for (; seconds < 15 && player.carried(Resource::rockets) == 0; ++seconds, lab.run(1s))
      EXPECT_TRUE(seconds == 0 || player.weapon == Weapon::machinegun);
    EXPECT_LT(seconds, 15);
  }
}

}  // namespace
}  // namespace arena::test
