#pragma once

#include <gtest/gtest.h>

#include <deque>

#include "bot.hpp"

namespace objective::test {

using namespace std::chrono_literals;

/// A player of examples/objective who does only what a test says.
struct Puppet : Bot {
  explicit Puppet(const Population& population) : Bot(0, population) { has_a_mind = false; }

  void after_frame(tb::Client& client, tb::Time /*now*/) override {
    for (const tb::Correction& correction : client.corrections()) corrected.emplace_back(correction.field);
    if (each_frame) each_frame(client);
  }

  std::vector<std::string> corrected;
  std::function<void(tb::Client&)> each_frame;
};

/// Soldiers at the origin, with one car, one ball and the flag out of their reach. The links have 5% loss.
struct Field {
  static constexpr Population population{.cars = 1, .balls = 1, .weapons = 0, .enemies = 0, .props = 0};

  explicit Field(std::initializer_list<tb::Duration> pings, std::uint64_t seed = 1)
      : lab(tb::Lab::create(game, {}, {}, seed).value()) {
    for (const tb::Duration ping : pings) add(ping);
    server().find<Car>(car)->position = {0, 1000, 0};
    server().find<Ball>(ball)->position = {300, 0, 0};
    server().find<Loot>(flag)->position = {0, -1000, 0};
    lab.run(2s);
    for (Puppet& puppet : puppets) puppet.corrected.clear();
  }

  void add(tb::Duration ping, const std::optional<tb::SecretKey>& key = {}) {
    const std::size_t number =
        lab.add(puppets.emplace_back(population), tb::Seat::with(ping, 5ms, 0.05), {.key = key}).value();
    lab.run(3s);
    if (!server().info(id(number)).has_rejoined) truth(number).position = {};
  }

  tb::Server& server() { return lab.server(); }
  tb::ClientId id(std::size_t client) { return lab.client(client).id(); }
  tb::View view(std::size_t client) { return lab.client(client).view(); }
  tb::EntityId soldier(std::size_t client) { return server().owned_by<Soldier>(id(client)).first_key(); }
  Soldier& truth(std::size_t client) { return *server().find<Soldier>(soldier(client)); }

  /// Puts the car or the flag within everyone's reach.
  template <class T>
  void bring(tb::EntityId entity) {
    server().find<T>(entity)->position = {20, 0, 0};
    lab.run(1s);
  }

  Objective game{population};
  std::deque<Puppet> puppets;
  tb::Lab lab;
  const tb::EntityId car = server().nth<Car>(0), ball = server().nth<Ball>(0), flag = server().nth<Loot>(0);
};

template <class T>
int count_of(const tb::View& view) {
  int count = 0;
  for ([[maybe_unused]] const auto row : view.all<T>()) ++count;
  return count;
}

}  // namespace objective::test
