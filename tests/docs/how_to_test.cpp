// Plays each recipe of docs/how-to on a bad link, and checks what its page says will happen.

#include <gtest/gtest.h>

#include <tickback/lab.hpp>
#include <tickback/step_check.hpp>

#include "how-to/door.hpp"
#include "how-to/grenade.hpp"
#include "how-to/killcam.hpp"
#include "how-to/knock.hpp"
#include "how-to/pick_up.hpp"
#include "how-to/scoreboard.hpp"
#include "how-to/vehicle.hpp"

namespace how_to {
namespace {

using namespace std::chrono_literals;

constexpr tb::Angles east{}, west{.yaw = 180};

template <class Game>
struct Person : tb::Pilot {
  tb::Game& game() override { return own_game; }

  void before_frame(tb::Client& client, tb::Time /*now*/) override {
    client.input(input);
    input.use = false;
  }

  void after_frame(tb::Client& client, tb::Time /*now*/) override {
    if (each_frame) each_frame(client);
  }

  Game own_game;
  Input input;
  std::function<void(tb::Client&)> each_frame;
};

/// Ada stands at the origin, and Bob 400 units to the east of her.
template <class Game>
struct Match {
  Match() {
    join(ada, "Ada");
    join(bob, "Bob");
    bob.input.aim = west;
  }

  Match(const Match&) = delete;
  Match& operator=(const Match&) = delete;

  ~Match() {
    for (const tb::StepFault& fault : check.findings().faults) ADD_FAILURE() << to_string(fault);
  }

  void join(Person<Game>& person, std::string_view name) {
    tb::ClientConfig config;
    config.name = tb::PlayerName(name);
    ASSERT_TRUE(lab.add(person, tb::Seat::with(200ms, 20ms, 0.05), config));
    ASSERT_TRUE(lab.run_until_playing());
    lab.run(1s);
  }

  const Player& on_server(std::size_t client) {
    return *lab.server().template owned_by<Player>(lab.client(client).id()).first();
  }

  const Player& on_screen(std::size_t client) { return *lab.client(client).view().template self<Player>(); }

  std::uint64_t corrections(std::size_t client) { return lab.client(client).stats().corrections; }

  /// Ada aims at Bob as she sees him, this high above his feet, and holds the trigger.
  void shoot_bob(float height, tb::Duration length) {
    ada.each_frame = [this, height](tb::Client& client) {
      const tb::View view = client.view();
      for (const auto [id, player] : view.all<Player>()) {
        if (view.owner(id) != lab.client(1).id()) continue;
        const tb::Vec3 eye = view.self<Player>()->position + eye_height;
        ada.input.aim = tb::angles_of(player.position + tb::Vec3{0, 0, height} - eye);
      }
    };
    lab.run(100ms);
    ada.input.fire = true;
    lab.run(length);
    ada.each_frame = {};
    ada.input = {};
    lab.run(1s);
  }

