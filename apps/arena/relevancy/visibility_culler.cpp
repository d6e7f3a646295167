#include "arena/relevancy/visibility_culler.hpp"

#include <algorithm>
#include <cmath>

#include "arena/shared/weapons.hpp"

namespace arena {
namespace {

float seconds_in(tb::Duration span) { return static_cast<float>(tb::to_seconds(span)); }

bool is_within(tb::Vec3 a, tb::Vec3 b, float range) { return tb::dot(a - b, a - b) < range * range; }

/// A box around the eyes of any body within `bodies`.
tb::Bounds eyes_within(const tb::Bounds& bodies) {
  return {bodies.min + tb::Vec3{15, 15, 19}, bodies.max - tb::Vec3{15, 15, 0}};
}

tb::MovementLimits movement_limits(const Rules& rules, const Tuning& tuning) {
  if (rules.movement == Movement::quake) return tb::limits_of(tuning.physics);
  if (rules.movement == Movement::doom) return tb::limits_of(rules.doom);
  tb::blitz::Settings blitz = rules.blitz;
  blitz.scale = tuning.blitz_scale;
  return tb::limits_of(blitz);
}

}  // namespace

VisibilityCuller::VisibilityCuller(const Level& level, const tb::Server& server)
    : level_(&level),
      occluders_(level.occluders ? *level.occluders : tb::Occluders(level.map)),
      predictor_(level.map, occluders_, movement_limits(level.rules, level.rules.tuning())),
      seats_(static_cast<std::size_t>(server.config().max_clients)),
      linger_ticks_(static_cast<std::uint32_t>(server.rate().ticks_in(linger))),
      recheck_ticks_(static_cast<std::uint32_t>(server.rate().ticks_in(recheck_after))),
      pairs_(seats_),
      noises_(seats_),
      corpses_(seats_),
      lookouts_(static_cast<std::size_t>(server.config().tasks.count)) {
  for (std::vector<Pair>& pairs : pairs_) pairs.reserve(std::min(seats_, usual_pairs));
  for (Lookout& lookout : lookouts_) lookout.reaches.resize(seats_ * leads_kept);
}

void VisibilityCuller::note_tick(tb::Server& server) {
  predictor_.set_limits(movement_limits(level_->rules, server.tuning<Tuning>()));
  const tb::Tick until = server.tick() + server.rate().ticks_in(noise_duration);
  for (const auto [event, shot] : server.events<Shot>()) noises_[event.source.seat].shot_until = until;
  for (const auto [event, noise] : server.events<Noise>()) {
    if (event.source) noises_[event.source.seat].noise_until = until;
  }
  for (const auto [id, player] : server.all<Player>()) {
    const tb::ClientId owner = server.owner(id);
    if (owner && !player.alive && player.side != Side::spectator)
      corpses_[owner.seat] = {player.body.origin, server.tick() + linger_ticks_};
  }
}

float VisibilityCuller::blast_in(tb::Server& server, tb::ClientId client, const Player& player) const {
  constexpr float never = 60, blast_radius = 300;
  if (level_->rules.mode == Mode::practice || !player.alive) return never;
  for (const auto [id, bolt] : server.owned_by<Bolt>(client)) {
    if (bolt.weapon != Weapon::laser && is_within(bolt.flight.position, player.body.origin, blast_radius))
      return 0;
  }
  // A weapon is changed in no time, so having a rocket is enough.
  return can_fire(player, Weapon::rocket) ? static_cast<float>(player.cooldown) * server.rate().dt() : never;
}

tb::Reach VisibilityCuller::predict(tb::Server& server, tb::ClientId client, const Player& player,
                                    float seconds) const {
  constexpr float rocket_jump_speed = 450;  // After gravity and friction.
  const float knockback = rocket_jump_speed * std::max(0.F, seconds - blast_in(server, client, player));
  return predictor_.predict(player.body.origin, player.body.velocity, seconds, knockback);
}

void VisibilityCuller::look_from(tb::Server& server, const tb::Viewer& viewer, const Player& me) {
  Lookout& from = lookouts_[viewer.task];
  from.now = server.tick();
  from.ears = me.body.origin;
  from.others_lead = (viewer.others_lead + lead_step - tb::Duration{1}) / lead_step * lead_step;
  std::erase_if(pairs_[viewer.client.seat], [&](const Pair& pair) {
    return static_cast<std::uint32_t>(from.now.number) - pair.asked_at > linger_ticks_;
  });

  const float lead = seconds_in(viewer.own_lead);
  from.eyes = predict(server, viewer.client, me, lead);
  // In practice, one who falls out of the world puts itself back at any spawn.
  from.sees_all = level_->rules.mode == Mode::practice && level_->is_below(from.eyes[0].min);
  if (me.next_spawn) predictor_.add_arrival(from.eyes, {me.next_spawn->origin, me.next_spawn->yaw}, lead);
  if (const Corpse& corpse = corpses_[viewer.client.seat]; me.alive && from.now < corpse.watched_until)
    predictor_.add_arrival(from.eyes, {corpse.origin, 0}, 0);
  for (tb::Bounds& box : from.eyes) box = eyes_within(box);
}

const tb::Reach& VisibilityCuller::reach_of(tb::Server& server, Lookout& from, tb::ClientId owner,
                                            const Player& enemy) const {
  KeptReach& kept =
      from.reaches[static_cast<std::size_t>(from.others_lead / lead_step) % leads_kept * seats_ + owner.seat];
  if (kept.tick != from.now || kept.lead != from.others_lead)
    kept = {from.now, from.others_lead, predict(server, owner, enemy, seconds_in(from.others_lead))};
  return kept.reach;
}

VisibilityCuller::Pair& VisibilityCuller::pair_of(const tb::Viewer& viewer, tb::ClientId enemy) {
  std::vector<Pair>& pairs = pairs_[viewer.client.seat];
  auto pair = std::ranges::lower_bound(pairs, enemy.seat, {}, [](const Pair& one) { return one.enemy.seat; });
  if (pair == pairs.end() || pair->enemy != enemy) pair = pairs.insert(pair, {enemy});
  pair->asked_at = static_cast<std::uint32_t>(lookouts_[viewer.task].now.number);
  return *pair;
}

bool VisibilityCuller::hears(const Lookout& from, tb::ClientId owner, tb::Vec3 place) const {
  const Noises& noises = noises_[owner.seat];
  return is_within(from.ears, place,
                   from.now < noises.shot_until    ? shot_range
                   : from.now < noises.noise_until ? noise_range
                                                   : near);
}

bool VisibilityCuller::may_see(const Lookout& from, std::span<const tb::Bounds> places,
                               tb::Occluders::Hint& hint) const {
  if (from.sees_all || !occluders_.hides(from.eyes[0], places[0], hint)) return true;
  // The rest are beyond teleporters, and too rare to keep hints for.
  for (std::size_t pair = 1; pair < from.eyes.size() * places.size(); ++pair) {
    if (!occluders_.hides(from.eyes[pair / places.size()], places[pair % places.size()])) return true;
  }
  return false;
}

bool VisibilityCuller::notices(tb::Server& server, const tb::Viewer& viewer, tb::ClientId owner,
                               const Player& enemy) {
  Lookout& from = lookouts_[viewer.task];
  if (hears(from, owner, enemy.body.origin)) return true;
  Pair& pair = pair_of(viewer, owner);
  const auto now = static_cast<std::uint32_t>(from.now.number);
  // Lingering must not give away where an enemy has respawned or teleported to.
  const bool lingers =
      pair.was_noticed && pair.teleports == enemy.teleports && now - pair.noticed_at < linger_ticks_;
  if (lingers && now - pair.noticed_at < recheck_ticks_) return true;
  if (!may_see(from, reach_of(server, from, owner, enemy), pair.hint)) return pair.was_noticed = lingers;
  pair.noticed_at = now;
  pair.teleports = enemy.teleports;
  return pair.was_noticed = true;
}

bool VisibilityCuller::notices(const tb::Viewer& viewer, tb::ClientId owner, const Bolt& bolt) {
  const Lookout& from = lookouts_[viewer.task];
  constexpr float size = 16;
  const tb::Flight& flight = bolt.flight;
  if (is_within(from.ears, flight.position, noise_range)) return true;
  // A bolt keeps a time of its own, so it may be drawn short of where it is as well as beyond.
  const float seconds = seconds_in(from.others_lead);
  tb::Vec3 speed{std::abs(flight.velocity.x), std::abs(flight.velocity.y), std::abs(flight.velocity.z)};
  if (const std::optional<tb::Ballistics>& kind = spec_of(bolt.weapon).bolt; kind && kind->bounce > 0)
    speed = tb::Vec3{1, 1, 1} * (tb::length(speed) + tb::length(kind->gravity) * seconds);
  const tb::Vec3 half = speed * seconds + tb::Vec3{size, size, size};
  const tb::Bounds path =
      occluders_.confine({flight.position - half, flight.position + half}, flight.position);
  return may_see(from, {&path, 1}, pair_of(viewer, owner).bolt_hint);
}

}  // namespace arena
