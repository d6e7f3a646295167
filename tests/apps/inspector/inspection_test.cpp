// A game that does nothing for the inspector's sake, and what the inspector then knows of it.

#include <gtest/gtest.h>

#include <cstdlib>
#include <deque>
#include <tickback/lab.hpp>
#include <tickback/projectile.hpp>
#include <tickback/recorder.hpp>
#include <tickback/step_check.hpp>
#include <tickback/thread_pool.hpp>
#include <tickback/world.hpp>

#include "inspector/verdict.hpp"
#include "tools/demo/scratch.hpp"

namespace inspector {
namespace {

using namespace std::chrono_literals;
using tb::test::must;
using testing::IsSubstring;
using Use = tb::TracedTraffic::Use;

struct Input {
  tb::Angles aim;
  void describe(tb::Schema& s) const { s.field("aim", aim).look(); }
};

struct Runner {
  tb::Vec3 position;
  std::array<int, 8> ammo{};
  int luck = 0;
  void describe(tb::Schema& s) const {
    s.field("position", position, tb::Grid{1.F / 256, 32768}).lerp();
    s.field("ammo", ammo, tb::Range{0, 99}).owner_only();
    s.field("luck", luck, tb::Range{0, 99}).owner_only();
  }
};

struct Bang {
  tb::EntityId victim;
  void describe(tb::Schema& s) const { s.field("victim", victim); }
};

struct News {
  tb::Text<200> text;
  void describe(tb::Schema& s) const { s.field("text", text); }
};

struct Range : tb::Game {
  void describe(tb::Types& types) const override {
    types.command<Input>("input");
    types.entity<Runner>("runner", {.per_client = 1},
                         [](const Runner& one, tb::Hitboxes& out) { out.sphere(one.position, 16); });
    types.event<Bang>("bang");
    types.message<News>("news");
  }

  /// Everyone strafes, and eight times a second fires one ray ahead and one well to the side.
  void step(tb::Step& step) const override {
    Runner& me = *step.self<Runner>();
    const tb::Angles aim = step.input<Input>().aim;
    me.position += tb::right(aim) * (320 * step.dt());
    me.luck = luck;
    if (step.tick().number % 16 != 0) return;
    const tb::View view = step.view();
    for (const float aside : {0.F, 20.F})
      step.emit(
          Bang{view.raycast({view.self<Runner>()->position, tb::forward({0, aim.yaw + aside})}).entity});
    for (int i = 0; i < pellets; ++i) std::ignore = view.raycast({me.position, {0, 0, 1}});
  }

  void join(tb::Server& server, tb::ClientId client) override {
    server.spawn(Runner{{static_cast<float>(client.seat) * 500, 0, 0}}, client);
  }
  [[nodiscard]] std::vector<tb::Vec3> level_triangles() const override {
    return {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
  }

  int luck = 0;     ///< A step must not depend on this.
  int pellets = 0;  ///< How many more rays each shot casts, straight up.
};

struct Gunner : tb::Pilot {
  tb::Game& game() override { return range; }
  void before_frame(tb::Client& client, tb::Time /*now*/) override { client.input(input); }
  void after_frame(tb::Client& client, tb::Time /*now*/) override {
    const tb::View view = client.view();
    for (const auto [id, rival] : view.all<Runner>()) {
      if (view.owner(id) != client.id())
        input.aim = tb::angles_of(rival.position - view.self<Runner>()->position);
    }
  }

  Range range;
  Input input;
};

struct Match {
  explicit Match(const tb::ServerConfig& config = {}, bool records = true)
      : lab(must(tb::Lab::create(game, config))) {
    if (records) must(recorder.start(scratch.path()));
    recorder.attach(lab.server());
    for (std::size_t i = 0; i < 2; ++i)
      must(lab.add(gunners.at(i), tb::Seat::with(200ms, 10ms, 0.05),
                   {.name = tb::PlayerName(i == 0 ? "Ann" : "Ben")}));
    lab.run(3s);
  }

  tb::Demo finish() {
    lab.run(2s);
    lab.finish();
    must(recorder.stop());
    return must(tb::Demo::open(scratch.path()));
  }

