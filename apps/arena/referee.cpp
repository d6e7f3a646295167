#include <algorithm>
#include <limits>
#include <tickback/server.hpp>

#include "arena/arena.hpp"
#include "arena/gait.hpp"
#include "arena/recorded_targets.hpp"

namespace arena {
namespace {

using namespace std::chrono_literals;

constexpr tb::Duration time_dead = 2s;

tb::HitPolicy policy_of(const Rules& rules) {
  tb::HitPolicy policy{.dead_may_shoot = rules.dead_may_shoot};
  if (rules.max_cover_ms > 0) policy.longest_cover = std::chrono::milliseconds(rules.max_cover_ms);
  return policy;
}

float distance_to_nearest_player(tb::Server& server, tb::Vec3 point) {
  float nearest = std::numeric_limits<float>::max();
  for (const auto [id, player] : server.all<Player>()) {
    if (player.alive) nearest = std::min(nearest, tb::distance(player.body.origin, point));
  }
  return nearest;
}

}  // namespace

void Arena::begin(tb::Server& server) {
  movers_ = {};
  if (hosting_.targets != nullptr) hosting_.targets->spawn(server);
}

void Arena::join(tb::Server& server, tb::ClientId client) {
  Player player;
  spawn(server, player);
  server.spawn(player, client);
  if (hosting_.roster) hosting_.roster(server, client, nullptr);
}

void Arena::leave(tb::Server& server, tb::ClientId client, const tb::Disconnect& why) {
  if (hosting_.roster) hosting_.roster(server, client, &why);
}

void Arena::tick_world(tb::Server& server) {
  if (hosting_.targets != nullptr) hosting_.targets->move(server);
}

void Arena::resolve(tb::Server& server) {
  if (level_->rules.mode == Mode::practice) return;
  for (const auto [event, shot] : server.events<Shot>()) land(server, event, shot);
  for (const auto [event, blast] : server.events<Blast>()) land(server, event, blast);
  share_movers(server);

  for (auto [id, player] : server.all<Player>()) {
    if (player.alive || !server.owner(id)) continue;
    if (!player.mourned) mourn(server, player, {{}, server.owner(id)});
    if (server.tick() - player.died_at < server.rate().ticks_in(time_dead)) continue;
    spawn(server, player);
    server.respawn(id);
  }
}

void Arena::land(tb::Server& server, const tb::Event& event, const Shot& shot) {
  const Player& shooter = *server.owned_by<Player>(event.source).first();
  const tb::HitPolicy policy = policy_of(level_->rules);

  for (std::size_t i = 0; i < shot.victims.size(); ++i) {
    Player* victim = server.find<Player>(shot.victims[i]);
    const tb::HitClaim claim{event, eye_of(shooter), shot.victims[i],
                             shooter.alive ? std::nullopt : std::optional(shooter.died_at)};
    const tb::MovingWorld world = level_->at(movers_, server.rate(), tb::Moment::at(server.tick()));
    if (victim == nullptr || server.rule_on(claim, policy, world) != tb::HitRuling::stands) continue;
    hurt(server, {event.source, server.owner(shot.victims[i]), shot.weapon}, *victim, shot.damage[i],
         shooter.body.origin);
  }
}

void Arena::land(tb::Server& server, const tb::Event& event, const Blast& blast) {
  const WeaponSpec& spec = spec_of(blast.weapon);
  const tb::MovingWorld world = level_->at(movers_, server.rate(), tb::Moment::at(server.tick()));
  // A bolt outlives its shooter, so only cover can refuse it.
  const bool is_direct =
      blast.victim && server.rule_on({event, blast.point, blast.victim}, policy_of(level_->rules), world) ==
                          tb::HitRuling::stands;
  for (auto [id, player] : server.all<Player>()) {
    if (server.owner(id) == event.source) continue;
    const float share =
        is_direct && id == blast.victim ? 1 : tb::splash(blast.point, player.body.origin, *spec.bolt, world);
    hurt(server, {event.source, server.owner(id), blast.weapon}, player,
         static_cast<int>(share * static_cast<float>(spec.damage)), blast.point);
  }
}

void Arena::hurt(tb::Server& server, const Kill& cause, Player& victim, int damage, tb::Vec3 from) {
  if (damage == 0 || !victim.alive || !cause.victim) return;
  knock(victim, from, static_cast<float>(damage), level_->rules.movement);
  victim.health = std::max(0, victim.health - damage);
  if (victim.health > 0) return;
  victim.alive = false;
  victim.died_at = server.tick();
  mourn(server, victim, cause);
}

void Arena::mourn(tb::Server& server, Player& victim, const Kill& cause) {
  victim.mourned = true;
  server.emit(cause);
  ++deaths_;
}

/// Each step has set off doors and lifts in its own player's copy. Now everyone learns of all of them.
void Arena::share_movers(tb::Server& server) {
  for (const auto [id, player] : server.all<Player>()) {
    if (player.movers != movers_) movers_ = tb::merge(movers_, player.movers);
  }
  for (auto [id, player] : server.all<Player>()) player.movers = movers_;
}

void Arena::spawn(tb::Server& server, Player& player) {
  // The lonelier of two: seldom on top of anyone, and never the same every time.
  const std::vector<tb::Spawn>& spawns = level_->map.spawns;
  const tb::Spawn& one = spawns[random_.below(static_cast<std::uint32_t>(spawns.size()))];
  const tb::Spawn& other = spawns[random_.below(static_cast<std::uint32_t>(spawns.size()))];
  const auto [origin, yaw] =
      distance_to_nearest_player(server, one.origin) >= distance_to_nearest_player(server, other.origin)
          ? one
          : other;
  arrive(player, {origin, yaw}, level_->rules.movement);
  player.movers = movers_;
  player.alive = true;
  player.mourned = false;
  player.health = full_health;
}

}  // namespace arena
