// Times a server whose clients only watch entities that wander or sleep. There are no sockets.

#include <sys/resource.h>

#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <deque>
#include <tickback/client.hpp>
#include <tickback/random.hpp>
#include <tickback/server.hpp>

namespace {

constexpr int tick_rate = 60, settling_ticks = 1200, timed_ticks = 300;
constexpr tb::Grid grid{1.F / 128, 1024};

struct Input {
  bool fire = false;
  void describe(tb::Schema& s) const { s.field("fire", fire); }
};

struct Wanderer {
  tb::Vec3 position;
  tb::Vec3 unrounded;  ///< This and the heading are not sent.
  float heading = 0;
  void describe(tb::Schema& s) const { s.field("position", position, grid).lerp(); }
};

struct Prop {
  tb::Vec3 position;
  int health = 100;
  void describe(tb::Schema& s) const {
    s.field("position", position, grid).lerp();
    s.field("health", health, tb::Range{0, 100});
  }
};

class Crowd final : public tb::Game {
 public:
  Crowd(int wandering, int sleeping) : wandering_(wandering), sleeping_(sleeping) {}

  void describe(tb::Types& types) const override {
    types.command<Input>("input");
    types.entity<Wanderer>("wanderer", {.unowned = wandering_});
    types.entity<Prop>("prop", {.unowned = sleeping_ + 1});
  }
  void step(tb::Step& /*step*/) const override {}
  void begin(tb::Server& server) override {
    for (int i = 0; i < wandering_; ++i)
      server.spawn(Wanderer{{}, somewhere(100), random_.between(-180, 180)});
    for (int i = 0; i < sleeping_; ++i) server.sleep(server.spawn(Prop{somewhere(1000)}));
  }
  void tick_world(tb::Server& server) override {
    for (auto [id, wanderer] : server.all<Wanderer>()) {
      wanderer.heading += random_.between(-11.5F, 11.5F);
      wanderer.unrounded += tb::forward({0, wanderer.heading}) * (5.F / tick_rate);
      wanderer.position = wanderer.unrounded;
    }
  }

 private:
  tb::Vec3 somewhere(float reach) {
    return {random_.between(-reach, reach), random_.between(-reach, reach), 0};
  }

  int wandering_, sleeping_;
  tb::Random random_{1};
};

struct Cost {
  double seconds = 0, bytes = 0;
};

/// A client's port is its number.
Cost run_tick(tb::Server& server, std::vector<tb::Client>& clients) {
  const tb::Time now = server.next_tick_at();
  std::vector<tb::Datagram> up;
  for (std::size_t i = 0; i < clients.size(); ++i) {
    clients[i].update(now);
    for (const tb::Datagram& datagram : clients[i].drain()) {
      up.emplace_back(datagram).peer = {
          tb::Address::Family::ipv4,
          {127, 1, static_cast<std::uint8_t>(i >> 8), static_cast<std::uint8_t>(i)},
          static_cast<std::uint16_t>(i + 1)};
    }
  }
  const std::clock_t began = std::clock();
  for (const tb::Datagram& datagram : up) server.receive(now, datagram.peer, datagram.bytes());
  server.update(now);
  const std::span<const tb::Datagram> down = server.drain();
  Cost cost{static_cast<double>(std::clock() - began) / CLOCKS_PER_SEC};
  for (const tb::Datagram& datagram : down) {
    cost.bytes += static_cast<double>(datagram.size);
    clients.at(datagram.peer.port - 1U).receive(now, {}, datagram.bytes());
  }
  return cost;
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 4) return std::fputs("usage: crowd CLIENTS WANDERING SLEEPING\n", stderr) < 0 ? 1 : 2;
  const auto number = [&](int index) { return static_cast<int>(std::strtol(arguments[index], nullptr, 10)); };
  Crowd game(number(2), number(3));
  tb::Server server =
      tb::Server::create(game, {.max_clients = number(1), .tick_rate = tick_rate}, {}).value();
  std::deque<Crowd> games(static_cast<std::size_t>(number(1)), game);
  std::vector<tb::Client> clients;
  clients.reserve(games.size());
  for (Crowd& own : games) clients.push_back(tb::Client::connect(own, {}, {}).value());

  for (int tick = 0; tick < settling_ticks; ++tick) run_tick(server, clients);
  Cost total;
  for (int tick = 0; tick < timed_ticks; ++tick) {
    const Cost cost = run_tick(server, clients);
    total = {total.seconds + cost.seconds, total.bytes + cost.bytes};
  }
  const tb::View view = clients.back().view();
  const auto size_of = [](const auto& rows) {
    int size = 0;
    for ([[maybe_unused]] const auto row : rows) ++size;
    return size;
  };
  if (size_of(view.all<Wanderer>()) != number(2) || size_of(view.all<Prop>()) != number(3))
    return std::fputs("a client does not see every entity\n", stderr) < 0 ? 2 : 1;
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("%.0f µs a tick, %.0f bytes a second to each client, %ld MB with the clients\n",
              total.seconds * 1e6 / timed_ticks, total.bytes / number(1) / timed_ticks * tick_rate,
              usage.ru_maxrss / 1024);
}