  tb::test::Scratch scratch;
  Range game;
  std::array<Gunner, 2> gunners;
  tb::Lab lab;
  tb::Recorder recorder;
};

TEST(Inspector, TheLabAndItsDemoBothHaveEachShotFromBothEnds) {
  Match match;
  const Findings findings = must(inspect(match.finish()));
  const tb::ShotTotals totals = match.lab.results().shots;
  EXPECT_GT(totals.screen_hits, 40U);
  EXPECT_GT(totals.shots, 2 * totals.screen_hits - 1);
  EXPECT_EQ(totals.disagreements + totals.corrected + totals.cancelled, 0U);
  EXPECT_EQ(std::tuple(findings.shots.tested, findings.shots.hits, findings.shots.differed),
            std::tuple(totals.shots, totals.screen_hits, 0U));
  EXPECT_PRED_FORMAT2(IsSubstring, "What was seen is what was hit", verdict_on(findings).at(0));
  EXPECT_EQ(findings.levels.at(0).corners.bytes.size(), 36U);
  ASSERT_EQ(findings.players.size(), 2U);
  EXPECT_NEAR(findings.players[0].seconds.back().ping, 200, 20);
}

TEST(Inspector, WithoutRewindingItFindsTheDisagreements) {
  Match match({.rewind = tb::Rewind::off});
  const Findings findings = must(inspect(match.finish()));
  EXPECT_GT(findings.shots.differed, 40U);
  EXPECT_EQ(findings.shots.differed, match.lab.results().shots.disagreements);
  EXPECT_PRED_FORMAT2(IsSubstring, "was not always what was hit", verdict_on(findings).at(0));
}

TEST(Inspector, AMissRecordsWhomItPassed) {
  Match match;
  std::vector<tb::TracedRay> misses;
  must(match.finish().read_trace({.ray = [&](const tb::TracedRay& ray) {
    if (ray.number == 1 && ray.tick.number == 384) misses.push_back(ray);
  }}));
  ASSERT_EQ(misses.size(), 4U);
  for (const tb::TracedRay& miss : misses) {
    EXPECT_FALSE(miss.hit.entity);
    EXPECT_EQ(miss.targets.at(0).type, "runner");
    EXPECT_EQ(miss.targets[0].owner.seat, 1 - miss.shooter.seat);
    EXPECT_EQ(miss.targets[0].hitboxes.at(0).radius, 16);
  }
}

TEST(Inspector, ACorrectionHasItsFieldItsIndexBothValuesAndItsCause) {
  Match match;
  match.lab.server().owned_by<Runner>(tb::ClientId{0}).first()->ammo[5] = 42;
  match.lab.run(1s);
  match.gunners[1].range.luck = 7;
  const tb::Demo demo = match.finish();
  std::vector<tb::TracedCorrection> corrections;
  must(demo.read_trace({.correction = [&](const tb::TracedCorrection& one) { corrections.push_back(one); }}));
  ASSERT_GT(corrections.size(), 1U);
  EXPECT_EQ(std::tuple(corrections[0].field, corrections[0].predicted, corrections[0].actual),
            std::tuple("runner.ammo[5]", "0", "42"));

  const Findings findings = must(inspect(demo));
  EXPECT_EQ(findings.fields.at("runner.ammo[]")
                .by_cause.at(static_cast<std::size_t>(tb::TracedCause::Kind::outside_change)),
            1U);
  EXPECT_EQ(findings.fields.at("runner.luck").by_cause.back(), corrections.size() - 1);
  EXPECT_PRED_FORMAT2(IsSubstring, "runner.luck", verdict_on(findings).at(1));
}

/// A server and two clients with no lab, 100 ms apart each way, so that only the wire joins them.
struct RealMatch {
  explicit RealMatch(const tb::ServerConfig& config = {})
      : server(must(tb::Server::create(game, config, now))) {
    for (Gunner& gunner : gunners) clients.push_back(must(tb::Client::connect(gunner.range, {}, now)));
    run(2s);
  }

  void run(tb::Duration length) {
    for (const tb::Time end = now + length; now < end; now += 5ms) {
      for (; !up.empty() && up.front().first <= now; up.pop_front())
        server.receive(now, up.front().second.peer, up.front().second.bytes());
      for (; !down.empty() && down.front().first <= now; down.pop_front())
        clients.at(down.front().second.peer.port - 1U).receive(now, {}, down.front().second.bytes());
      server.update(now);
      for (const tb::Datagram& datagram : server.drain()) down.emplace_back(now + 100ms, datagram);
      for (std::size_t i = 0; i < clients.size(); ++i) run_frame(i);
    }
  }

