#include <fmt/format.h>

#include <algorithm>
#include <tickback/server.hpp>

#include "arena/arena.hpp"
#include "arena/player_move.hpp"
#include "arena/server/recorded_targets.hpp"
#include "arena/server/spawn_choice.hpp"

namespace arena {
namespace {

using namespace std::chrono_literals;

constexpr tb::Duration time_dead = 2s;
/// With `cull_hidden` a spawn is chosen this early, so that those in sight of it are there on the first
/// frame.
constexpr tb::Duration spawn_notice = 300ms;
/// A player cries out once for each so much health lost, and not at every hit.
constexpr int health_a_pain_sound = 25;
constexpr float share_of_own_blast = 0.4F;

tb::HitPolicy policy_of(const Rules& rules, const tb::Server& server) {
  tb::HitPolicy policy{.dead_may_shoot = server.tuning<Tuning>().dead_may_shoot};
  if (rules.max_cover_ms > 0) policy.longest_cover = std::chrono::milliseconds(rules.max_cover_ms);
  return policy;
}

void kill(tb::Server& server, tb::ClientId client, Player& player) {
  player.alive = false;
  player.is_collapsing = server.apply(client, Collapse{server.owned_by<Player>(client).first_key()});
  player.died_at = server.tick();
}

bool are_allies(const Standing& one, const Standing& other) {
  return one.side == other.side && one.side != Side::free;
}

}  // namespace

void Arena::begin(tb::Server& server) {
  culler_.reset();
  killcams_.end_all();
  asking_until_.resize(static_cast<std::size_t>(server.config().max_clients));
  begin_match(server);
  if (level_->rules.mode == Mode::deathmatch) {
    item_manager_.stock(server, level_->items);
    tb::spawn_movers(server, level_->moving);
  }
  if (options_.targets != nullptr) options_.targets->spawn(server);
}

void Arena::join(tb::Server& server, tb::ClientId client) {
  const bool is_new = roster_.find(client) == nullptr;
  if (is_new) roster_.enter(server, client);
  if (Player* held = server.owned_by<Player>(client).first()) {
    take_side(server, client, held->side);
    if (held->alive && is_occupied(server, held->body.origin, *held)) move_to_a_spawn(server, *held);
  } else {
    Player player;
    player.side = take_side(server, client, roster_.find(client)->side);
    spawn(server, player);
    server.spawn(player, client);
  }
  if (is_new && options_.roster) options_.roster(server, client, nullptr);
}

void Arena::leave(tb::Server& server, tb::ClientId client, const tb::Disconnect& why) {
  if (options_.roster) options_.roster(server, client, &why);
  roster_.remove(server, client);
  if (why.reason != tb::Disconnect::Reason::kicked) server.hold_seat(client);
  hitbox_reporter_.watch(client, false);
  killcams_.on_leave(client);
  asking_until_[client.seat] = {};
}

void Arena::tick_world(tb::Server& server) {
  if (options_.targets != nullptr) options_.targets->move(server);
}

void Arena::resolve(tb::Server& server) {
  // In a pause, players can still talk, and see who comes and goes.
  if (std::exchange(resolved_, server.tick()) == server.tick()) {
    handle_requests(server);
    roster_.publish(server, match_);
    return killcams_.update(server, recorder_, rules_.killcams);
  }
  if (level_->rules.mode == Mode::deathmatch) {
    item_manager_.resolve_grabs(server, level_->items, random_);
    for (const auto [event, shot] : server.events<Shot>()) apply_hits(server, event, shot);
    for (const auto [event, blast] : server.events<Blast>()) apply_hits(server, event, blast);
    apply_burns(server);
  }
  handle_requests(server);
  watch_teams(server);
  update_dead_players(server);
  check_limits(server);
  update_culler(server);
  hitbox_reporter_.send(server);
  roster_.publish(server, match_);
  update_recorder(server);
}

void Arena::update_dead_players(tb::Server& server) {
  for (auto [id, player] : server.all<Player>()) {
    if (player.alive || player.side == Side::spectator) continue;
    const tb::ClientId client = server.owner(id);
    if (!client) continue;
    if (!player.death_announced) announce_death(server, player, {{}, client});
    const std::int64_t left = server.rate().ticks_in(time_dead) - (server.tick() - player.died_at);
    if (rules_.cull_hidden && !player.next_spawn && left < server.rate().ticks_in(spawn_notice))
      player.next_spawn = &choose_spawn(server, spawns_for(player, level_->map), player, random_);
    if (left > 0 || killcams_.holds(client)) continue;
    spawn(server, player);
    server.emit(Noise{Sound::spawn, player.body.origin}, client);
    server.respawn(id);
  }
}

void Arena::apply_hits(tb::Server& server, const tb::Event& event, const Shot& shot) {
  const Player& shooter = *server.owned_by<Player>(event.source).first();
  for (std::size_t i = 0; i < shot.victims.size(); ++i) {
    Player* victim = server.find<Player>(shot.victims[i]);
    const tb::HitClaim claim{event, eye_of(shooter), shot.victims[i],
                             shooter.alive ? std::nullopt : std::optional(shooter.died_at)};
    const tb::MovingWorld world = world_in(server, *level_);
    if (!validate_hit(server, claim, world)) continue;
    hurt(server, {event.source, server.owner(shot.victims[i]), shot.weapon}, *victim, shot.damage[i],
         shooter.body.origin);
  }
}

void Arena::apply_hits(tb::Server& server, const tb::Event& event, const Blast& blast) {
  const WeaponSpec& spec = spec_of(blast.weapon);
  const tb::MovingWorld world = world_in(server, *level_);
  const auto strike = [&](tb::EntityId id, Player& player, float share) {
    const float damage = share * static_cast<float>(spec.damage);
    if (server.owner(id) != event.source) {
      hurt(server, {event.source, server.owner(id), blast.weapon}, player, static_cast<int>(damage),
           blast.point);
    } else if (player.alive) {
      player.health = std::max(1, player.health - static_cast<int>(damage * share_of_own_blast));
    }
  };
  // A bolt outlives its shooter, so only cover can refuse it.
  Player* struck = server.find<Player>(blast.victim);
  if (blast.victim && !validate_hit(server, {event, blast.point, blast.victim}, world)) struck = nullptr;
  if (struck != nullptr) strike(blast.victim, *struck, 1);
  if (!spec.bolt || spec.bolt->splash_radius == 0) return;
  for (auto [id, player] : server.all<Player>()) {
    if (&player != struck) strike(id, player, tb::splash(blast.point, player.body.origin, *spec.bolt, world));
  }
}

bool Arena::validate_hit(tb::Server& server, const tb::HitClaim& claim, const tb::MovingWorld& world) {
  using Reason = Refusal::Reason;
  const tb::ClientId owner = server.owner(claim.victim);
  const auto note = [&](Reason reason) {
    recorder_.note(Refusal{claim.shot.source, claim.shot.tick, owner, reason});
  };
  const Player* victim = server.find<Player>(claim.victim);
  if (victim == nullptr) {
    note(Reason::victim_dead);
    return false;
  }
  const tb::HitRuling ruling = server.rule_on(claim, policy_of(rules_, server), world);
  if (ruling != tb::HitRuling::stands) {
    note(ruling == tb::HitRuling::shooter_dead   ? Reason::shooter_dead
         : ruling == tb::HitRuling::behind_cover ? Reason::behind_cover
                                                 : Reason::vetoed);
  } else if (!victim->alive) {
    note(Reason::victim_dead);
  } else if (match_.intermission) {
    note(Reason::intermission);
  } else if (owner && !rules_.friendly_fire &&
             are_allies(*roster_.find(claim.shot.source), *roster_.find(owner))) {
    note(Reason::teammate);
  }
  return ruling == tb::HitRuling::stands;
}

void Arena::hurt(tb::Server& server, const Kill& cause, Player& victim, int damage, tb::Vec3 from) {
  if (damage == 0 || !victim.alive || !cause.victim) return;
  // A stream of small knocks would be a stream of corrections, so those go as effects. A blast throws its
  // victim at once, because the attacker aims the next shot at where the victim flies.
  const tb::Vec3 push = knockback_of(victim, from, static_cast<float>(damage));
  const std::optional<tb::Ballistics>& bolt = spec_of(cause.weapon).bolt;
  if ((bolt && bolt->splash_radius > 0) || !server.apply(cause.victim, Knock{push}))
    set_velocity(victim, victim.body.velocity + push, level_->rules.movement);
  const bool is_ally = are_allies(*roster_.find(cause.killer), *roster_.find(cause.victim));
  if (match_.intermission || (is_ally && !rules_.friendly_fire)) return;

  const int absorbed = std::min(victim.armour, damage / 2);
  const int before = std::exchange(victim.health, std::max(0, victim.health - (damage - absorbed)));
  victim.armour -= absorbed;
  server.emit(Hurt{cause.killer, from, damage}, cause.victim);
  if (victim.health > 0) {
    if (victim.health / health_a_pain_sound != before / health_a_pain_sound)
      server.emit(Noise{Sound::pain, victim.body.origin}, cause.victim);
    return;
  }
  kill(server, cause.victim, victim);
  const int frags = is_ally ? -1 : 1;
  roster_.score(cause.killer, frags, 0);
  if (const Side side = roster_.find(cause.killer)->side; side == Side::red || side == Side::blue)
    (side == Side::red ? match_.red_frags : match_.blue_frags) += frags;
  announce_death(server, victim, cause);
}

void Arena::announce_death(tb::Server& server, Player& victim, const Kill& cause) {
  victim.death_announced = true;
  victim.health = 0;
  server.emit(cause);
  server.emit(Noise{Sound::death, victim.body.origin}, cause.victim);
  ++deaths_;
  killcams_.on_kill(server, cause);
  if (!match_.intermission) roster_.score(cause.victim, 0, 1);
  if (!options_.log) return;
  const std::string_view name = roster_.find(cause.victim)->name.view();
  log(LogTopic::kill, cause.killer ? fmt::format("{} killed {} ({})", roster_.find(cause.killer)->name.view(),
                                                 name, name_of(cause.weapon))
                                   : fmt::format("{} died", name));
}

void Arena::apply_burns(tb::Server& server) {
  for (auto [id, player] : server.all<Player>()) {
    const auto damage =
        static_cast<std::uint8_t>(player.burns - std::exchange(player.burns_taken, player.burns));
    if (damage == 0 || !player.alive) continue;
    player.health = std::max(0, player.health - damage);
    if (player.health == 0) kill(server, server.owner(id), player);
  }
}

void Arena::move_to_a_spawn(tb::Server& server, Player& player) {
  const tb::Spawn* chosen = std::exchange(player.next_spawn, nullptr);
  // Someone may have walked onto a spawn since it was chosen.
  if (chosen == nullptr || is_occupied(server, chosen->origin, player))
    chosen = &choose_spawn(server, spawns_for(player, level_->map), player, random_);
  teleport_to(player, {chosen->origin, chosen->yaw}, level_->rules.movement);
}

void Arena::spawn(tb::Server& server, Player& player) {
  move_to_a_spawn(server, player);
  player.alive = player.side != Side::spectator;
  player.is_collapsing = false;
  player.death_announced = !player.alive;
  for (const Resource resource : all_resources) player.carried(resource) = carried_at_spawn(resource);
}

}  // namespace arena
