#include "arena/server/spawn_choice.hpp"

#include <algorithm>
#include <limits>
#include <tickback/server.hpp>

namespace arena {
namespace {

/// From the best to the worst.
enum class Vacancy : std::uint8_t { free, reserved, occupied };

Vacancy vacancy_of(tb::Server& server, tb::Vec3 origin, const Player& player) {
  Vacancy vacancy = Vacancy::free;
  for (const auto [id, other] : server.all<Player>()) {
    if (&other == &player) continue;
    if (other.alive && are_in_each_others_way(origin, other.body.origin)) return Vacancy::occupied;
    if (other.next_spawn != nullptr && are_in_each_others_way(origin, other.next_spawn->origin))
      vacancy = Vacancy::reserved;
  }
  return vacancy;
}

/// A random one of the spawns with the best vacancy.
const tb::Spawn& draw_spawn(tb::Server& server, std::span<const tb::Spawn> spawns, const Player& player,
                            tb::Random& random) {
  const auto count = static_cast<std::uint32_t>(spawns.size());
  const tb::Spawn* best = nullptr;
  Vacancy best_vacancy = Vacancy::occupied;
  // A look at a spawn is a pass over the players, so this stops at the first free one. If chance finds none
  // in `count` looks, each spawn is looked at in turn.
  for (std::uint32_t look = 0; look < 2 * count && best_vacancy != Vacancy::free; ++look) {
    const tb::Spawn& spawn = spawns[look < count ? random.below(count) : look - count];
    const Vacancy vacancy = vacancy_of(server, spawn.origin, player);
    if (best == nullptr || vacancy < best_vacancy) {
      best = &spawn;
      best_vacancy = vacancy;
    }
  }
  return *best;
}

/// The squared distance to the nearest living player.
float loneliness_of(tb::Server& server, const tb::Spawn& spawn) {
  float nearest = std::numeric_limits<float>::max();
  for (const auto [id, player] : server.all<Player>()) {
    const tb::Vec3 gap = player.body.origin - spawn.origin;
    if (player.alive) nearest = std::min(nearest, tb::dot(gap, gap));
  }
  return nearest;
}

}  // namespace

std::span<const tb::Spawn> spawns_for(const Player& player, const tb::Map& map) {
  if (player.side != Side::red && player.side != Side::blue) return map.spawns;
  const std::vector<tb::Spawn>& own = map.team_spawns[player.side == Side::red ? 0 : 1];
  return own.empty() ? map.spawns : own;
}

bool is_occupied(tb::Server& server, tb::Vec3 origin, const Player& player) {
  return vacancy_of(server, origin, player) == Vacancy::occupied;
}

const tb::Spawn& choose_spawn(tb::Server& server, std::span<const tb::Spawn> spawns, const Player& player,
                              tb::Random& random) {
  const tb::Spawn& one = draw_spawn(server, spawns, player, random);
  const tb::Spawn& other = draw_spawn(server, spawns, player, random);
  return loneliness_of(server, one) >= loneliness_of(server, other) ? one : other;
}

}  // namespace arena