  void run_frame(std::size_t i) {
    gunners.at(i).before_frame(clients[i], now);
    clients[i].update(now);
    for (const tb::Datagram& datagram : clients[i].drain())
      up.emplace_back(now + 100ms, datagram).second.peer.port = static_cast<std::uint16_t>(i + 1);
    gunners.at(i).after_frame(clients[i], now);
  }

  Findings record(const std::function<void()>& meanwhile = [] {}) {
    tb::Recorder recorder;
    must(recorder.start(scratch.path()));
    recorder.attach(server);
    run(1s);
    meanwhile();
    run(4s);
    must(recorder.stop());
    return must(inspect(must(tb::Demo::open(scratch.path()))));
  }

  tb::test::Scratch scratch;
  tb::Time now{};
  Range game;
  std::array<Gunner, 2> gunners;
  tb::Server server;
  std::vector<tb::Client> clients;
  std::deque<std::pair<tb::Time, tb::Datagram>> up, down;
};

TEST(Inspector, ARealServersDemoHasWhatItsClientsReportedOfTheirShots) {
  const Findings exact = RealMatch().record();
  EXPECT_GT(exact.shots.tested, 150U);
  EXPECT_LE(exact.shots.unreported, 8U);  // Those fired before the clients heard of the recording.
  EXPECT_EQ(exact.shots.differed + exact.shots.cancelled, 0U);
  EXPECT_PRED_FORMAT2(IsSubstring, "What was seen is what was hit", verdict_on(exact).at(0));
  EXPECT_GT(RealMatch({.rewind = tb::Rewind::off}).record().shots.differed, 40U);
}

TEST(Inspector, ARealServersDemoHasItsClientsCorrections) {
  RealMatch match;
  const Findings findings =
      match.record([&] { match.server.owned_by<Runner>(tb::ClientId{0}).first()->ammo[5] = 42; });
  ASSERT_EQ(findings.fields.size(), 1U);
  EXPECT_EQ(findings.fields.at("runner.ammo[]")
                .by_cause.at(static_cast<std::size_t>(tb::TracedCause::Kind::outside_change)),
            1U);
  std::vector<std::string> seen;
  must(must(tb::Demo::open(match.scratch.path()))
           .read_trace({.correction = [&](const tb::TracedCorrection& one) {
             seen = {one.field, one.predicted, one.actual};
           }}));
  EXPECT_EQ(seen, (std::vector<std::string>{"runner.ammo[5]", "0", "42"}));
}

TEST(Inspector, ClientsReportOnlyWhileADemoIsWritten) {
  RealMatch match;
  match.run(20s);  // Until the link has proved clean, commands are repeated more often.
  const auto bytes_in = [&](const std::function<void()>& play) {
    const std::uint64_t before = match.server.stats().traffic.bytes_received;
    play();
    return static_cast<double>(match.server.stats().traffic.bytes_received - before);
  };
  const double plain = bytes_in([&] { match.run(5s); });
  const double recorded = bytes_in([&] { match.record(); });
  match.run(1s);
  constexpr double shots = 2 * 16 * 5;
  EXPECT_NEAR((recorded - plain) / shots, 60, 20);
  EXPECT_NEAR((bytes_in([&] { match.run(5s); }) - plain) / shots, 0, 10);
}

TEST(Inspector, ADemoTakesAtMost250ReportsASecondFromAClient) {
  RealMatch match;
  match.game.pellets = match.gunners[0].range.pellets = match.gunners[1].range.pellets = 48;
  const Findings findings = match.record();
  // Each client casts 400 rays a second for five seconds, and may report a second's worth at once.
  EXPECT_NEAR(static_cast<double>(findings.shots.tested), 2 * 400 * 5, 200);
  EXPECT_NEAR(static_cast<double>(findings.shots.tested - findings.shots.unreported), 2 * 250 * (5 + 1), 250);
  EXPECT_EQ(findings.shots.differed, 0U);
  for (const tb::Client& client : match.clients) EXPECT_EQ(client.state(), tb::Client::State::playing);
}

struct Dart {
  tb::Flight flight;
  void describe(tb::Schema& s) const { flight.describe(s, 1.F / 8, 65536); }
};

/// Twice a second it launches two darts at once, of which the second flies wide until its range ends.
struct DartRange : Range {
  void describe(tb::Types& types) const override {
    Range::describe(types);
    types.entity<Dart>("dart", {.per_client = 4});
  }

