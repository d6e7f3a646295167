// Prints what one client's frame costs, in microseconds, in an arena deathmatch at 100 ms of ping and 60
// frames a second. That is receiving, predicting, building the view and sending, and not drawing. Usage:
// frame_cost PLAYERS SECONDS

#include <chrono>
#include <cstdio>
#include <deque>
#include <string>
#include <tickback/link.hpp>
#include <tickback/server.hpp>

#include "arena/bots/bot.hpp"

using namespace std::chrono_literals;

namespace {

constexpr tb::Duration warm_up = 5s;

struct Player {
  /// Returns how long the client itself took.
  tb::Duration run_frame(tb::Time now) {
    std::vector<tb::Datagram> arrived;
    while (const tb::Datagram* datagram = down.receive(now)) arrived.push_back(*datagram);
    bot.before_frame(*client, now);
    const auto began = std::chrono::steady_clock::now();
    for (const tb::Datagram& datagram : arrived) client->receive(now, datagram.peer, datagram.bytes());
    client->update(now);
    const std::span<const tb::Datagram> sent = client->drain();
    const tb::Duration taken = std::chrono::steady_clock::now() - began;
    up.send(now, sent);
    bot.after_frame(*client, now);
    return taken;
  }

  arena::Bot bot;
  tb::Link up{{.delay = 50ms}, tb::Random(1), {}}, down{{.delay = 50ms}, tb::Random(2), {}};
  std::optional<tb::Client> client = std::nullopt;
};

}  // namespace

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const int count = std::stoi(argv[1]);
  const tb::Time end{warm_up + std::chrono::seconds(std::stoi(argv[2]))};

  arena::LevelCache levels(arena::Navigation::with);
  const arena::PreparedLevel level = arena::prepare_level({}, arena::MapFile{}, levels.navigation()).value();
  levels.keep(level);
  arena::Arena game(levels, {});
  tb::Server server = tb::Server::create(game, {.max_clients = count}, {}, level.blob).value();
  std::deque<Player> players;
  for (std::uint16_t port = 0; port < static_cast<std::uint16_t>(count); ++port) {
    Player& player = players.emplace_back(Player{arena::Bot(levels, {}, tb::Random(1, port))});
    player.client = tb::Client::connect(player.bot.game(), {.server = {.port = port}}, {}).value();
  }

  tb::Duration taken{};
  int frames = 0;
  for (tb::Time now; now < end; now += tb::Duration(1s) / 60) {
    for (tb::Time tick = server.next_tick_at(); tick <= now; tick = server.next_tick_at()) {
      for (Player& player : players) {
        while (const tb::Datagram* datagram = player.up.receive(tick))
          server.receive(tick, datagram->peer, datagram->bytes());
      }
      server.update(tick);
      for (const tb::Datagram& datagram : server.drain())
        players[datagram.peer.port].down.send(tick, datagram);
    }
    if (now < tb::Time{warm_up}) taken = {}, frames = 0;
    for (Player& player : players) taken += player.run_frame(now);
    frames += count;
  }
  std::printf("%.2f\n", tb::to_seconds(taken) * 1e6 / frames);
  return game.deaths() > 0 ? 0 : 1;
}
