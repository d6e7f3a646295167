#include "support/network.hpp"

namespace tb::test {

Network::Network(ServerConfig config, const LinkConditions& link, std::uint64_t seed)
    : random(seed),
      server([&] {
        config.entropy = entropy;
        config.watch = [this](const ClientInfo& info) { changes.push_back(info); };
        return Server::create(game, config, now).value();
      }()),
      up(link, Random(seed, 1), now),
      down(link, Random(seed, 2), now) {}

Address Network::new_address() { return {Address::Family::ipv4, {10, 0, 0, ++addresses}, 5000}; }

Network::Machine& Network::add(const ClientConfig& config) {
  Machine& machine = machines.emplace_back();
  machine.address = new_address();
  connect(machine, config);
  return machine;
}

void Network::connect(Machine& machine, ClientConfig config) const {
  config.entropy = entropy;
  machine.client = Client::connect(machine.game, config, now).value();
  machine.notes.clear();
}

void Network::deliver_to_clients() {
  while (const Datagram* datagram = down.receive(now)) {
    for (Machine& machine : machines) {
      if (machine.address != datagram->peer) continue;
      machine.received.insert(machine.received.end(), datagram->bytes().begin(), datagram->bytes().end());
      if (machine.client) machine.client->receive(now, {}, datagram->bytes());
    }
  }
}

void Network::run(Duration length) {
  for (const Time end = now + length; now < end; now += 10ms) {
    deliver_to_clients();
    for (Machine& machine : machines) {
      if (!machine.client) continue;
      machine.client->input(Input{.aim = {}, .run = 100});
      machine.client->update(now);
      for (const auto [from, note] : machine.client->messages<Note>()) machine.notes.push_back(note);
      for (const Datagram& datagram : machine.client->drain())
        up.send(now, machine.address, datagram.bytes());
    }
    while (const Datagram* datagram = up.receive(now)) server.receive(now, datagram->peer, datagram->bytes());
    server.update(now);
    down.send(now, server.drain());
  }
}

}  // namespace tb::test
