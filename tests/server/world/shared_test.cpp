#include "server/world/field.hpp"

namespace objective::test {
namespace {

TEST(Shared, ALonePlayersBallMovesInTheFrameOfTheKickAndIsNeverCorrected) {
  Field field({200ms});
  int kicks = 0;
  std::optional<tb::Tick> kicked_at;
  field.puppets[0].input.run = true;
  field.puppets[0].each_frame = [&](tb::Client& client) {
    for (const auto [event, kick] : client.events<Kick>()) {
      if (event.started()) kicked_at = event.tick;
    }
    if (!kicked_at || client.view().own_time() < tb::Moment::at(*kicked_at)) return;
    kicked_at.reset();
    ++kicks;
    EXPECT_GT(client.view().find<Ball>(field.ball)->velocity.x, 650);
  };
  field.lab.run(10s);
  EXPECT_GT(kicks, 5);
  EXPECT_EQ(field.puppets[0].corrected, std::vector<std::string>{});
}

TEST(Shared, AContestIsSmoothedAndConverges) {
  Field field({200ms, 80ms});
  field.truth(1).position = {300, 310, 0};
  field.lab.run(1s);
  float longest_move = 0;
  for (Puppet& puppet : field.puppets) {
    puppet.input.run = true;
    puppet.each_frame = [&, last = tb::Vec3{300, 0, 0}](tb::Client& client) mutable {
      const tb::Vec3 position = client.view().find<Ball>(field.ball)->position;
      longest_move = std::max(longest_move, tb::distance(std::exchange(last, position), position));
    };
  }
  field.puppets[1].input.aim.yaw = -90;
  field.lab.run(1100ms);
  for (Puppet& puppet : field.puppets) puppet.input.run = false;
  field.lab.run(3s);

  EXPECT_GT(field.lab.client(0).stats().events_cancelled + field.lab.client(1).stats().events_cancelled, 0U);
  const tb::Vec3 rest = field.server().find<Ball>(field.ball)->position;
  EXPECT_GT(tb::distance(rest, {300, 0, 0}), 300);
  for (std::size_t i = 0; i < 2; ++i) EXPECT_EQ(field.view(i).find<Ball>(field.ball)->position, rest);
  EXPECT_LT(longest_move, 25) << "the two kicks were 200 units apart by the time that they were known";
}

struct Press {
  tb::Tick at;

  void describe(tb::Schema& s) const { s.field("at", at); }
};

struct Buzzer {
  tb::Tick pressed_at;

  void describe(tb::Schema& s) const { s.field("pressed_at", pressed_at); }
};

/// Every player presses the buzzer at every tick.
struct Quiz : tb::Game, tb::Pilot {
  void describe(tb::Types& types) const override {
    types.command<Press>("press");
    types.entity<Buzzer>("buzzer", {.per_client = 1, .unowned = 1});
    types.shared<Buzzer>();
  }
  void begin(tb::Server& server) override { server.spawn(Buzzer{}); }
  void step(tb::Step& step) const override {
    auto* buzzer = step.touch<Buzzer>(step.nth<Buzzer>(0));
    const bool is_first = buzzer != nullptr && std::exchange(buzzer->pressed_at, step.tick()) != step.tick();
    if (is_first && step.is_authoritative()) ++firsts.at(step.client().seat);
  }
  tb::Game& game() override { return *this; }

  mutable std::array<int, 2> firsts{};
};

TEST(Shared, OfTwoTouchesInOneTickEachIsFirstHalfOfTheTime) {
  std::array<Quiz, 3> games;
  tb::Lab lab = tb::Lab::create(games[2], {}).value();
  for (std::size_t i = 0; i < 2; ++i) lab.add(games.at(i), tb::Seat::with(20ms)).value();
  lab.run(2s);
  games[2].firsts = {};
  lab.run(8s);
  EXPECT_EQ(games[2].firsts[0] + games[2].firsts[1], 1024);
  EXPECT_NEAR(games[2].firsts[0], 512, 60);
}

}  // namespace
}  // namespace objective::test
