#include <deque>
#include <tickback/demo.hpp>
#include <tickback/lab.hpp>
#include <tickback/recorder.hpp>
#include <tickback/step_check.hpp>

#include "support/medley.hpp"
#include "tools/demo/scratch.hpp"

// Demos, killcams and the step check, in a match in which things change owner, are attached, and sleep.

namespace tb::medley {
namespace {

using test::must;

constexpr Medley::Shape shape{.focus_radius = 400, .has_yard = true};

struct Fidgeter : Pilot {
  explicit Fidgeter(std::uint64_t seed) : random(seed) {}

  Game& game() override { return medley; }
  void before_frame(Client& client, Time /*now*/) override {
    input = fidget(input, client.view(), random);
    input.toss = random.chance(0.05);
    client.input(is_still ? Input{} : input);
  }

  Medley medley{shape};
  Random random;
  Input input;
  bool is_still = false;
};

struct Match {
  explicit Match(Game* wrapper = nullptr, bool is_still = false)
      : lab(must(Lab::create(wrapper != nullptr ? *wrapper : judge, {.tick_rate = 64}))) {
    for (std::uint64_t seed = 0; seed < 3; ++seed)
      must(lab.add(players.emplace_back(seed), Seat::with(80ms + 60ms * seed, 5ms, 0.05)));
    for (Fidgeter& player : players) player.is_still = is_still;
    lab.run_until_playing();
  }

  void play(Medley& game, Duration length) {
    for (const Time end = lab.now() + length; lab.now() < end; lab.run(50ms)) {
      const std::array parents{lab.server().all<Runner>().first_key(), lab.server().nth<Drone>(0)};
      game.yard.disturb(lab.server(), parents, random);
    }
  }

  Medley judge{shape};
  std::deque<Fidgeter> players;
  Lab lab;
  Random random{1};
};

TEST(SharedWorldDemo, EveryShotIsReplayedAgainstTheViewThatItHad) {
  const test::Scratch scratch;
  Match match;
  match.play(match.judge, 2s);
  Recorder recorder;
  must(recorder.start(scratch.path()));
  recorder.attach(match.lab.server());
  match.play(match.judge, 20s);
  must(recorder.stop());
  EXPECT_GT(match.judge.yard.counts.transfers, 30U);

  Medley game(shape);
  Replay replay = must(Replay::open(must(Demo::open(scratch.path())), game));
  int shots = 0;
  while (must(replay.next())) {
    if (!replay.command().is_whole) continue;
    ASSERT_TRUE(replay.command().agrees) << "at tick " << replay.command().tick.number;
    shots += replay.events<Shot>().empty() ? 0 : 1;
  }
  EXPECT_GT(shots, 100);
}

std::map<EntityId, int> writes_in(auto&& world) {
  std::map<EntityId, int> writes;
  for_each_in_yard(world, [&](EntityId id, const Counted& body) { writes[id] = body.writes; });
  return writes;
}

TEST(SharedWorldDemo, ASeekFindsTheSleepersOfThatTimeAndSlowMotionPlaysSlowly) {
  const test::Scratch scratch;
  Match match;
  Recorder recorder;
  must(recorder.start(scratch.path()));
  recorder.attach(match.lab.server());
  std::vector<std::pair<Tick, std::map<EntityId, int>>> truths;
  for (int part = 0; part < 3; ++part) {
    must(match.lab.server().set_time_scale(part == 1 ? 0.5 : 1));
    match.play(match.judge, 6s);
    match.lab.run(1s);
    truths.emplace_back(match.lab.server().tick(), writes_in(match.lab.server()));
  }
  match.lab.run(1s);
  must(recorder.stop());

  Medley game(shape);
  const Demo demo = must(Demo::open(scratch.path()));
  Playback playback = must(Playback::open(demo, game));
  playback.follow({});
  for (const std::size_t part : {2U, 0U, 1U}) {
    playback.seek(demo.time_of(Moment::at(truths[part].first)));
    must(playback.update({}));
    EXPECT_EQ(writes_in(playback.view()), truths[part].second) << "part " << part;
  }
  const Duration before = playback.position() - 2s;
  playback.seek(before);
  must(playback.update({}));
  must(playback.update(200ms));
  EXPECT_EQ(playback.position() - before, 100ms);
}

TEST(SharedWorldDemo, AKillcamHasTheSleepersThatItsRecipientWasSentAndNoOthers) {
  Match match(nullptr, true);
  Recorder recorder;
  recorder.keep(3s);
  recorder.attach(match.lab.server());
  match.lab.run(4s);
  const ClientId viewer = match.lab.client(0).id();
  const ClientId recipient = match.lab.client(1).id();

  Medley game(shape);
  Playback playback =
      must(Playback::open(must(Demo::from_clip(recorder.cut(viewer, 300ms, recipient).get())), game));
  playback.seek(playback.length());
  must(playback.update({}));
  int stones = 0;
  for (const auto [id, stone] : playback.view().all<Stone>()) {
    ++stones;
    EXPECT_NE(match.lab.client(1).view().find<Stone>(id), nullptr);
  }
  EXPECT_GT(stones, 3);
  const auto is_the_viewers_alone = [&](EntityId id) {
    return match.lab.client(1).view().find<Stone>(id) == nullptr;
  };
  int withheld = 0;
  for (const auto [id, stone] : match.lab.client(0).view().all<Stone>())
    withheld += is_the_viewers_alone(id) ? 1 : 0;
  EXPECT_GT(withheld, 0);
}

TEST(SharedWorldStepCheck, FindsNoFaultAndChangesNothing) {
  Medley game(shape);
  Medley twin(shape);
  StepCheck check(game, twin);
  Match checked(&check);
  checked.play(game, 10s);
  for (const StepFault& fault : check.findings().faults) ADD_FAILURE() << to_string(fault);
  EXPECT_TRUE(game.yard.has_every_write(checked.lab.server()));

  Match plain;
  plain.play(plain.judge, 10s);
  EXPECT_EQ(checked.lab.server().stats().state_hash, plain.lab.server().stats().state_hash);
}

}  // namespace
}  // namespace tb::medley
