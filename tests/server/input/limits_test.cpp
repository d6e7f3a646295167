#include <gtest/gtest.h>

#include "server/input/lag_compensation_limits.hpp"

// Each rule of the limits on a view stamp, against the cheat that it stops. A test's name begins with its
// rule.

namespace tb {
namespace {

using AllowedView = LagCompensationLimits::AllowedView;
using Violation = LagCompensationLimits::Violation;

struct Empty {
  void describe(Schema& /*s*/) const {}
};

struct Trigger {
  bool is_down = false;

  void describe(Schema& s) const { s.field("is_down", is_down); }
};

/// A client at 20 ms on a server at 100 Hz, whose views are honestly five ticks old.
struct Limits : testing::Test {
  /// All in ticks.
  struct Command {
    std::int64_t view_age = 5;
    std::int64_t packet_age = view_age;
    std::int64_t own_age = 2;
    std::int64_t state_age = 3;
    std::int64_t place_in_batch = 0;
    std::int64_t late = 0;
  };

  Limits() {
    for (int i = 0; i < 200; ++i) EXPECT_FALSE(claim({}).clamped && i > 10);
  }

  /// Sends one more snapshot, and checks one more command.
  AllowedView claim(const Command& command) {
    sent.add({now.number, now, 0, slots_covered, true}, listed);
    ++now;
    limits.follow_link({.round_trip = round_trip}, {500ms});
    ViewStamp stamp{Moment::at(now - command.view_age), Moment::at(now - command.own_age),
                    now.number - command.packet_age, 1};
    stamp.state_packet = now.number - command.state_age;
    if (forge) forge(stamp);
    return limits.check({now, {}, &stamp, command.place_in_batch, 0, command.late}, sent);
  }

  /// An honest command whose view also draws from a packet that is `ticks` older.
  AllowedView claim_with_older_packet(std::int64_t ticks) {
    forge = [ticks](ViewStamp& stamp) { stamp.packets.set(static_cast<std::size_t>(ticks)); };
    return claim({});
  }

  [[nodiscard]] std::int64_t age_of(const AllowedView& view) const { return now - view.stamp.others.tick(); }