  void step(tb::Step& step) const override {
    const tb::World nothing;
    for (auto [id, dart] : step.own<Dart>()) {
      if (tb::fly(step, dart.flight, ballistics, nothing).ended) step.despawn(id);
    }
    const auto* drawn = step.view().self<Runner>();
    if (step.tick().number % 64 != 0 || drawn == nullptr) return;
    for (const float aside : {0.F, 20.F}) {
      const tb::Vec3 direction = tb::forward({0, step.input<Input>().aim.yaw + aside});
      Dart dart;
      if (!tb::launch(step, dart.flight, {drawn->position, drawn->position, direction, {}}, ballistics,
                      nothing)
               .ended)
        step.spawn(dart);
    }
  }

  tb::Ballistics ballistics{.speed = 2000, .range = 800};
};

struct DartThrower : Gunner {
  tb::Game& game() override { return darts; }
  DartRange darts;
};

TEST(Inspector, EachEndCapturesEachProjectileOnceThroughCorrections) {
  DartRange game;
  std::array<DartThrower, 2> throwers;
  std::vector<std::pair<std::uint64_t, tb::EntityId>> tested;
  std::vector<std::pair<std::uint64_t, tb::EntityId>> drawn;
  game.on_shot = [&](const tb::CapturedShot& shot) {
    if (shot.shooter.seat == 0) tested.emplace_back(shot.id(), shot.hit.entity);
  };
  for (DartThrower& thrower : throwers) {
    thrower.darts.on_shot = [&](const tb::CapturedShot& shot) {
      if (shot.shooter.seat == 0) drawn.emplace_back(shot.id(), shot.hit.entity);
    };
  }
  tb::Lab lab = must(tb::Lab::create(game, {}));
  for (DartThrower& thrower : throwers) must(lab.add(thrower, tb::Seat::with(200ms, 10ms, 0.05)));
  for (int i = 0; i < 50; ++i) {
    lab.run(200ms);
    for (auto [id, runner] : lab.server().all<Runner>()) runner.ammo[0] = i;
  }
  lab.finish();
  EXPECT_GT(lab.results().clients.at(0).corrections, 30U);
  EXPECT_GT(tested.size(), 30U);
  EXPECT_EQ(drawn, tested);
  const tb::ShotTotals totals = lab.results().shots;
  EXPECT_NEAR(static_cast<double>(totals.screen_hits), static_cast<double>(totals.shots) / 2, 4);
  EXPECT_EQ(totals.disagreements + totals.cancelled, 0U);
}

TEST(Inspector, AProjectileThatFliesForLongIsStillPaired) {
  const tb::test::Scratch scratch;
  DartRange game;
  std::array<DartThrower, 2> throwers;
  for (DartRange* range : {&game, &throwers[0].darts, &throwers[1].darts})
    range->ballistics = {.speed = 10, .lifetime = 12s};
  tb::Lab lab = must(tb::Lab::create(game, {}));
  tb::Recorder recorder;
  must(recorder.start(scratch.path()));
  recorder.attach(lab.server());
  for (DartThrower& thrower : throwers) must(lab.add(thrower, tb::Seat::with(200ms)));
  lab.run(20s);
  must(recorder.stop());
  const Findings::Shots shots = must(inspect(must(tb::Demo::open(scratch.path())))).shots;
  EXPECT_EQ(std::tuple(shots.tested, shots.differed, shots.cancelled), std::tuple(8U, 0U, 0U));
}

TEST(Inspector, OnlyAStepsOwnRaysAreShots) {
  Match match;
  int shots = 0;
  match.game.on_shot = [&](const tb::CapturedShot& shot) {
    ++shots;
    EXPECT_EQ(shot.view.raycast(shot.ray).entity, shot.hit.entity);
  };
  const tb::Demo demo = match.finish();
  EXPECT_GT(shots, 50);
  EXPECT_EQ(match.lab.results().shots.disagreements, 0U);

  shots = 0;
  tb::Replay replay = must(tb::Replay::open(demo, match.game));
  while (must(replay.next())) std::ignore = replay.view().raycast({{}, {1, 0, 0}});
  EXPECT_EQ(static_cast<std::uint64_t>(shots), match.lab.results().shots.shots);
}

TEST(Inspector, TheBytesAddUpToWhatWasSentAndSamplingFindsTheSameShares) {
  const auto bytes_by_use = [](const tb::ServerConfig& config) {
    Match match(config);
    for (int i = 0; i < 50; ++i) match.lab.server().broadcast(News{tb::Text<200>(std::string(200, 'x'))});
    std::map<std::pair<Use, std::string>, double> bytes;
    std::uint64_t sum = 0;
    const Findings findings = must(inspect(match.finish()));
    for (const tb::TracedTraffic::Part& part : findings.traffic.sent) {
      bytes[{part.use, part.name}] = static_cast<double>(part.bytes);
      sum += part.bytes;
    }
    EXPECT_EQ(sum, match.lab.results().server.traffic.bytes_sent);
    for (const tb::FieldCost& cost : match.lab.results().field_costs) {
      if (cost.name != "runner.position") continue;
      EXPECT_NEAR((bytes[{Use::entities, cost.name}] + bytes[{Use::own_state, cost.name}]),
                  static_cast<double>(cost.bits) / 8, 2);
    }
    return bytes;
  };
  tb::ThreadPool pool(2);
  const auto exact = bytes_by_use({.measure_fields = true});
  const auto sampled = bytes_by_use({.tasks = pool.tasks()});
  // Each of two clients is sent 50 messages, whose 200 letters cost a little more than a byte each.
  EXPECT_GE(exact.at({Use::messages, "news"}), 2 * 50 * 200);
  EXPECT_LE(exact.at({Use::messages, "news"}), 2 * 50 * 240);
  for (const auto& part : {std::pair{Use::entities, "runner.position"},
                           {Use::own_state, "runner.position"},
                           {Use::events, "bang"},
                           {Use::snapshot_headers, ""},
                           {Use::packets, ""}})
    EXPECT_NEAR(sampled.at(part) / exact.at(part), 1, 0.15) << part.second;
}

TEST(Inspector, RecordingChangesNothingInTheMatch) {
  Match recorded, plain({}, false);
  EXPECT_EQ(recorded.lab.results().server.state_hash, plain.lab.results().server.state_hash);
  EXPECT_EQ(recorded.lab.results().server.traffic.bytes_sent, plain.lab.results().server.traffic.bytes_sent);
}

TEST(Inspector, AStepCheckCastsNoExtraRays) {
  Range game, twin;
  tb::StepCheck check(game, twin);
  Gunner gunner;
  tb::Lab lab = must(tb::Lab::create(check, {}));
  must(lab.add(gunner));
  lab.run(1s);
  lab.finish();
  EXPECT_GT(lab.results().shots.shots, 8U);
  EXPECT_EQ(lab.results().shots.disagreements + lab.results().shots.cancelled, 0U);
}

TEST(Inspector, TheEnvironmentMakesEachLabRecordItself) {
  const tb::test::Scratch folder;
  setenv("TICKBACK_RECORD_LABS", folder.path("").c_str(), 1);
  for (int i = 0; i < 2; ++i) Match({}, false).lab.run(1s);
  setenv("TICKBACK_RECORD_LABS", folder.path("missing").c_str(), 1);
  Range game;
  EXPECT_FALSE(tb::Lab::create(game, {}));
  unsetenv("TICKBACK_RECORD_LABS");
  for (const char* name : {"lab-1.tbd", "lab-2.tbd"})
    EXPECT_GT(must(inspect(must(tb::Demo::open(folder.path(name))))).shots.hits, 20U);
}

TEST(Inspector, ADemoFromBeforeTracesSaysSo) {
  const tb::Demo demo = must(tb::Demo::open(TICKBACK_TESTS_DIR "/tools/demo/arena-1.tbd"));
  EXPECT_PRED_FORMAT2(IsSubstring, "an older Tickback made it", inspect(demo).error().message);
}

}  // namespace
}  // namespace inspector
