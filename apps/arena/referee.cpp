#include <algorithm>
#include <limits>
#include <tickback/server.hpp>

#include "arena/arena.hpp"
#include "arena/recorded_targets.hpp"

namespace arena {
namespace {

using namespace std::chrono_literals;

constexpr tb::Duration time_dead = 2s;
/// Units a second, for each point of damage.
constexpr float knockback = 3;

float distance_to_nearest_player(tb::Server& server, tb::Vec3 point) {
  float nearest = std::numeric_limits<float>::max();
  for (const auto [id, player] : server.all<Player>()) {
    if (player.alive) nearest = std::min(nearest, tb::distance(player.body.origin, point));
  }
  return nearest;
}

}  // namespace

void Arena::begin(tb::Server& server) {
  if (hosting_.targets != nullptr) hosting_.targets->spawn(server);
}

void Arena::join(tb::Server& server, tb::ClientId client) {
  Player player;
  place(player, choose_spawn(server));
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
  for (const auto [event, shot] : server.events<Shot>()) {
    for (std::size_t i = 0; i < shot.victims.size(); ++i) {
      hurt(server, event.source, shot.weapon, shot.victims[i], shot.damage[i]);
    }
  }
  for (auto [id, player] : server.all<Player>()) {
    if (!server.owner(id)) continue;
    if (player.alive && is_out_of_the_world(player)) kill(server, player, {{}, server.owner(id)});
    if (player.alive || server.tick() < player.respawn_at) continue;
    place(player, choose_spawn(server));
    player.alive = true;
    player.health = full_health;
    server.respawn(id);
  }
}

void Arena::kill(tb::Server& server, Player& victim, const Kill& how) {
  victim.alive = false;
  victim.health = 0;
  victim.respawn_at = server.tick() + server.rate().ticks_in(time_dead);
  if (Player* killer = how.killer ? server.owned_by<Player>(how.killer).first() : nullptr) ++killer->frags;
  server.emit(how);
  ++deaths_;
}

void Arena::hurt(tb::Server& server, tb::ClientId shooter, Weapon weapon, tb::EntityId victim, int damage) {
  Player* player = server.find<Player>(victim);
  const Player* from = server.owned_by<Player>(shooter).first();
  if (player == nullptr || !player->alive || !server.owner(victim)) return;
  player->body.velocity +=
      tb::normalize(player->body.origin - from->body.origin) * (knockback * static_cast<float>(damage));
  player->health -= damage;
  if (player->health <= 0) kill(server, *player, {shooter, server.owner(victim), weapon});
}

const tb::Spawn& Arena::choose_spawn(tb::Server& server) {
  // The lonelier of two: seldom on top of anyone, and never the same every time.
  const std::vector<tb::Spawn>& spawns = level_->map.spawns;
  const tb::Spawn& one = spawns[random_.below(static_cast<std::uint32_t>(spawns.size()))];
  const tb::Spawn& other = spawns[random_.below(static_cast<std::uint32_t>(spawns.size()))];
  return distance_to_nearest_player(server, one.origin) >= distance_to_nearest_player(server, other.origin)
             ? one
             : other;
}

}  // namespace arena
