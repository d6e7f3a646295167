#pragma once

#include <gtest/gtest.h>

#include <deque>
#include <tickback/lab.hpp>

// A game whose tests say what each step and hook does, for what examples/objective has no use for.

namespace tb::depot {

struct Order {
  int number = 0;

  void describe(Schema& s) const { s.field("number", number, Range{0, 15}); }
};

struct Thing {
  Vec3 position;
  EntityId parent;
  int speed = 0, health = 100, teleports = 0;

  void describe(Schema& s) const {
    s.field("position", position, Grid{1.F / 32, 16384}).lerp().locates(10);
    s.field("parent", parent).attaches();
    s.field("speed", speed, Range{0, 999});
    s.field("health", health, Range{0, 100}).set_by_server();
    s.field("teleports", teleports, Range{0, 7}).marks_teleports();
  }
};

struct Secretive : Thing {
  int secret = 0, team_secret = 0;

  void describe(Schema& s) const {
    Thing::describe(s);
    s.field("secret", secret, Range{0, 15}).owner_only();
    s.field("team_secret", team_secret, Range{0, 15}).team_only();
  }
};

struct Worker : Secretive {};
struct Cart : Secretive {};
struct Barrel : Thing {};

struct Whisper {
  void describe(Schema& /*s*/) const {}
};

enum Orders : std::uint8_t { rest, claim, release, push, build };

/// Whatever is beyond x = 1000 is withheld.
struct Depot : Game, Pilot {
  void describe(Types& types) const override {
    types.command<Order>("order");
    types.entity<Worker>("worker", {.per_client = 1, .unowned = 4});
    types.entity<Cart>("cart", {.per_client = 1, .unowned = 2});
    types.transferable<Cart>();
    types.entity<Barrel>("barrel", {.per_client = 1, .unowned = 1});
    types.shared<Barrel>(1e6, [](Barrel& barrel, const SharedStep& step) {
      barrel.position.y += static_cast<float>(barrel.speed) * step.dt();
    });
    types.event<Whisper>("whisper", Audience::owner);
  }
  void step(Step& step) const override {
    const int number = step.input<Order>().number;
    auto* me = step.self<Worker>();
    if (me == nullptr || std::exchange(me->secret, number) == number) return;
    if (Cart* cart = number == claim ? step.claim<Cart>(step.nth<Cart>(0)) : nullptr)
      cart->health = claimed_health.value_or(cart->health);
    if (number == release) step.release(step.nth<Cart>(0));
    if (number == push) step.touch<Barrel>(step.nth<Barrel>(0))->speed = 300;
    if (number == build) step.spawn(Cart{});
  }
  void begin(Server& server) override {
    server.spawn(Cart{});
    server.spawn(Barrel{});
  }
  void join(Server& server, ClientId client) override {
    if (!server.info(client).has_rejoined) server.spawn(Worker{}, client);
  }
  void leave(Server& server, ClientId client, const Disconnect& /*why*/) override {
    server.hold_seat(client);
    server.emit(Whisper{}, client);
  }
  std::optional<Focus> focus(Server& /*server*/, const Viewer& /*viewer*/) override { return Focus{}; }
  float relevance(Server& server, const Viewer& /*viewer*/, EntityId id) override {
    const auto* worker = server.find<Worker>(id);
    return (worker != nullptr ? worker->position : server.locate(id).position).x > 1000 ? 0 : 1;
  }

  Game& game() override { return *this; }
  void before_frame(Client& client, Time /*now*/) override { client.input(Order{order}); }
  void after_frame(Client& client, Time /*now*/) override {
    if (each_frame && client.state() == Client::State::playing) each_frame(client);
  }

  Orders order = rest;
  std::optional<int> claimed_health;
  std::function<void(Client&)> each_frame;
};

struct Shift {
  explicit Shift(int players = 1, int seats = 4) : lab(Lab::create(game, {.max_clients = seats}).value()) {
    for (int i = 0; i < players; ++i) add();
    lab.run(2s);
  }

  Depot& add(const std::optional<SecretKey>& key = {}) {
    lab.add(pilots.emplace_back(), Seat::with(80ms), {.key = key}).value();
    return pilots.back();
  }
  void order(std::size_t client, Orders order, Duration then = 1s) {
    pilots.at(client).order = order;
    lab.run(then);
  }
  Server& server() { return lab.server(); }
  View view(std::size_t client) { return lab.client(client).view(); }

  Depot game;
  std::deque<Depot> pilots;
  Lab lab;
  const EntityId cart = server().nth<Cart>(0), barrel = server().nth<Barrel>(0);
};

}  // namespace tb::depot