  Tick now{1000};
  Duration round_trip = 20ms;
  std::uint32_t slots_covered = 2;  ///< By each snapshot's packet.
  std::vector<Entry> listed;
  SnapshotLog sent{2, 1000};
  TypeRegistry registry = TypeRegistry::build([](Types& types) {
                            types.command<Trigger>("input");
                            types.entity<Empty>("thing", {.unowned = 2});
                            types.reckon<Empty>({.mode = Reckoning::Mode::interpolate});
                          }).value();
  LagCompensationLimits limits{{.rate = {100}, .snapshot_rate = 100}, Slots::create(registry, 1).value()};
  std::function<void(ViewStamp&)> forge;
};

TEST_F(Limits, TimeOrderHoldsAViewBackdatedForOneShotToTheViewBefore) {
  const AllowedView view = claim({.view_age = 25});
  EXPECT_EQ(view.violation, Violation::backdated);
  EXPECT_EQ(age_of(view), 6);
  EXPECT_FALSE(claim({}).clamped);
}

TEST_F(Limits, ViewAgeStopsASlowSlideAtTheRoundTripAndAQuarterSecond) {
  AllowedView view;
  for (std::int64_t i = 0; i < 400; ++i) {
    view = claim({.view_age = 5 + i / 4});
    ASSERT_LE(age_of(view), 2 + 25);
  }
  EXPECT_EQ(view.violation, Violation::too_old);
}

TEST_F(Limits, PaceClampsAFrozenViewUnlessItsCommandsCameTogetherAsAfterALongFrame) {
  for (std::int64_t frozen = 1; frozen <= 20; ++frozen)
    ASSERT_FALSE(claim({.view_age = 5 + frozen, .place_in_batch = frozen}).clamped);
  ASSERT_FALSE(claim({}).clamped);

  AllowedView view;
  for (std::int64_t frozen = 1; frozen <= 20; ++frozen) view = claim({.view_age = 5 + frozen});
  EXPECT_EQ(view.violation, Violation::frozen);
  EXPECT_LT(age_of(view), 25);
}

TEST_F(Limits, PaceKeepsAViewOutOfTheFuture) {
  const AllowedView view = claim({.view_age = -50, .packet_age = 5});
  EXPECT_TRUE(view.clamped);
  EXPECT_EQ(age_of(view), 0);
}

TEST_F(Limits, OwnPoseStopsAShotFromWhereThePlayerUsedToBe) {
  const AllowedView jumped_back = claim({.own_age = 20});
  EXPECT_EQ(jumped_back.violation, Violation::frozen);
  EXPECT_EQ(now - jumped_back.stamp.own.tick(), 3);

  for (std::int64_t frozen = 4; frozen < 50; ++frozen)
    ASSERT_LE(now - claim({.own_age = frozen}).stamp.own.tick(), 7);
}

TEST_F(Limits, WellFormedRefusesAnOldBlendOrASwitchOfDisplayMode) {
  const std::array<std::function<void(ViewStamp&)>, 3> forgeries{
      [](ViewStamp& stamp) {
        stamp.blends.push_back({stamp.newest, {}});
      },
      [](ViewStamp& stamp) {
        stamp.blends.push_back({stamp.newest, {stamp.others.units + 1}});
      },
      [](ViewStamp& stamp) { stamp.dead_reckons = true; }};
  for (const auto& forgery : forgeries) {
    forge = forgery;
    EXPECT_EQ(claim({}).violation, Violation::backdated);
    forge = nullptr;
    EXPECT_FALSE(claim({}).clamped);
  }
}

TEST_F(Limits, PacketOrderRefusesAPacketThatWasNotSentOrIsOlderThanTheLast) {
  EXPECT_EQ(claim({.packet_age = 0}).violation, Violation::backdated);
  EXPECT_EQ(claim({.packet_age = 30}).violation, Violation::backdated);
  forge = [](ViewStamp& stamp) { stamp.packets.set(30); };
  EXPECT_EQ(claim({}).violation, Violation::backdated);
}

TEST_F(Limits, PacketOrderLetsANewcomerFillTheGapsOfASplitSnapshotFromAnOlderOne) {
  const auto add = [&](std::int64_t age, std::uint32_t slots) {
    sent.add({now.number - age, now - age, 0, slots, true}, {});
  };
  // The first packet to arrive covers one of the two slots, and one that was sent before it arrives next.
  limits = {{.rate = {100}, .snapshot_rate = 100}, Slots::create(registry, 1).value()};
  add(4, 1);
  EXPECT_FALSE(claim({.own_age = 1}).clamped);
  EXPECT_FALSE(claim({.packet_age = 9}).clamped);
  // Its view now has no gaps, so it has no more reason to go back.
  EXPECT_EQ(claim({.packet_age = 12}).violation, Violation::backdated);

  for (int i = 0; i < 100; ++i) claim({});
  add(4, 1);
  EXPECT_FALSE(claim({}).clamped);
  EXPECT_EQ(claim({.packet_age = 9}).violation, Violation::backdated);
}

TEST_F(Limits, LongestHeldLetsOneSnapshotBeShownForHalfASecond) {
  for (std::int64_t held = 1; held <= 50; ++held) ASSERT_FALSE(claim({.packet_age = 5 + held}).clamped);
  EXPECT_EQ(claim({.packet_age = 5 + 51}).violation, Violation::frozen);
}

TEST_F(Limits, LongestHeldLetsADeferredEntityWaitForASecondWhileTheRestMovesOn) {
  listed = {Entry(0), Entry(1).deferred(true)};
  for (int i = 0; i < 10; ++i) ASSERT_FALSE(claim({}).clamped);
  for (std::int64_t held = 1; held <= 100; ++held) ASSERT_FALSE(claim_with_older_packet(held).clamped);
  EXPECT_EQ(claim_with_older_packet(101).violation, Violation::frozen);
}

TEST_F(Limits, LongestHeldGivesNoLongerToAWholeViewThatStandsStillWhileEntitiesAreDeferred) {
  listed = {Entry(0), Entry(1).deferred(true)};
  for (int i = 0; i < 10; ++i) ASSERT_FALSE(claim({}).clamped);
  for (std::int64_t held = 1; held <= 50; ++held) ASSERT_FALSE(claim({.packet_age = 5 + held}).clamped);
  EXPECT_EQ(claim({.packet_age = 5 + 51}).violation, Violation::frozen);
}

TEST_F(Limits, LongestHeldGivesNoLongerToPartOfASplitSnapshotThatDefersNothing) {
  slots_covered = 1;
  for (int i = 0; i < 10; ++i) ASSERT_FALSE(claim({}).clamped);
  for (std::int64_t held = 1; held <= 50; ++held) ASSERT_FALSE(claim_with_older_packet(held).clamped);
  EXPECT_EQ(claim_with_older_packet(51).violation, Violation::frozen);
}

TEST_F(Limits, PredictedStateMayNotGoBackAndMayBeKeptForHalfASecond) {
  EXPECT_EQ(claim({.state_age = 20}).violation, Violation::frozen);
  EXPECT_EQ(claim({.state_age = 0}).violation, Violation::frozen);
  const AllowedView honest = claim({});
  EXPECT_EQ(now - honest.state_tick, 3);
  for (std::int64_t age = 4; age <= 5 + 50; ++age) ASSERT_FALSE(claim({.state_age = age}).clamped);
  EXPECT_EQ(claim({.state_age = 5 + 51}).violation, Violation::frozen);
}

TEST_F(Limits, SleepersWereSentDoNotGoBackAndIncludeThoseAcknowledged) {
  const Slots slots = Slots::create(registry, 1).value();
  Sleepers sleepers(slots);
  for (const Sleepers::Version version : {1U, 2U, 3U}) sleepers.begin_version(version, now);
  sent.show_with(sleepers);
  const auto name = [&](Sleepers::Version version) {
    forge = [version](ViewStamp& stamp) { stamp.sleepers = version; };
    const AllowedView view = claim({});
    return std::pair(view.stamp.sleepers, view.clamped);
  };
  EXPECT_EQ(name(1), std::pair(1U, false));
  EXPECT_EQ(name(0), std::pair(1U, true));
  limits.require_sleepers(now - 5, 2);
  EXPECT_EQ(name(1), std::pair(2U, true));
  EXPECT_EQ(name(9), std::pair(3U, true));
  EXPECT_EQ(name(3), std::pair(3U, false));
}

TEST_F(Limits, StalenessBudgetClampsAClientThatPredictsFromOldStatesAllTheTime) {
  for (std::int64_t age = 4; age <= 50; ++age) claim({.state_age = age});
  for (int i = 0; i < 100; ++i) claim({.state_age = 50});
  EXPECT_TRUE(claim({.state_age = 50}).clamped);
}

TEST_F(Limits, StalenessBudgetClampsAClientThatNamesOldSnapshotsAllTheTime) {
  for (std::int64_t held = 1; held <= 45; ++held) claim({.packet_age = 5 + held});
  for (int i = 0; i < 100; ++i) claim({.packet_age = 50});
  for (int i = 0; i < 500; ++i) ASSERT_TRUE(claim({.packet_age = 50}).clamped);
  EXPECT_FALSE(claim({}).clamped);
}

TEST_F(Limits, StalenessBudgetTakesBackTheRewindThatLateCommandsWouldGain) {
  EXPECT_EQ(age_of(claim({.late = 40})), 5);
  for (int i = 0; i < 100; ++i) claim({.late = 40});
  const AllowedView view = claim({.late = 40});
  EXPECT_EQ(view.forfeited_ticks, 40);
  EXPECT_EQ(age_of(view), 5 - 40);
}

TEST_F(Limits, RoundTripClampsAClientThatDelaysItsAcksToRaiseItsAllowance) {
  round_trip = 3s;
  for (std::int64_t i = 0; i < 800; ++i) {
    const AllowedView view = claim({.view_age = 5 + i / 4});
    ASSERT_EQ(view.violation, Violation::too_old);
    ASSERT_LE(age_of(view), 75);
  }
}

}  // namespace
}  // namespace tb
