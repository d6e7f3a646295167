#include <cstdio>
#include <tickback/lab.hpp>

using namespace std::chrono_literals;

struct Input {
  tb::Angles aim;
  bool fire = false;
  void describe(tb::Schema& s) const {
    s.field("aim", aim).look();
    s.field("fire", fire).trigger();
  }
};

struct Player {
  tb::Vec3 position;
  int cooldown = 0;
  void describe(tb::Schema& s) const {
    s.field("position", position, tb::Grid{1.F / 256, 32768}).others_see(1.F / 8).lerp();
    s.field("cooldown", cooldown, tb::Range{0, 64}).owner_only();
  }
};

struct Shot {
  tb::EntityId victim;
  void describe(tb::Schema& s) const { s.field("victim", victim); }
};

struct Duel : tb::Game {
  void describe(tb::Types& types) const override {
    types.command<Input>("input");
    types.entity<Player>("player", {.per_client = 1},
                         [](const Player& p, tb::Hitboxes& out) { out.sphere(p.position, 16); });
    types.event<Shot>("shot");
  }
  void step(tb::Step& step) const override {  // On both ends. The client predicts it, and replays it.
    Player& me = *step.self<Player>();
    const auto& input = step.input<Input>();
    me.position += tb::right(input.aim) * (320 * step.dt());  // Everyone strafes, always.
    if (me.cooldown > 0) --me.cooldown;
    if (!input.fire || me.cooldown > 0) return;
    me.cooldown = 64;
    const tb::View view = step.view();  // The frame that was on the shooter's screen.
    if (const auto* drawn = step.drawn<Player>())
      step.emit(Shot{view.raycast({drawn->position, tb::forward(input.aim)}).entity});
  }
  void join(tb::Server& server, tb::ClientId client) override {
    server.spawn(Player{{static_cast<float>(client.seat) * 500, 0, 0}}, client);
  }
  void resolve(tb::Server& server) override {  // On the server only, after all steps.
    for (const auto [event, shot] : server.events<Shot>())
      hits += server.find<Player>(shot.victim) != nullptr;
  }
  int hits = 0;
};

struct Gunner : tb::Pilot {  // Stands in for your frame loop.
  tb::Game& game() override { return duel; }
  void before_frame(tb::Client& client, tb::Time /*now*/) override { client.input(input); }
  void after_frame(tb::Client& client, tb::Time /*now*/) override {
    const tb::View view = client.view();
    for (const auto [id, rival] : view.all<Player>()) {
      if (view.owner(id) == client.id()) continue;
      input = {tb::angles_of(rival.position - view.self<Player>()->position), true};
    }
    for (const auto [event, shot] : client.events<Shot>())
      seen += event.started() && event.source == client.id() && shot.victim;
  }
  Duel duel;
  Input input;
  int seen = 0;
};

int main() {
  Duel judge;
  std::array<Gunner, 2> gunners;
  tb::Lab lab = tb::Lab::create(judge, {}).value();
  for (Gunner& gunner : gunners) lab.add(gunner, tb::Seat::with(200ms, 20ms, 0.1)).value();
  lab.run(20s);
  lab.finish();
  const int seen = gunners[0].seen + gunners[1].seen;
  std::printf("At 200 ms and 10%% loss: %d hits on screen, %d on the server\n", seen, judge.hits);
  return seen > 0 && seen == judge.hits ? 0 : 1;
}
