// Flies three duels in the lab at 250 ms of ping, and checks each bolt against the frames that its shooter
// drew.

#include <algorithm>
#include <cstdio>
#include <map>
#include <tickback/lab.hpp>

#include "racer.hpp"

using namespace std::chrono_literals;

namespace racer {
namespace {

using Kind = tb::Impact::Kind;

/// What a shooter saw of its own bolts.
struct Tally {
  int fired = 0;
  std::map<Kind, int> on_screen, on_server;
  float muzzle_error = 0;    ///< The most, between a drawn muzzle and where the server started the bolt.
  float least_lead = limit;  ///< Of a bolt ahead of its shooter, as either craft drew the two.
};

class Flier : public tb::Pilot {
 public:
  tb::Game& game() override { return race; }
  void before_frame(tb::Client& client, tb::Time /*now*/) override { client.input(input); }

  void after_frame(tb::Client& client, tb::Time now) override {
    const tb::View view = client.view();
    const auto* me = view.self<Craft>();
    if (me == nullptr) return;
    frames_[client.frame()] = {view.own_time(), me->barrel(client.look<Input>().aim), view.hitboxes()};
    watch_events(client);
    for (const auto [id, craft] : view.all<Craft>()) draw_bolts_of(craft, view.owner(id), view, now);
    for (const auto [id, rival] : view.all<Craft>()) {
      if (&rival != me && fly) fly(input, *me, rival);
    }
  }

  Race race;
  Input input;
  std::function<void(Input&, const Craft& me, const Craft& rival)> fly;
  Tally tally;

 private:
  struct Frame {
    tb::Moment time;
    tb::Barrel barrel;
    tb::Hitboxes hitboxes;
  };

  /// A bolt flown through every frame that was drawn, with no help from the step.
  struct Ghost {
    tb::Flight flight;
    std::uint64_t frame;
  };

  void watch_events(const tb::Client& client) {
    for (const auto [event, fired] : client.events<Fired>()) {
      if (event.source != client.id()) continue;
      const Frame& frame = frames_.at(event.frame);
      tally.muzzle_error = std::max(tally.muzzle_error, tb::distance(fired.from, frame.barrel.muzzle));
      if (!event.started()) continue;
      ++tally.fired;
      Ghost& ghost = ghosts_.emplace_back(Ghost{{}, event.frame});
      static_cast<void>(
          tb::launch(ghost.flight, frame.time, frame.barrel, bolt_ballistics, race.world, frame.hitboxes));
    }
    for (const auto [event, landed] : client.events<Landed>()) {
      if (event.source == client.id() && event.confirmed()) ++tally.on_server[landed.kind];
    }
    std::erase_if(ghosts_, [&](Ghost& ghost) { return has_landed(ghost, client); });
  }

  bool has_landed(Ghost& ghost, const tb::Client& client) {
    for (; ghost.frame < client.frame(); ++ghost.frame) {
      const Frame& next = frames_.at(ghost.frame + 1);
      const tb::Impacts impacts = tb::fly(ghost.flight, next.time, client.rate(), bolt_ballistics, race.world,
                                          frames_.at(ghost.frame).hitboxes, next.hitboxes);
      if (impacts.ended) return ++tally.on_screen[impacts.all[0].kind] > 0;
    }
    return false;
  }

  void draw_bolts_of(const Craft& shooter, tb::ClientId owner, const tb::View& view, tb::Time now) {
    for (const auto [id, bolt] : view.all<Bolt>()) {
      if (view.owner(id) != owner) continue;
      const tb::Vec3 position = tb::position_in(view, id, bolt.flight, bolt_ballistics, race.world);
      const tb::Departure& departure =
          departures_.try_emplace(id, now, shooter.barrel({}).muzzle, position).first->second;
      tally.least_lead = std::min(tally.least_lead, tb::dot(departure.drawn(now, position) - shooter.position,
                                                            tb::normalize(shooter.velocity)));
    }
  }