  Game game, twin;
  tb::StepCheck check{game, twin};
  Person<Game> ada, bob;
  tb::Lab lab = tb::Lab::create(check, {}).value();
};

TEST(HowTo, AWeaponHitsARunnerWhereHeWasDrawnAndCorrectsNobody) {
  Match<WeaponGame> match;
  match.bob.input = {.aim = {.yaw = 90}, .walk = true};
  match.lab.run(1s);
  match.shoot_bob(24, 700ms);
  EXPECT_EQ(match.on_server(0).ammo, 7);
  EXPECT_EQ(match.on_screen(1).health, 40);
  EXPECT_EQ(match.corrections(0) + match.corrections(1), 0);
}

TEST(HowTo, AHeadshotHurtsMore) {
  Match<WeaponGame> match;
  match.shoot_bob(56, 100ms);
  EXPECT_EQ(match.on_screen(1).health, 50);
}

TEST(HowTo, APlayerWhoIsKilledWhileFiringFiresNothingThatTheirScreenDidNot) {
  Match<WeaponGame> match;
  match.bob.input.fire = true;
  match.shoot_bob(56, 2s);
  match.bob.input.fire = false;
  match.lab.run(1s);
  const tb::ShotTotals shots = match.lab.results().shots;
  EXPECT_GT(shots.cancelled, 0);
  EXPECT_EQ(shots.disagreements, 0);
}

TEST(HowTo, AGrenadeBouncesAndHurtsAndKnocksWhoeverIsNearAndInTheOpen) {
  Match<GrenadeGame> match;
  match.ada.input = {.aim = {.yaw = 10}, .use = true};
  match.lab.run(4s);
  EXPECT_LT(match.on_screen(1).health, 90);
  EXPECT_GT(tb::distance(match.on_screen(1).position, {400, 0, 0}), 5);
  EXPECT_EQ(match.on_screen(0).health, 100);
  EXPECT_EQ(match.corrections(0) + match.corrections(1), 0);
  EXPECT_EQ(match.lab.results().shots.shots, 1);
}

TEST(HowTo, AKnockMovesItsVictimWithNoCorrection) {
  Match<KnockGame> match;
  match.shoot_bob(24, 100ms);
  EXPECT_NEAR(match.on_server(1).position.x, 425, 2);
  EXPECT_EQ(match.on_screen(1).position, match.on_server(1).position);
  EXPECT_EQ(match.corrections(1), 0);
}

TEST(HowTo, AKilledPlayerStartsAfreshAndIsNotKnockedByTheKillingShot) {
  Match<KnockGame> match;
  match.shoot_bob(56, 100ms);
  match.shoot_bob(56, 100ms);
  EXPECT_EQ(match.on_screen(1).health, 100);
  EXPECT_EQ(match.on_screen(1).position, (tb::Vec3{400, 0, 0}));
}

TEST(HowTo, ADoorBlocksUntilItIsUsedAndThenOpensAtOnce) {
  Match<DoorGame> match;
  match.ada.input.walk = true;
  match.lab.run(2s);
  EXPECT_NEAR(match.on_server(0).position.x, 167, 2);

  match.ada.input.use = true;
  match.lab.run(60ms);
  EXPECT_GT(match.lab.client(0).view().all<Door>().first()->openness, 0);
  EXPECT_EQ(match.lab.server().all<Door>().first()->openness, 0);
  match.lab.run(1s);
  EXPECT_GT(match.on_server(0).position.x, 250);
  EXPECT_EQ(match.corrections(0), 0);
  EXPECT_EQ(match.lab.client(1).view().all<Door>().first()->openness, 1);
}

TEST(HowTo, TwoWhoUseADoorTogetherOpenItAndItClosesAgain) {
  Match<DoorGame> match;
  match.ada.input.walk = match.bob.input.walk = true;
  match.lab.run(2s);
  match.ada.input = match.bob.input = {.aim = east, .use = true};
  match.lab.run(2s);
  EXPECT_EQ(match.lab.server().all<Door>().first()->openness, 1);
  match.lab.run(2s);
  EXPECT_EQ(match.lab.server().all<Door>().first()->openness, 0);
}

TEST(HowTo, APickUpIsTakenOnceWithNoCorrection) {
  Match<PickUpGame> match;
  match.ada.input.walk = true;
  match.lab.run(2s);
  EXPECT_EQ(match.on_server(0).ammo, 20);
  EXPECT_EQ(match.corrections(0), 0);
}

TEST(HowTo, OfTwoWhoReachAPickUpTogetherOneGetsItAndTheOtherIsTold) {
  Match<PickUpGame> match;
  int started = 0, cancelled = 0;
  match.ada.each_frame = match.bob.each_frame = [&](tb::Client& client) {
    for (const auto [event, picked_up] : client.events<PickedUp>()) {
      started += event.source == client.id() && event.started() ? 1 : 0;
      cancelled += event.cancelled() ? 1 : 0;
    }
  };
  match.ada.input.walk = match.bob.input.walk = true;
  match.lab.run(2s);
  EXPECT_EQ(match.on_screen(0).ammo + match.on_screen(1).ammo, 30);
  EXPECT_EQ(started, 2);
  EXPECT_EQ(cancelled, 1);
}

TEST(HowTo, ADriverIsPredictedAndOthersSeeHerInHerSeat) {
  Match<VehicleGame> match;
  match.ada.input = {.aim = {.yaw = 90}, .walk = true, .use = true};
  match.lab.run(1s);
  const tb::View bobs = match.lab.client(1).view();
  const Car& car = *bobs.all<Car>().first();
  EXPECT_GT(car.position.y, 400);
  for (const auto [id, player] : bobs.all<Player>()) {
    if (bobs.owner(id) == bobs.viewer()) continue;
    EXPECT_NEAR(tb::distance(player.position, car.position), 20, 0.01);
  }

  match.ada.input = {.aim = {.yaw = 90}, .use = true};
  match.lab.run(1s);
  EXPECT_FALSE(match.lab.server().owner(match.lab.server().all<Car>().first_key()));
  EXPECT_NEAR(match.on_server(0).position.x, 280, 1);
  EXPECT_EQ(match.corrections(0), 0);
}

TEST(HowTo, ACarThatHasGoneCannotBeEnteredThoughTheScreenStillShowsIt) {
  Match<VehicleGame> match;
  match.lab.server().all<Car>().first()->position.y = 2000;
  match.ada.input.use = true;
  match.lab.run(2s);
  EXPECT_FALSE(match.on_screen(0).vehicle);
  EXPECT_FALSE(match.lab.server().owner(match.lab.server().all<Car>().first_key()));
}

TEST(HowTo, OfTwoWhoReachACarTogetherOneDrives) {
  Match<VehicleGame> match;
  match.ada.input.use = match.bob.input.use = true;
  match.lab.run(2s);
  EXPECT_NE(static_cast<bool>(match.on_screen(0).vehicle), static_cast<bool>(match.on_screen(1).vehicle));
}

TEST(HowTo, ScoresOutlastALevelAndALateJoinerGetsThemAndALeaverGoesFromIt) {
  Person<ScoreboardGame> cyd;
  Scoreboard shown;
  cyd.each_frame = [&](tb::Client& client) { read_scores(client, shown); };
  Match<ScoreboardGame> match;
  match.shoot_bob(56, 400ms);
  ASSERT_TRUE(match.lab.server().change_level({}));
  match.join(cyd, "Cyd");
  ASSERT_EQ(shown.size(), 3);
  EXPECT_EQ(shown.begin()->second.name.view(), "Ada");
  EXPECT_EQ(shown.begin()->second.kills, 1);

  match.lab.client(1).leave();
  match.lab.run(3s);
  EXPECT_EQ(shown.size(), 2);
}

TEST(HowTo, AKillcamShowsTheVictimTheKillersShots) {
  Match<KillcamGame> match;
  std::optional<tb::Playback> killcam;
  match.bob.each_frame = [&](tb::Client& client) {
    if (auto arrived = receive_killcam(client, match.bob.own_game)) killcam = std::move(arrived);
  };
  match.shoot_bob(56, 400ms);
  // The lab is faster than the thread that cuts the clip.
  for (const KillcamGame::Killcam& waiting : match.game.killcams) waiting.clip.wait();
  match.lab.run(3s);

  ASSERT_TRUE(killcam);
  EXPECT_EQ(killcam->followed(), match.lab.client(0).id());
  int headshots = 0;
  while (!killcam->has_ended()) {
    ASSERT_TRUE(killcam->update(10ms));
    for (const auto [event, shot] : killcam->events<Shot>())
      headshots += event.started() && shot.is_headshot ? 1 : 0;
  }
  EXPECT_EQ(headshots, 2);
}

}  // namespace
}  // namespace how_to
