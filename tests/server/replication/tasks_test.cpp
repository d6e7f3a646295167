#include <thread>

#include "support/network.hpp"

namespace tb::test {
namespace {

void run_backwards(int count, const std::function<void(int)>& task) {
  while (count > 0) task(--count);
}

void run_on_threads(int count, const std::function<void(int)>& task) {
  std::vector<std::jthread> threads;
  threads.reserve(static_cast<std::size_t>(count));
  for (int i = 0; i < count; ++i) threads.emplace_back(task, i);
}

/// Plays a lossy match in which not everything fits, and returns all that each client received.
std::vector<std::vector<std::uint8_t>> bytes_received_with(const Tasks& tasks,
                                                           const std::function<void(Duel&)>& set_up = {}) {
  ServerConfig config;
  config.bytes_per_second = 16000;
  config.tasks = tasks;
  Network network(config, {.delay = 30ms, .jitter = 10ms, .loss = 0.1});
  if (set_up) set_up(network.game);
  for (int i = 0; i < network.game.crates; ++i) network.server.spawn(Crate{});
  Random random(9);
  network.game.each_tick = [&](Server& server) {
    for (auto [id, crate] : server.all<Crate>()) crate.position.x += random.between(-1, 1);
    if (random.below(20) == 0) server.emit(Shot{});
  };
  for (int i = 0; i < 7; ++i) {
    network.add();
    network.run(500ms);
  }
  network.server.kick(network.machines.front().client->id(), "enough");
  network.run(4s);

  std::vector<std::vector<std::uint8_t>> received;
  for (const Network::Machine& machine : network.machines) received.push_back(machine.received);
  return received;
}

TEST(Tasks, ClientsAreSentTheSameBytesHoweverTheWorkIsDivided) {
  const auto alone = bytes_received_with({});
  ASSERT_GT(alone.back().size(), 10'000U);
  EXPECT_TRUE(bytes_received_with({3, run_backwards}) == alone);
  EXPECT_TRUE(bytes_received_with({2, run_on_threads}) == alone);
  EXPECT_TRUE(bytes_received_with({64, run_backwards}) == alone);
}

TEST(Tasks, OnlyAGameThatAllowsItIsAskedForItsFocusInTheTasks) {
  std::array<int, 3> asked{};
  const auto play = [&](const Tasks& tasks, bool is_parallel) {
    asked = {};
    return bytes_received_with(tasks, [&](Duel& game) {
      game.is_focus_parallel = is_parallel;
      game.focus_of = [&](Server& server, const Viewer& viewer) {
        ++asked.at(viewer.task);
        return Focus{server.owned_by<Pawn>(viewer.client).first()->position, 600};
      };
    });
  };
  const auto alone = play({}, true);
  EXPECT_FALSE(alone == bytes_received_with({}));
  EXPECT_TRUE(play({3, run_on_threads}, false) == alone);
  EXPECT_EQ(asked[1] + asked[2], 0);
  EXPECT_TRUE(play({3, run_on_threads}, true) == alone);
  EXPECT_GT(std::ranges::min(asked), 0);
}

TEST(Tasks, ACountWithNothingToRunItIsRefused) {
  Duel game;
  for (const Tasks& tasks : {Tasks{2, {}}, Tasks{0, run_backwards}, Tasks{65, run_backwards}}) {
    ServerConfig config;
    config.tasks = tasks;
    const Result<Server> server = Server::create(game, config, {});
    ASSERT_FALSE(server);
    EXPECT_NE(server.error().message.find("tasks"), std::string::npos) << server.error().message;
  }
}

}  // namespace
}  // namespace tb::test