  std::map<std::uint64_t, Frame> frames_;
  std::vector<Ghost> ghosts_;
  std::map<tb::EntityId, tb::Departure> departures_;
};

/// Where to point for a bolt to meet a rival that holds its course.
tb::Angles intercept(const Craft& me, const Craft& rival, tb::Vec3 miss_by = {}) {
  const tb::Vec3 by_next_frame = (rival.velocity - me.velocity) / static_cast<float>(tb::Seat{}.fps);
  const tb::Vec3 gap = rival.position + by_next_frame + miss_by - me.barrel({}).muzzle;
  const float speed = bolt_ballistics.speed + cruise_speed;
  float seconds = 0;
  for (int guess = 0; guess < 40; ++guess) seconds = tb::length(gap + rival.velocity * seconds) / speed;
  return tb::angles_of(gap + rival.velocity * seconds);
}

struct Duel {
  const char* name;
  int tick_rate;
  Craft rival;  ///< From the shooter, which heads along +x.
  tb::Duration firing;
  bool weaves = false, has_wall = false;
};

Tally fly(const Duel& duel) {
  constexpr tb::Vec3 start{-20'000, 50'000, 0};
  Race judge;
  std::array<Flier, 2> fliers;
  if (duel.has_wall) {
    // A centimetre thick, and lengthwise between the two.
    const std::array wall{tb::box_brush({{-30'000, 50'020, -50}, {30'000, 50'020.01F, 50}})};
    judge.world = fliers[0].race.world = fliers[1].race.world = tb::World(wall);
  }
  tb::Lab lab = tb::Lab::create(judge, {.tick_rate = duel.tick_rate}).value();
  for (Flier& flier : fliers) lab.add(flier, tb::Seat::with(250ms)).value();
  lab.run_until_playing();
  lab.run(2s);
  Craft& shooter = *lab.server().owned_by<Craft>(lab.client(0).id()).first();
  Craft& rival = *lab.server().owned_by<Craft>(lab.client(1).id()).first();
  rival = duel.rival;
  rival.position += start;
  shooter.position = start;
  lab.run(1s);

  tb::Random random(1);
  fliers[0].fly = [&](Input& input, const Craft& me, const Craft& target) {
    // A shot goes where the last frame looked, so the aim comes a frame before the trigger.
    input.fire = input.aim != tb::Angles{};
    input.aim = intercept(me, target, {0, 0, duel.weaves && random.chance(0.3) ? 6.F : 0});
  };
  if (duel.weaves)
    fliers[1].fly = [](Input& input, const Craft& me, const Craft& /*rival*/) {
      input.steer = me.position.y > start.y ? -0.1F : 0.1F;
    };
  lab.run(duel.firing);
  fliers[0].fly = nullptr;
  fliers[0].input.fire = false;
  lab.run(4s);
  // Others draw a bolt where a wall stopped it until they hear that it is gone, and the craft fly on past it.
  Tally& tally = fliers[0].tally;
  if (!duel.has_wall) tally.least_lead = std::min(tally.least_lead, fliers[1].tally.least_lead);
  return tally;
}

}  // namespace
}  // namespace racer

int main() {
  using racer::Kind;
  const auto craft = [](tb::Vec3 position, float yaw) {
    return racer::Craft{position, {}, tb::rotation({0, 0, 1}, yaw), {}};
  };
  const std::array duels{racer::Duel{"a chase, at 128 Hz", 128, craft({400, 2, 0}, 0), 20s, true},
                         racer::Duel{"a crossing craft, at 20 Hz", 20, craft({4000, -3000, 0}, 90), 1200ms},
                         racer::Duel{"a 1 cm wall, at 20 Hz", 20, craft({400, 40, 0}, 0), 5s, false, true}};
  bool fine = true;
  for (const racer::Duel& duel : duels) {
    racer::Tally tally = racer::fly(duel);
    const Kind expected = duel.has_wall ? Kind::wall : Kind::entity;
    fine = fine && tally.on_screen == tally.on_server && tally.muzzle_error < 0.01F && tally.least_lead > 0 &&
           (duel.weaves ? tally.on_server[expected] > 0 : tally.on_server[expected] == tally.fired) &&
           tally.fired > 0;
    std::printf(
        "%-28s %2d bolts; hits: %2d on screen, %2d on the server; %2d on the wall; muzzle error %.3f m; "
        "least lead %.1f m\n",
        duel.name, tally.fired, tally.on_screen[Kind::entity], tally.on_server[Kind::entity],
        tally.on_server[Kind::wall], static_cast<double>(tally.muzzle_error),
        static_cast<double>(tally.least_lead));
  }
  return fine ? 0 : 1;
}
