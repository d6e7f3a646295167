#include "apps/arena/screen_witness.hpp"

#include <algorithm>
#include <set>

#include "arena/bots/bot.hpp"

namespace arena::test {
namespace {

constexpr std::size_t most_frames = 256;

std::uint64_t id_of(const Bolt& bolt) {
  return tb::CapturedShot::id_of(bolt.flight.launched.tick(), tb::CapturedShot::first_projectile);
}

tb::Ray last_ray_of(const tb::Flight& flight) { return {flight.position, tb::normalize(flight.velocity)}; }

}  // namespace

void ScreenWitness::capture(const tb::Client& client, const Level& level) {
  const tb::View view = client.view();
  const auto* me = view.self<Player>();
  if (me == nullptr) return;
  Frame& frame = add_frame(client);
  frame.number = client.frame();
  frame.time = view.own_time();
  frame.eye = eye_of(*me);
  frame.velocity = me->body.velocity;
  frame.camera = camera_of(*me, client.look<Input>().aim);
  frame.world = copy_world_in(view, level, frame.mover_runs);
  frame.hitboxes = view.hitboxes();
  describe_frame(view, frame.record);
  frame.numbers.clear();
  for (const auto [id, player] : view.all<Player>()) frame.numbers.emplace_back(id, number_of(id, view));
}

ScreenWitness::Frame& ScreenWitness::add_frame(const tb::Client& client) {
  // A replay can start a shot that was aimed a round trip ago, or longer if packets were lost.
  const tb::LinkStats link = client.stats().link;
  const tb::Duration needed = 2 * link.round_trip + 8 * link.jitter + std::chrono::milliseconds(60);
  const std::uint64_t oldest_needed = client.frame_of(client.tick() - client.rate().ticks_in(needed) - 2);
  const bool reuses =
      frames_.size() == most_frames || (!frames_.empty() && frames_.front()->number < oldest_needed);
  frames_.push_back(reuses ? std::move(frames_.front()) : std::make_unique<Frame>());
  if (reuses) frames_.pop_front();
  return *frames_.back();
}

ScreenWitness::Frame* ScreenWitness::find(std::uint64_t number) {
  const auto found = std::ranges::lower_bound(frames_, number, {}, &Frame::number);
  return found != frames_.end() && (*found)->number == number ? found->get() : nullptr;
}

void ScreenWitness::judge_shots(const tb::Client& client) {
  for (const auto [event, shot] : client.events<Shot>()) {
    // One that was not predicted has no frame, and will show as fired on the server only.
    Frame* frame = event.started() ? find(event.frame) : nullptr;
    if (frame != nullptr) fire(*frame, shot.weapon, {frame->eye, frame->camera, client.id(), event.tick});
  }
  std::erase_if(bolts_, [&](Followed& followed) { return !follow(followed, client); });
}

void ScreenWitness::fire(Frame& frame, Weapon weapon, const Muzzle& muzzle) {
  const WeaponSpec& spec = spec_of(weapon);
  if (spec.bolt) {
    Bolt bolt{{}, weapon, muzzle.tick};
    const tb::Impacts impacts = tb::launch(bolt.flight, frame.time, barrel_of(muzzle, frame.velocity),
                                           *spec.bolt, *frame.world, frame.hitboxes);
    bolt_commands_[id_of(bolt)] = muzzle.tick;
    if (impacts.ended) return report(frame, id_of(bolt), last_ray_of(bolt.flight), impacts.all[0].entity);
    return bolts_.push_back({bolt, muzzle.tick});
  }
  for (std::uint32_t pellet = 0; pellet < spec.pellets; ++pellet) {
    const tb::Ray ray = pellet_ray(weapon, muzzle, pellet);
    report(frame, tb::CapturedShot::id_of(muzzle.tick, pellet), ray,
           frame.hitboxes.raycast(ray, *frame.world).entity);
  }
}

bool ScreenWitness::follow(Followed& followed, const tb::Client& client) {
  Bolt& bolt = followed.bolt;
  for (; followed.flown_to < client.tick(); ++followed.flown_to) {
    const Frame* before = find(client.frame_of(followed.flown_to));
    Frame* frame = find(client.frame_of(followed.flown_to + 1));
    if (before == nullptr || frame == nullptr) continue;
    const tb::Impacts impacts = tb::fly(bolt.flight, frame->time, client.rate(), *spec_of(bolt.weapon).bolt,
                                        *frame->world, before->hitboxes, frame->hitboxes);
    if (!impacts.ended) continue;
    report(*frame, id_of(bolt), last_ray_of(bolt.flight), impacts.all[0].entity);
    return false;
  }
  return true;
}

void ScreenWitness::report(Frame& frame, std::uint64_t shot, const tb::Ray& ray, tb::EntityId hit) const {
  frame.record.shot = shot;
  frame.record.ray = ray;
  frame.record.hit.reset();
  for (const auto& [id, number] : frame.numbers) {
    if (id == hit) frame.record.hit = number;
  }
  sink_(frame.record);
}

tb::Tick ScreenWitness::command_of(std::uint64_t shot) const {
  const auto bolt = bolt_commands_.find(shot);
  if (bolt != bolt_commands_.end()) return bolt->second;
  return {static_cast<std::int64_t>(shot / tb::CapturedShot::id_of({1}, 0))};
}

WitnessedResults run_witnessed(Trial trial) {
  tb::ShotJudge judge;
  std::map<std::uint32_t, ScreenWitness> by_seat;
  std::set<std::pair<std::uint32_t, tb::Tick>> dead_triggers;
  const ShotSink add = [&](const tb::ShotRecord& record) { judge.add(record); };
  trial.shots = [&](const tb::ShotRecord& record) {
    if (record.side == tb::ShotRecord::Side::server) add(record);
  };
  trial.dead_trigger = [&](tb::ClientId client, tb::Tick tick) { dead_triggers.emplace(client.seat, tick); };
  trial.frames = [&](const Bot& bot, const tb::Client& client, const Level& level) {
    if (client.view().self<Player>() == nullptr) return;
    ScreenWitness& witness = by_seat.try_emplace(client.id().seat, add).first->second;
    witness.judge_shots(client);
    if (bot.is_firing(client) || witness.follows_bolts()) witness.capture(client, level);
  };
  WitnessedResults results{run_trial(std::move(trial)).value(), {}};
  results.captured = std::exchange(results.shots, judge.totals());
  results.cancelled_while_alive = results.shots.cancelled;
  for (const tb::ShotRecord& record : judge.unpaired()) {
    if (record.side == tb::ShotRecord::Side::client)
      results.cancelled_while_alive -=
          dead_triggers.count({record.player, by_seat.at(record.player).command_of(record.shot)});
  }
  return results;
}

}  // namespace arena::test
