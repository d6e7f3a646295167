#include "cli/bench/duel.hpp"

#include <deque>
#include <tickback/lab.hpp>
#include <tickback/udp.hpp>

namespace cli {
namespace {

using namespace std::chrono_literals;

constexpr tb::Grid field{1.F / 256, 4096};

struct DuelInput {
  tb::Angles aim;
  bool fire = false;
  void describe(tb::Schema& s) const {
    s.field("aim", aim).look();
    s.field("fire", fire).trigger();
  }
};

struct Duellist {
  tb::Vec3 position;
  int cooldown = 0;
  void describe(tb::Schema& s) const {
    s.field("position", position, field).lerp();
    s.field("cooldown", cooldown, tb::Range{0, 64}).owner_only();
  }
};

struct DuelShot {
  tb::EntityId victim;
  void describe(tb::Schema& s) const { s.field("victim", victim); }
};

struct Ball {
  tb::Vec3 position, velocity;
  void describe(tb::Schema& s) const {
    s.field("position", position, field).lerp().locates(0);
    s.field("velocity", velocity, field);
  }
};

/// It swings to and fro across the field, as on a spring.
void roll(Ball& ball, const tb::SharedStep& step) {
  ball.velocity += ball.position * (-0.1F * step.dt());
  ball.position += ball.velocity * step.dt();
}

tb::Vec3 start_of(int number) {
  const int row = number / 8;
  return tb::Vec3{static_cast<float>(number % 8), static_cast<float>(row % 8), 0} * 500;
}

struct Duel : tb::Game {
  explicit Duel(int ball_count) : balls(ball_count) {}

  void describe(tb::Types& types) const override {
    types.command<DuelInput>("input");
    types.entity<Duellist>("player", {.per_client = 1}, [](const Duellist& player, tb::Hitboxes& out) {
      out.sphere(player.position, 16);
    });
    types.event<DuelShot>("shot");
    if (balls == 0) return;
    types.entity<Ball>("ball", {.per_client = 4, .unowned = balls});
    types.shared<Ball>(1000, roll);
  }
  void step(tb::Step& step) const override {
    Duellist& me = *step.self<Duellist>();
    const auto& input = step.input<DuelInput>();
    me.position += tb::right(input.aim) * (320 * step.dt());
    if (me.cooldown > 0) --me.cooldown;
    if (!input.fire || me.cooldown > 0) return;
    me.cooldown = 64;
    const tb::View view = step.view();
    step.emit(DuelShot{view.raycast({view.self<Duellist>()->position, tb::forward(input.aim)}).entity});
  }
  void begin(tb::Server& server) override {
    for (int i = 0; i < balls; ++i) server.spawn(Ball{start_of(i), {0, 0, static_cast<float>(i % 100)}});
  }
  void join(tb::Server& server, tb::ClientId client) override {
    server.spawn(Duellist{start_of(client.seat)}, client);
  }
  void resolve(tb::Server& server) override {
    for (const auto [event, shot] : server.events<DuelShot>()) hits += shot.victim ? 1 : 0;
  }

  int balls, hits = 0;
};

struct Gunner : tb::Pilot {
  explicit Gunner(int balls) : duel(balls) {}

  tb::Game& game() override { return duel; }
  void before_frame(tb::Client& client, tb::Time /*now*/) override { client.input(input); }
  void after_frame(tb::Client& client, tb::Time /*now*/) override {
    const tb::View view = client.view();
    const auto* me = view.self<Duellist>();
    if (me == nullptr) return;
    for (const auto [id, rival] : view.all<Duellist>()) {
      if (&rival != me) input = {tb::angles_of(rival.position - me->position), true};
    }
    for (const auto [event, shot] : client.events<DuelShot>()) duel.hits += shot.victim ? 1 : 0;
  }

  Duel duel;
  DuelInput input;
};

}  // namespace

tb::Result<tb::Duration> time_duel(DuelSize size, int balls) {
  Duel judge(balls);
  std::deque<Gunner> gunners;
  tb::Result<tb::Lab> lab = tb::Lab::create(judge, {.max_clients = size.players});
  if (!lab) return tb::fail(lab.error());
  for (int i = 0; i < size.players; ++i) {
    if (const auto added = lab->add(gunners.emplace_back(balls), tb::Seat::with(80ms, {}, 0.01)); !added)
      return tb::fail(added.error());
  }
  lab->run(duel_warm_up);
  const tb::Duration began = tb::process_cpu_time();
  lab->run(size.length);
  return tb::from_seconds(tb::to_seconds(tb::process_cpu_time() - began) / tb::to_seconds(size.length));
}

}  // namespace cli
