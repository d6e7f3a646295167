#include "gameplay/world/trigger_entities.hpp"

#include <algorithm>
#include <cmath>

#include "gameplay/world/names.hpp"
#include "gameplay/world/standing.hpp"

namespace tb::world {
namespace {

constexpr int push_once = 1;  // A bit of `spawnflags`.

std::nullopt_t left_out(const MapEntity& entity, std::string_view why, KeyReader& keys) {
  keys.warnings.add(entity.line, why);
  return std::nullopt;
}

std::optional<Vec3> place_of(const MapEntity* entity, KeyReader& keys) {
  return entity != nullptr ? keys.vector(*entity, "origin") : std::nullopt;
}

/// A pad with a target throws from its own centre, so that the top of the arc is at the target.
std::optional<Trigger> push(const MapEntity& entity, Trigger trigger, const NamedEntities& named,
                            KeyReader& keys) {
  const MapGame& game = keys.game;
  if (keys.flag(entity, game.flags.push_starts_off))
    return left_out(entity, "a push that starts switched off is left out", keys);
  trigger.effect = Trigger::Effect::push;
  const bool is_point = entity.classname == "target_push";
  const bool has_direction =
      entity.find("angle") != nullptr || entity.find("angles") != nullptr || entity.find("speed") != nullptr;
  const bool always_aims = game.textures == MapGame::Textures::scripted && !is_point;
  const std::optional<Vec3> top = place_of(target_of(entity, named), keys);
  if (!top && always_aims && !has_direction)
    return left_out(entity, "a jump pad with no target is left out", keys);
  if (!top || (has_direction && game.textures != MapGame::Textures::scripted)) {
    trigger.once = !is_point && keys.flag(entity, push_once);
    trigger.push = forward(keys.facing(entity)) *
                   ((is_point ? 1 : game.push_scale) * keys.speed(entity, game.push_speed));
    return trigger;
  }
  const Vec3 centre = (trigger.volume.min + trigger.volume.max) / 2;
  const Vec3 way = *top - (is_point ? place_of(&entity, keys).value_or(centre) : centre);
  if (way.z < 1) return left_out(entity, "a jump pad whose target is not above it is left out", keys);
  const float seconds = std::sqrt(2 * way.z / Trigger::usual_gravity);
  trigger.push = {way.x / seconds, way.y / seconds, Trigger::usual_gravity * seconds};
  trigger.is_aimed = true;
  return trigger;
}

std::optional<Trigger> hurt(const MapEntity& entity, Trigger trigger, KeyReader& keys) {
  const MapGame::Flags& flags = keys.game.flags;
  trigger.effect = Trigger::Effect::hurt;
  trigger.damage = Brush::max_coordinate;
  if (entity.classname == "target_kill") return trigger;
  if (keys.flag(entity, flags.hurt_skips_players)) return std::nullopt;
  if (keys.flag(entity, flags.hurt_starts_off))
    return left_out(entity, "a hurt volume that starts switched off is left out", keys);
  const float times = keys.flag(entity, flags.hurt_is_slow) ? 1 : keys.game.hurts_a_second;
  trigger.damage = std::max(0.F, keys.number(entity, "dmg", 5)) * times;
  return trigger;
}

std::optional<Trigger> teleport(const MapEntity& entity, Trigger trigger, const NamedEntities& named,
                                const World& world, KeyReader& keys) {
  if (entity.classname == "trigger_teleport" && keys.flag(entity, keys.game.flags.teleport_skips_players))
    return left_out(entity, "a teleporter that is not for players is left out", keys);
  const MapEntity* exit = target_of(entity, named);
  const std::optional<Vec3> place = place_of(exit, keys);
  if (!place) return left_out(entity, "the teleporter has no destination and is left out", keys);
  const Vec3 origin = *place + Vec3{0, 0, keys.game.teleport_lift};
  const std::optional<Vec3> room = room_near(origin, world);
  if (!room) keys.warnings.add(exit->line, "a player does not fit at the teleporter's destination");
  trigger.effect = Trigger::Effect::teleport;
  trigger.teleport = {room.value_or(origin), keys.facing(*exit).yaw, keys.game.teleport_speed};
  return trigger;
}

}  // namespace

std::optional<Trigger> effect_of(const MapEntity& entity, const Bounds& volume, const NamedEntities& named,
                                 const World& world, KeyReader& keys) {
  Trigger trigger;
  trigger.volume = volume;
  if (matches(entity.classname, "trigger_push target_push")) return push(entity, trigger, named, keys);
  if (matches(entity.classname, "trigger_hurt target_kill")) return hurt(entity, trigger, keys);
  if (matches(entity.classname, "trigger_teleport misc_teleporter target_teleporter"))
    return teleport(entity, trigger, named, world, keys);
  return std::nullopt;
}

}  // namespace tb::world
