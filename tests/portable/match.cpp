#include <deque>
#include <tickback/link.hpp>
#include <tickback/server.hpp>

#include "game.hpp"
#include "probes.hpp"
#include "support.hpp"

namespace portable {
namespace {

constexpr tb::Duration frame_length = 7ms;

tb::Entropy seeded(std::uint64_t seed) {
  return [random = tb::Random(seed)](std::span<std::uint8_t> out) mutable {
    for (std::uint8_t& byte : out) byte = static_cast<std::uint8_t>(random.next());
  };
}

/// Takes a Server or a View.
template <class World>
void hash_entities(World& world, Hash& hash) {
  for (const auto [id, player] : world.template all<Player>())
    hash.add(player.body.origin, player.body.velocity, player.aim);
  for (const auto [id, drone] : world.template all<Drone>()) hash.add(drone.position, drone.heading);
  for (const auto [id, grenade] : world.template all<Grenade>())
    hash.add(grenade.flight.position, grenade.flight.velocity);
  for (const auto [id, misfit] : world.template all<Misfit>()) {
    hash.add(misfit.grid, misfit.raw, misfit.angle, misfit.small, misfit.large);
    for (const char letter : misfit.text.view()) hash.add(static_cast<std::uint8_t>(letter));
  }
}

/// A client and its links. Loss and delay are drawn for each frame, not each datagram, so that how the wire
/// packs things changes no hash but its own.
struct Station {
  explicit Station(std::uint16_t number)
      : random(9, number),
        client(must(tb::Client::connect(
            game, {.server = {.port = number}, .entropy = seeded(number + 1U), .allow_aes = false}, {}))) {}

  void run_frame(tb::Time now, tb::Server& server) {
    for (tb::Link* link : {&up, &down}) {
      link->set_conditions({.delay = 60ms + 1ms * random.below(30), .loss = random.chance(0.1) ? 1. : 0.});
    }
    while (const tb::Datagram* got = up.receive(now)) server.receive(now, got->peer, got->bytes());
    while (const tb::Datagram* got = down.receive(now)) client.receive(now, got->peer, got->bytes());
    client.input(play(client, random));
    client.update(now);
  }

  Gallery game;
  tb::Random random;
  tb::Client client;
  tb::Link up{{}, tb::Random(0), {}}, down{{}, tb::Random(0), {}};
};

void carry(tb::Time now, const tb::Datagram& datagram, tb::Link& link, Hash& wire) {
  for (const std::uint8_t byte : datagram.bytes()) wire.add(byte);
  link.send(now, datagram);
}

/// Returns how many hit something.
int hash_shots(const tb::Client& client, Hash& hash) {
  int hits = 0;
  for (const auto [event, shot] : client.events<Shot>()) {
    if (event.source != client.id() || !event.confirmed()) continue;
    hash.add(event.tick.number, shot.hit);
    hits += shot.hit.entity ? 1 : 0;
  }
  return hits;
}

}  // namespace

void hash_match(Hashes& hashes) {
  Gallery game;
  tb::Server server = must(tb::Server::create(
      game, {.max_clients = 3, .tick_rate = 64, .snapshot_rate = 32, .entropy = seeded(0)}, {}));
  std::deque<Station> stations;
  for (std::uint16_t number = 0; number < 3; ++number) stations.emplace_back(number);

  int hits = 0;
  for (tb::Time now; now < tb::Time{15s}; now += frame_length) {
    for (Station& station : stations) {
      station.run_frame(now, server);
      for (const tb::Datagram& datagram : station.client.drain())
        carry(now, datagram, station.up, hashes["wire"]);
      const tb::View view = station.client.view();
      hash_entities(view, hashes["views"]);
      hits += hash_shots(station.client, hashes["hits"]);
    }
    server.update(now);
    for (const tb::Datagram& datagram : server.drain())
      carry(now, datagram, stations.at(datagram.peer.port).down, hashes["wire"]);
    hash_entities(server, hashes["states"]);
  }
  if (hits < 100) throw std::runtime_error("the match had only " + std::to_string(hits) + " hits");
}

}  // namespace portable
