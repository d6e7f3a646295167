#include <map>

#include "support/network.hpp"

namespace tb::test {
namespace {

using State = Client::State;

std::vector<std::uint8_t> level_of(std::size_t size, std::uint64_t seed) {
  std::vector<std::uint8_t> level(size);
  Random random(seed);
  for (std::uint8_t& byte : level) byte = static_cast<std::uint8_t>(random.next());
  return level;
}

/// Returns how many bytes the server sends until the client plays the new level.
double bytes_to_load(Match& match, Bytes level, const LevelOptions& options = {}) {
  const std::uint64_t before = match.server().stats().traffic.bytes_sent;
  EXPECT_TRUE(match.server().change_level(level, options));
  match.run(300ms);
  while (match.lab.client(0).state() < State::playing) match.run(10ms);
  return static_cast<double>(match.server().stats().traffic.bytes_sent - before);
}

TEST(Loading, ALargeLevelArrivesAtFiveMegabytesASecond) {
  const std::vector<std::uint8_t> level(max_bulk_size, 7);
  Match match({}, 7, level);
  Seat seat = Seat::with(60ms);
  seat.fps = 60;
  const Puppet& player = match.add(seat);
  ASSERT_TRUE(match.lab.run_until_playing());
  EXPECT_GT(static_cast<double>(level.size()) / to_seconds(match.lab.now().time_since_epoch()), 5e6);
  EXPECT_TRUE(player.duel.level == level);
}

TEST(Loading, ANarrowLinkIsNotFloodedAndADownloadThatAdvancesIsNotTimedOut) {
  Match match({.load_timeout = 5s});
  Seat seat = Seat::with(60ms);
  seat.down.bytes_per_second = 16'000;
  const Puppet& player = match.join(seat);
  const Time began = match.lab.now();
  EXPECT_LT(bytes_to_load(match, level_of(400'000, 1)), 1.2 * 400'000);
  EXPECT_EQ(player.client().state(), State::playing);
  EXPECT_LT(match.lab.now() - began, 35s);
}

TEST(Loading, ALevelThatComesRoundAgainIsNotFetchedAgain) {
  Match match;
  const Puppet& player = match.join(Seat::with(40ms));
  EXPECT_GT(bytes_to_load(match, level_of(200'000, 1)), 200'000);
  EXPECT_GT(bytes_to_load(match, level_of(200'000, 2)), 200'000);
  EXPECT_LT(bytes_to_load(match, level_of(200'000, 1)), 10'000);
  EXPECT_EQ(player.duel.level, level_of(200'000, 1));
}

TEST(Loading, AGameCanKeepLevelsFromOneConnectionToTheNext) {
  std::map<std::array<std::uint8_t, 32>, std::vector<std::uint8_t>> disk;
  const ClientConfig config{
      .find_level = [&](const LevelInfo& level) { return std::optional(disk[level.hash]); },
      .keep_level = [&](const LevelInfo& level,
                        Bytes bytes) { disk[level.hash].assign(bytes.begin(), bytes.end()); }};
  const auto bytes_to_join = [&] {
    Match match({}, 7, level_of(200'000, 1));
    const Puppet& player = match.add({}, config);
    EXPECT_TRUE(match.lab.run_until_playing());
    EXPECT_EQ(player.duel.level, level_of(200'000, 1));
    return match.server().stats().traffic.bytes_sent;
  };
  EXPECT_GT(bytes_to_join(), 200'000U);
  EXPECT_LT(bytes_to_join(), 10'000U);
  ++disk.begin()->second[500];
  EXPECT_GT(bytes_to_join(), 200'000U) << "a damaged copy is fetched again";
}

TEST(Loading, ALevelThatIsOnlyNamedIsNeverSent) {
  const std::vector<std::uint8_t> level = level_of(200'000, 1);
  const auto installed = [](const std::vector<std::uint8_t>& bytes) {
    return ClientConfig{.find_level = [bytes](const LevelInfo& wanted) {
      return wanted.name.view() == "harbour" ? std::optional(bytes) : std::nullopt;
    }};
  };
  Match match;
  const Puppet& owner = match.add({}, installed(level));
  const Puppet& outdated = match.add({}, installed(level_of(200'000, 2)));
  const Puppet& without = match.add();
  ASSERT_TRUE(match.lab.run_until_playing());
  EXPECT_LT(bytes_to_load(match, level, {.name = LevelName("harbour"), .is_downloadable = false}), 10'000);
  EXPECT_EQ(owner.duel.level, level);
  for (const Puppet* puppet : {&outdated, &without}) {
    EXPECT_EQ(puppet->client().ended().value().reason, Disconnect::Reason::bad_level);
    EXPECT_TRUE(puppet->client().ended()->detail.ends_with("harbour"));
  }
}

TEST(Loading, AGameCanLoadInTheBackgroundAndTheServerSeesHowFarItIs) {
  Match match;
  Puppet& player = match.add(Seat::with(40ms));
  player.duel.loaded = 0.4F;
  match.run(20s);
  EXPECT_EQ(player.client().state(), State::loading);
  EXPECT_NEAR(match.server().info(player.client().id()).load_progress, 0.4, 0.01);

  ASSERT_TRUE(match.server().change_level(level_of(5000, 1)));
  match.run(1s);
  EXPECT_TRUE(player.duel.level.empty()) << "one load ends before the next begins";
  player.duel.loaded = 1.F;
  match.run(1s);
  EXPECT_EQ(player.client().state(), State::playing);
  EXPECT_EQ(player.duel.level, level_of(5000, 1));
}

TEST(Loading, ALoadThatFailsInTheBackgroundEndsTheConnectionWithItsReason) {
  Match match;
  Puppet& player = match.add();
  player.duel.loaded = 0.F;
  match.run(1s);
  player.duel.loaded = fail("out of video memory");
  match.run(1s);
  EXPECT_EQ(player.client().ended().value().detail, "out of video memory");
  EXPECT_TRUE(match.server().clients().empty());
}

TEST(Loading, AClientThatDiesWhileLoadingInTheBackgroundSoonLosesItsSeat) {
  Network net({.timeout = 2s});
  Network::Machine& machine = net.add();
  machine.game.loaded = 0.5F;
  net.run(2s);
  machine.client.reset();
  net.run(3s);
  EXPECT_TRUE(net.server.clients().empty());
}

TEST(Loading, MessagesThatWereSentBeforeAChangeOfLevelArriveBeforeIt) {
  Match match;
  Puppet& player = match.join(Seat::with(40ms));
  for (int i = 0; i < 200; ++i) match.server().broadcast(Note{i, Text<200>(std::string(200, 'x'))});
  ASSERT_TRUE(match.server().change_level(level_of(10, 1)));
  while (player.client().state() == State::playing) match.run(1ms);
  EXPECT_EQ(player.notes.size(), 200U);
}

struct ThrowsOnce : Duel, Pilot {
  Game& game() override { return *this; }
  Result<> load(Bytes blob) override {
    if (!std::exchange(has_thrown, true)) throw std::runtime_error("not yet");
    return Duel::load(blob);
  }

  bool has_thrown = false;
};

TEST(Loading, ALoadThatThrowsIsTriedAgain) {
  ThrowsOnce judge;
  ThrowsOnce player;
  judge.has_thrown = true;
  Time now;
  Server server = Server::create(judge, {}, now, level_of(100, 1)).value();
  Client client = Client::connect(player, {}, now).value();
  for (; now < Time{2s}; now += 8ms) {
    try {
      client.update(now);
    } catch (const std::runtime_error&) {
      EXPECT_EQ(client.state(), State::loading);
    }
    deliver_local(now, client.drain(), server);
    server.update(now);
    deliver_local(now, server.drain(), client);
  }
  EXPECT_EQ(client.state(), State::playing);
  EXPECT_EQ(player.level, level_of(100, 1));
}

/// Its `load` stops its machine for a while.
struct SlowLoader : Duel, Pilot {
  Game& game() override { return *this; }
  Result<> load(Bytes /*level*/) override {
    Seat seat = Seat::with(80ms, 0ms, 0.1);
    seat.hitches = {{lab->now().time_since_epoch(), takes}};
    return lab->reseat(0, seat);
  }

  Lab* lab = nullptr;
  Duration takes{};
};

TEST(Loading, ALoadThatBlocksHasTheLoadTimeoutAndNoMore) {
  for (const Duration takes : {11s, 60s, 100s}) {
    SlowLoader pilot;
    Match match({.load_timeout = 90s}, 7, level_of(3000, 1));
    pilot.lab = &match.lab;
    pilot.takes = takes;
    ASSERT_TRUE(match.lab.add(pilot, Seat::with(80ms, 0ms, 0.1)));
    match.judge.each_tick = [](Server& server) {
      if (server.tick().number % 64 == 0) server.broadcast(Note{1, Text<200>(std::string(200, 'x'))});
    };
    match.run(takes + 5s);
    EXPECT_LT(match.server().stats().traffic.bytes_sent, 500'000U) << "a blocked client is not flooded";
    EXPECT_EQ(match.lab.client(0).state(), takes < 90s ? State::playing : State::disconnected);
    EXPECT_EQ(match.server().stats().commands.starved + match.server().stats().commands.too_old, 0U);
  }
}

}  // namespace
}  // namespace tb::test
