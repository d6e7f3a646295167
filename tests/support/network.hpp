#pragma once

#include <list>

#include "support/duel.hpp"

namespace tb::test {

/// A server and clients that, unlike the lab's, can crash, come back and change their address.
struct Network {
  struct Machine {
    Address address;
    Duel game;
    std::optional<Client> client;
    std::vector<Note> notes;
    std::vector<std::uint8_t> received;  ///< Every datagram, end to end.
  };

  explicit Network(ServerConfig config = {}, const LinkConditions& link = {.delay = 20ms},
                   std::uint64_t seed = 1);

  Machine& add(const ClientConfig& config = {});
  /// Drops any client that the machine had, without a goodbye.
  void connect(Machine& machine, ClientConfig config = {}) const;
  [[nodiscard]] Address new_address();
  void run(Duration length);
  void deliver_to_clients();

  Random random;
  Entropy entropy = [this](std::span<std::uint8_t> out) {
    for (std::uint8_t& byte : out) byte = static_cast<std::uint8_t>(random.next());
  };
  Time now;
  Duel game;
  std::vector<ClientInfo> changes;  ///< All that `watch` was told.
  Server server;
  Link up, down;
  std::list<Machine> machines;
  std::uint8_t addresses = 0;
};

}  // namespace tb::test
