#include "peers.hpp"

#include <iostream>
#include <tickback/server.hpp>
#include <tickback/udp.hpp>

#include "game.hpp"
#include "support.hpp"

namespace portable {
namespace {

constexpr tb::Duration patience = 60s;
constexpr int hits_wanted = 20;

void exchange(tb::UdpSocket& socket, auto& end, tb::Time give_up_at) {
  const tb::Time now = tb::monotonic_now();
  if (now > give_up_at) throw std::runtime_error("the two ends did not agree within a minute");
  socket.receive(now, end);
  end.update(now);
  socket.send(end.drain());
}

/// Anything but agreement. A busy machine causes some, so the count of hits only starts again.
std::uint64_t upsets_of(const tb::ClientStats& stats) {
  return stats.corrections + stats.events_revised + stats.events_cancelled + stats.events_unforeseen;
}

}  // namespace

void serve() {
  Gallery game;
  tb::UdpSocket socket = must(tb::UdpSocket::bind(must(tb::resolve("127.0.0.1:0"))));
  tb::Server server =
      must(tb::Server::create(game, {.max_clients = 1, .tick_rate = 64}, tb::monotonic_now()));
  std::cout << tb::to_string(socket.address()) << std::endl;
  const tb::Time give_up_at = tb::monotonic_now() + patience;
  while (server.stats().clients_joined == 0 || !server.clients().empty()) {
    tb::sleep_until(server.next_tick_at());
    exchange(socket, server, give_up_at);
  }
}

void join() {
  std::string text;
  if (!(std::cin >> text)) throw std::runtime_error("no server's address came on the standard input");
  const tb::Address address = must(tb::resolve(text));
  Gallery game;
  tb::UdpSocket socket = must(tb::UdpSocket::bind_to_reach(address));
  tb::Client client = must(tb::Client::connect(game, {.server = address}, tb::monotonic_now()));
  tb::Random random(10);
  const tb::Time give_up_at = tb::monotonic_now() + patience;
  int hits = 0;
  while (client.state() != tb::Client::State::disconnected) {
    tb::sleep_until(tb::monotonic_now() + 7ms);
    const std::uint64_t upsets = upsets_of(client.stats());
    client.input(play(client, random));
    exchange(socket, client, give_up_at);
    if (hits >= hits_wanted) continue;
    for (const auto [event, shot] : client.events<Shot>())
      hits += event.confirmed() && shot.hit.entity ? 1 : 0;
    if (upsets_of(client.stats()) != upsets) hits = 0;
    if (hits >= hits_wanted) client.leave();
  }
  if (hits < hits_wanted) throw std::runtime_error("the connection ended early");
  std::cout << hits << " hits in a row agreed; upsets in all: " << upsets_of(client.stats()) << '\n';
}

}  // namespace portable
