#include <algorithm>
#include <tickback/blocking.hpp>

#include "arena/arena.hpp"
#include "arena/player_move.hpp"
#include "arena/server/recorded_targets.hpp"

namespace arena {
namespace {

using namespace std::chrono_literals;

constexpr int max_bolts = 6;
/// Further off than this at their last snapshot, nobody is in the way. One who runs from there may come too
/// far at a high ping, and is then pushed back.
constexpr float neighbourhood = 112;
constexpr tb::Duration burn_interval = 250ms;
/// Units a second, and faster than the end of a plain jump.
constexpr float loud_landing = 350;

/// Others block a player from where its frame drew them, so that this too is predicted exactly.
tb::Blocking blocking_for(const tb::Step& step, const Player& me, bool is_solid) {
  if (!is_solid) return {me.body.origin, box_of(me), {}};
  const tb::View view = step.view_near<Player>(me.body.origin, neighbourhood);
  const tb::Duration view_age = step.rate().time_of(step.tick()) - step.rate().time_of(view.time());
  tb::Blocking blocking(me.body.origin, box_of(me), view_age);
  for (const auto [id, other] : view.all<Player>()) {
    if (other.alive && view.owner(id)) blocking.add(other.body.origin, other.body.velocity, box_of(other));
  }
  return blocking;
}

bool is_seen_occupied(const tb::Step& step, const tb::Spawn& spawn) {
  bool is_occupied = false;
  const tb::View view = step.view_near<Player>(spawn.origin, neighbourhood);
  for (const auto [id, other] : view.all<Player>())
    is_occupied = is_occupied || (other.alive && are_in_each_others_way(spawn.origin, other.body.origin));
  return is_occupied;
}

/// It goes by the player's frame, so that it is predicted exactly. Players who fall in one tick cannot see
/// where the others will land, so each begins its search at another spawn.
const tb::Spawn& spawn_after_a_fall(const tb::Step& step, const std::vector<tb::Spawn>& spawns) {
  const std::size_t first = static_cast<std::size_t>(step.tick().number) + step.client().seat;
  for (std::size_t i = 0; i < spawns.size(); ++i) {
    const tb::Spawn& spawn = spawns[(first + i) % spawns.size()];
    if (!is_seen_occupied(step, spawn)) return spawn;
  }
  return spawns[first % spawns.size()];
}

float liquid_damage_a_second(tb::Contents contents) {
  return contents == tb::Contents::lava ? 60 : contents == tb::Contents::slime ? 16 : 0;
}

void emit_movement_noises(tb::Step& step, const tb::quake::Body& before, const tb::quake::Body& after,
                          const Input& input) {
  if (input.jump && before.on_ground && !after.on_ground && after.velocity.z > 0)
    step.emit(Noise{Sound::jump, after.origin});
  if (!before.on_ground && after.on_ground && before.velocity.z < -loud_landing)
    step.emit(Noise{Sound::land, after.origin});
}

bool is_on_its_feet(const Player& player) { return player.alive || player.is_collapsing; }

void die(Player& me, tb::Tick tick) {
  me.is_collapsing = false;
  if (std::exchange(me.alive, false)) me.died_at = tick;
}

}  // namespace

void Arena::describe(tb::Types& types) const {
  constexpr tb::Reckoning reckoning{.mode = tb::Reckoning::Mode::clients_choice};
  types.command<Input>("input");
  types.entity<Player>("player", {.per_client = 1, .unowned = RecordedTargets::max_targets}, hitboxes_of);
  types.reckon<Player>(reckoning,
                       [this](Player& player, float seconds) { extrapolate(player, seconds, *level_); });
  types.place<Player>([this](Player& player, const tb::View& view) {
    if (player.ride.is_attached())
      player.body.origin = tb::place_rider(player.ride, world_in(view, *level_), player.body.origin);
  });
  types.entity<Bolt>("bolt", {.per_client = max_bolts});
  types.reckon<Bolt>(reckoning);
  types.entity<Item>("item", {.unowned = max_items});
  tb::describe_movers(types);
  types.tuning<Tuning>("tuning");
  types.effect<Knock>("knock");
  types.effect<Collapse>("collapse");

  types.event<Shot>("shot");
  types.event<Blast>("blast");
  types.event<Kill>("kill", tb::Audience::everyone);
  types.event<Run>("run");
  types.event<Noise>("noise");
  types.event<Hurt>("hurt", tb::Audience::owner);
  types.event<Grab>("grab", tb::Audience::owner);
  types.event<Gain>("gain", tb::Audience::owner);

  types.message<Say>("say");
  types.message<Mark>("mark");
  types.message<Give>("give");
  types.message<ChooseSide>("choose_side");
  types.message<WatchHitboxes>("watch_hitboxes");
  types.message<Chat>("chat");
  types.message<Marker>("marker");
  types.message<TestedShot>("tested_shot");
  types.message<Profile>("profile");
  types.message<Scores>("scores");
  types.message<MatchState>("match");
  types.message<WatchKillcams>("watch_killcams");
  types.message<KillcamPiece>("killcam_piece");
  types.message<Refusal>("refusal");
}

tb::Result<> Arena::load(tb::Bytes blob) {
  return levels_.unpack(blob).map([&](std::shared_ptr<const Level> level) { level_ = std::move(level); });
}

void Arena::step(tb::Step& step) const {
  for (auto [id, me] : step.own<Player>()) {
    const auto& input = step.input<Input>();
    me.aim = camera_of(me, input.aim);
    if (me.side == Side::spectator) {
      fly_spectator(me, input, *level_, step.dt());
    } else {
      for (const auto [applied_at, knock] : step.effects<Knock>())
        set_velocity(me, me.body.velocity + knock.push, level_->rules.movement);
      for (const auto [applied_at, collapse] : step.effects<Collapse>()) {
        if (collapse.life == id) me.alive = me.is_collapsing = false;
      }
      move(step, me, is_on_its_feet(me) ? input : Input{});
    }
    if (level_->rules.mode == Mode::deathmatch) grab_items(step, me, level_->items);
    fly_bolts(step, me);
    pull_trigger(step, id, me, input);
  }
}

void Arena::move(tb::Step& step, Player& me, const Input& input) const {
  const Rules& rules = level_->rules;
  if (level_->is_below(me.body.origin)) {
    if (rules.mode == Mode::deathmatch) return die(me, step.tick());
    const tb::Spawn& spawn = spawn_after_a_fall(step, level_->map.spawns);
    return teleport_to(me, {spawn.origin, spawn.yaw}, rules.movement);
  }

  tb::MovingWorld world = world_in(step, *level_);
  const tb::Carried carried = world.carry(me.body.origin, me.body.velocity, box_of(me));
  me.body.origin = carried.origin;
  me.turned = tb::wrap_degrees(me.turned + carried.turn);
  me.aim.yaw = tb::wrap_degrees(me.aim.yaw + carried.turn);
  if (carried.fate != tb::Carried::Fate::free) ++me.teleports;

  const tb::Blocking blocking = blocking_for(step, me, rules.mode == Mode::deathmatch && is_on_its_feet(me));
  const tb::quake::Body before = me.body;
  if (move_player(
          me, input,
          {*level_, step.tuning<Tuning>(), world, blocking.boxes(), step.rate().time_of(tb::Tick{1})}))
    step.emit(Run{});
  me.body.origin = blocking.push_out(me.body.origin, world, step.dt());
  if (is_on_its_feet(me)) emit_movement_noises(step, before, me.body, input);
  tb::update_ride(me.ride, world, me.body.origin, box_of(me), step.dt());
  if (is_on_its_feet(me))
    apply_triggers(step, me,
                   world.touch({carried.origin, me.body.origin, box_of(me), me.aim.yaw, input.use,
                                gravity_in_flight(rules, step.tuning<Tuning>())}),
                   world);
}

void Arena::apply_triggers(tb::Step& step, Player& me, const tb::Touched& touched,
                           const tb::MovingWorld& world) const {
  const Rules& rules = level_->rules;
  if (touched.teleport) {
    teleport_to(me, *touched.teleport, rules.movement);
    step.emit(Noise{Sound::teleport, me.body.origin});
  }
  if (touched.push) {
    // A pad pushes for as long as it is touched, and sounds only at the start.
    const bool is_new = tb::distance(me.body.velocity, *touched.push) > tb::length(*touched.push) / 2;
    if (is_new) step.emit(Noise{Sound::jump_pad, me.body.origin});
    set_velocity(me, *touched.push, rules.movement);
  }
  if (rules.mode == Mode::practice || step.tick().number % step.rate().ticks_in(burn_interval) != 0) return;

  const tb::Vec3 feet = me.body.origin + tb::Vec3{0, 0, box_of(me).min.z + 1};
  const float damage = (touched.damage + liquid_damage_a_second(world.contents(feet))) *
                       static_cast<float>(tb::to_seconds(burn_interval));
  me.burns += static_cast<std::uint8_t>(std::clamp<float>(damage + 0.5F, 0, full_health));
}

}  // namespace arena
