#include <fstream>
#include "tools/demo/tag.hpp"

namespace tb::tag {
namespace {

using test::must;

double seconds_in(const std::string& path) {
  const Demo demo = must(Demo::open(path));
  EXPECT_FALSE(demo.damage());
  return to_seconds(demo.length());
}

TEST(Recorder, RecordsOneServerAfterAnother) {
  // While it keeps a killcam's seconds, it stays with the first server between the two recordings.
  for (const Duration kept : {0s, 2s}) {
    const test::Scratch scratch;
    Recorder recorder;
    recorder.keep(kept);
    Playground first(64), second(32);
    for (const auto& [ground, name] : {std::pair{&first, "first.tbd"}, {&second, "second.tbd"}}) {
      ground->add({});
      recorder.start(scratch.path(name)).value();
      recorder.attach(ground->lab.server());
      ground->lab.run(2s);
      recorder.stop().value();
      EXPECT_NEAR(seconds_in(scratch.path(name)), 2, 0.05);
    }
    EXPECT_EQ(must(Demo::open(scratch.path("second.tbd"))).rate().hz, 32);
  }
}

TEST(Recorder, SharesAServerWithAnother) {
  const test::Scratch scratch;
  Playground ground;
  ground.add({});
  ground.record(scratch.path("long.tbd"));
  ground.lab.run(1s);
  Recorder other;
  other.start(scratch.path("short.tbd")).value();
  other.attach(ground.lab.server());
  ground.lab.run(1s);
  other.stop().value();
  other.attach(ground.lab.server());
  ground.lab.run(1s);
  ground.recorder.stop().value();

  EXPECT_NEAR(seconds_in(scratch.path("long.tbd")), 3, 0.05);
  EXPECT_NEAR(seconds_in(scratch.path("short.tbd")), 1, 0.05);
}

TEST(Recorder, ThePiecesOfADemoInMemoryMakeItsFile) {
  const test::Scratch scratch;
  Playground ground;
  ground.add({});
  Recorder recorder;
  recorder.start_in_memory().value();
  recorder.attach(ground.lab.server());
  std::ofstream file(scratch.path(), std::ios::binary);
  for (int second = 0; second <= 3; ++second) {
    if (second < 3) ground.lab.run(1s);
    if (second == 3) recorder.stop().value();
    for (const std::uint8_t byte : recorder.take_bytes()) file.put(static_cast<char>(byte));
  }
  file.close();
  EXPECT_NEAR(seconds_in(scratch.path()), 3, 0.05);
  EXPECT_TRUE(recorder.take_bytes().empty());
}

TEST(Recorder, OneThatRecordedNothingSaysSoAndLeavesNoFile) {
  const test::Scratch scratch;
  Recorder recorder;
  recorder.start(scratch.path()).value();
  const Result<> stopped = recorder.stop();
  ASSERT_FALSE(stopped);
  EXPECT_NE(stopped.error().message.find("nothing was recorded"), std::string::npos);
  EXPECT_FALSE(std::filesystem::exists(scratch.path()));
}

TEST(Recorder, MayBeDestroyedBeforeItsServerOrAfter) {
  const test::Scratch scratch;
  Recorder survivor;
  {
    Playground ground;
    ground.add({});
    survivor.start(scratch.path("whole.tbd")).value();
    survivor.attach(ground.lab.server());
    ground.record(scratch.path("part.tbd"));
    ground.lab.run(1s);
    ground.recorder = Recorder();
    ground.lab.run(1500ms);
  }
  survivor.note(Clock{});
  survivor.stop().value();

  EXPECT_NEAR(seconds_in(scratch.path("part.tbd")), 1, 0.05);
  EXPECT_NEAR(seconds_in(scratch.path("whole.tbd")), 2.5, 0.05);
}

/// Seats 0 and 2 are a team against seat 1, who is too far away to be sent seat 2.
struct Standoff : Playground {
  Standoff() {
    for (int player = 0; player < 3; ++player) add(Seat::with(40ms));
    lab.server().owned_by<Runner>({1}).first()->position.x = -4800;
    recorder.keep(2s);
    recorder.attach(lab.server());
    lab.run(4s);
  }

  /// What a clip of seat 0's view gives away.
  std::set<std::string> secrets_told_to(ClientId recipient) {
    const Demo clip = must(Demo::from_clip(recorder.cut({0}, 2s, recipient).get()));
    std::set<std::string> told;
    Tag game;
    for (Playback playback = must(Playback::open(clip, game)); !playback.has_ended();
         must(playback.update(5ms))) {
      const View view = playback.view();
      for (const auto [id, runner] : view.all<Runner>()) {
        const std::string seat = std::to_string(view.owner(id).seat);
        told.insert("place of " + seat);
        if (runner.secret != 0) told.insert("team field of " + seat);
        if (runner.cooldown != 0) told.insert("own field of " + seat);
      }
      if (playback.look<Input>().fire) told.insert("input");
      if (playback.look<Input>().aim != Angles{}) told.insert("look");
      if (!playback.events<Touch>().empty()) told.insert("shots");
      if (!playback.events<Whisper>().empty()) told.insert("own events");
    }
    return told;
  }
};

TEST(Clip, OmitsWhatItsRecipientMayNotKnow) {
  using Secrets = std::set<std::string>;
  Standoff match;
  EXPECT_EQ(match.secrets_told_to({0}),
            (Secrets{"look", "shots", "place of 0", "place of 1", "place of 2", "team field of 0",
                     "team field of 2", "own field of 0", "own events", "input"}));
  EXPECT_EQ(match.secrets_told_to({2}),
            (Secrets{"look", "shots", "place of 0", "place of 2", "team field of 0", "team field of 2"}));
  EXPECT_EQ(match.secrets_told_to({1}), (Secrets{"look", "shots", "place of 0", "place of 1"}));
  EXPECT_EQ(match.secrets_told_to({}), (Secrets{"look", "shots", "place of 0"}));
}

}  // namespace
}  // namespace tb::tag
