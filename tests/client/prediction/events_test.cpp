#include "support/duel.hpp"

namespace tb::test {
namespace {

using Status = Event::Status;

TEST(Events, AShotStartsAtOnceAndOnlyOnceHoweverOftenItIsReplayed) {
  Match match;
  Puppet& shooter = match.join(Seat::with(300ms));
  match.judge.each_tick = [](Server& server) { server.all<Pawn>().first()->position.z += 1; };
  match.run(500ms);
  shooter.tap = true;
  match.run(30ms);
  ASSERT_EQ(shooter.own_events.size(), 1U);
  EXPECT_TRUE(shooter.own_events[0].started());

  match.run(1s);
  EXPECT_GT(shooter.client().stats().corrections, 50U);
  ASSERT_EQ(shooter.own_events.size(), 2U);
  EXPECT_TRUE(shooter.own_events[1].confirmed());
  EXPECT_EQ(shooter.own_events[1].id, shooter.own_events[0].id);
}

TEST(Events, AShotThatTheServerNeverFiresIsCancelled) {
  Match match;
  Puppet& shooter = match.join(Seat::with(200ms, 10ms, 0.2));
  match.truth(shooter).cooldown = 1000;
  shooter.tap = true;
  match.run(2s);

  ASSERT_EQ(shooter.own_events.size(), 2U);
  EXPECT_TRUE(shooter.own_events[1].cancelled());
  EXPECT_EQ(shooter.own_events[1].id, shooter.own_events[0].id);
}

TEST(Events, AShotThatACorrectionMovesByATickIsStillTheSameShot) {
  for (const int shift : {-1, 1}) {
    Match match;
    Puppet& shooter = match.join(Seat::with(200ms));
    shooter.input.fire = true;
    match.run(540ms);
    ASSERT_EQ(shooter.count(Status::started), 2U);
    match.truth(shooter).cooldown += shift;
    match.run(100ms);
    shooter.input.fire = false;
    match.run(1s);

    ASSERT_EQ(shooter.own_events.size(), 4U);
    const Event& started = shooter.own_events[2];
    const Event& confirmed = shooter.own_events[3];
    EXPECT_TRUE(confirmed.confirmed());
    EXPECT_EQ(confirmed.id, started.id);
    EXPECT_EQ(confirmed.tick - started.tick, shift);
  }
}

TEST(Events, OneTapInALongFrameIsOneShotOverABadLink) {
  Seat seat = Seat::with(100ms, 10ms, 0.2);
  seat.up.duplicate = 0.3;
  seat.fps = 5;
  Match match;
  match.judge.reload = 1ms;
  Puppet& shooter = match.join(seat);
  for (std::size_t taps = 1; taps <= 10; ++taps) {
    shooter.tap = true;
    match.run(1500ms);
    ASSERT_EQ(match.judge.shots.size(), taps);
  }
  EXPECT_EQ(shooter.count(Status::started), 10U);
}

TEST(Events, ATapBetweenTicksIsAimedInTheFrameThatWasOnScreen) {
  Seat seat;
  seat.fps = 240;
  Match match({.tick_rate = 20});
  Puppet& shooter = match.join(seat);
  for (int round = 0; round < 12; ++round) {
    const std::uint64_t on_screen = shooter.client().frame();
    shooter.tap = true;
    match.run(604ms);
    EXPECT_EQ(shooter.own_events.at(2 * static_cast<std::size_t>(round)).frame, on_screen);
  }
}

TEST(Events, OthersHearOfEachShotOnceWhenTheirViewReachesIt) {
  Match match({.snapshot_rate = 20});
  match.judge.reload = 50ms;
  Puppet& shooter = match.join();
  Puppet& watcher = match.join(Seat::with(100ms, 30ms, 0.2));
  shooter.input = {.aim = {0, 180}, .fire = true};
  std::size_t checked = 0;
  watcher.each_frame = [&](Time /*now*/) {
    for (; checked < watcher.other_events.size(); ++checked) {
      ASSERT_GE(watcher.client().view().time().tick(), watcher.other_events[checked].tick);
    }
  };
  match.run(5s);
  shooter.input.fire = false;
  match.run(3s);

  EXPECT_GT(match.judge.shots.size(), 80U);
  EXPECT_EQ(watcher.other_events.size(), 2 * match.judge.shots.size());  // Started and confirmed.
  EXPECT_EQ(shooter.count(Status::confirmed), match.judge.shots.size());
}

TEST(Events, TheServerHasEventsOfItsOwn) {
  Match match;
  Puppet& watcher = match.join(Seat::with(50ms));
  match.server().emit(Shot{});
  match.run(500ms);
  ASSERT_EQ(watcher.other_events.size(), 2U);
  EXPECT_FALSE(watcher.other_events[0].source);
}

TEST(Events, ALevelChangeCancelsWhatWasInFlight) {
  Match match;
  Puppet& shooter = match.join(Seat::with(200ms));
  shooter.tap = true;
  match.run(30ms);
  ASSERT_TRUE(match.server().change_level({}));
  match.run(2s);
  EXPECT_EQ(shooter.count(Status::cancelled), 1U);
  EXPECT_TRUE(match.judge.shots.empty());
}

TEST(Events, TheShotThatEndsALevelIsConfirmedAndHeard) {
  Match match;
  Puppet& shooter = match.join(Seat::with(200ms, 10ms, 0.1));
  Puppet& watcher = match.join(Seat::with(50ms));
  match.judge.each_tick = [](Server& server) {
    if (!server.events<Shot>().empty()) static_cast<void>(server.change_level({}));
  };
  shooter.tap = true;
  match.run(2s);
  EXPECT_EQ(shooter.count(Status::confirmed), 1U);
  EXPECT_EQ(watcher.other_events.size(), 2U);
}

TEST(Messages, ArriveOnceAndInOrderBothWaysOverABadLink) {
  Seat seat = Seat::with(150ms, 40ms, 0.25);
  seat.up.duplicate = seat.down.duplicate = 0.2;
  Match match;
  Puppet& player = match.join(seat);
  const std::string text = "quotes \" and \\ and \n stay text";
  for (int number = 0; number < 500; ++number) {
    ASSERT_TRUE(player.client().send(Note{number, Text<200>(text)}));
    match.server().broadcast(Note{number, Text<200>(text)});
    match.run(10ms);
  }
  match.run(3s);

  for (const std::vector<Note>* notes : {&player.notes, &match.judge.notes}) {
    ASSERT_EQ(notes->size(), 500U);
    for (std::size_t i = 0; i < notes->size(); ++i) ASSERT_EQ((*notes)[i].number, static_cast<int>(i));
    EXPECT_EQ(notes->back().text.view(), text);
  }
}

TEST(Messages, ASenderThatOutrunsTheLinkIsToldSoAndAllThatWasAcceptedArrives) {
  Match match;
  Puppet& player = match.join(Seat::with(100ms));
  std::size_t accepted = 0;
  while (player.client().send(Note{})) ++accepted;
  match.run(4s);
  EXPECT_EQ(match.judge.notes.size(), accepted);

  int sent = 0;
  while (match.server().send(player.client().id(), Note{sent, Text<200>(std::string(200, 'x'))})) ++sent;
  EXPECT_GT(sent, 4000);
  EXPECT_FALSE(match.server().broadcast(Note{}));
  EXPECT_EQ(match.server().info(player.client().id()).messages_refused, 2U);
  match.run(15s);
  EXPECT_EQ(player.client().state(), Client::State::playing);
  ASSERT_EQ(std::ssize(player.notes), sent);
  for (int i = 0; i < sent; ++i) ASSERT_EQ(player.notes[static_cast<std::size_t>(i)].number, i);
}

TEST(Messages, ABurstOnANarrowLinkHoldsUpNoShot) {
  Seat seat = Seat::with(60ms);
  seat.down.bytes_per_second = 16'000;
  Match match;
  Puppet& player = match.join(seat);
  Puppet& target = match.join();
  match.run(3s);
  for (int i = 0; i < 300; ++i)
    ASSERT_TRUE(match.server().send(player.client().id(), Note{i, Text<200>(std::string(200, 'x'))}));
  match.run(1s);
  EXPECT_EQ(match.shoot(player, [&] { return player.sees(target)->position; }).victim, match.id_of(target));
  EXPECT_EQ(player.count(Event::Status::confirmed), 1U);
  EXPECT_LT(player.notes.size(), 300U);
  match.run(15s);
  EXPECT_EQ(player.notes.size(), 300U);
  EXPECT_EQ(match.server().stats().commands.frozen + match.server().stats().commands.too_old, 0U);
}

TEST(Events, NoneIsLostToAHitchOfSomeSeconds) {
  Seat seat = Seat::with(40ms);
  seat.hitches = {{4s, 3s}};
  Match match;
  Puppet& player = match.join(seat);
  int emitted = 0;
  int started = 0;
  player.each_frame = [&](Time /*now*/) {
    for (const auto [event, call] : player.client().events<Call<Audience::interested>>())
      started += event.started() ? 1 : 0;
  };
  for (; emitted < 100; ++emitted) {
    match.server().emit(Call<Audience::interested>{});
    match.run(60ms);
  }
  match.run(2s);
  EXPECT_EQ(started, emitted);
}

TEST(Events, ABurstLargerThanTheWindowArrivesWhole) {
  Match match;
  Puppet& player = match.join(Seat::with(20ms));
  std::size_t started = 0;
  player.each_frame = [&](Time /*now*/) {
    for (const auto [event, call] : player.client().events<Call<Audience::interested>>())
      started += event.started() ? 1 : 0;
  };
  for (int i = 0; i < 15'000; ++i) match.server().emit(Call<Audience::interested>{});
  match.run(5s);
  EXPECT_EQ(started, 15'000U);
  EXPECT_EQ(match.server().info(player.client().id()).events_skipped, 0U);
}

}  // namespace
}  // namespace tb::test
