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

bool is_occupied(tb::Server& server, tb::Vec3 origin, const Player& player) {
  return vacancy_of(server, origin, player) == Vacancy::occupied;
}

const tb::Spawn& choose_spawn(tb::Server& server, std::span<const tb::Spawn> spawns, const Player& player,
                              tb::Random& random) {
  // Only the spawns of the best rank are drawn. They are counted and not listed, so nothing is allocated.
  const auto rank_of = [&](const tb::Spawn& spawn) { return vacancy_of(server, spawn.origin, player); };
  auto best = rank_of(spawns.front());
  std::uint32_t count = 0;
  for (const tb::Spawn& spawn : spawns) {
    const auto rank = rank_of(spawn);
    if (rank < best) count = 0;
    best = std::min(best, rank);
    if (rank == best) ++count;
  }
  const auto draw = [&]() -> const tb::Spawn& {
    std::uint32_t to_skip = random.below(count);
    std::size_t index = 0;
    while (rank_of(spawns[index]) != best || to_skip-- > 0) ++index;
    return spawns[index];
  };
  const tb::Spawn& one = draw();
  const tb::Spawn& other = draw();
  return loneliness_of(server, one) >= loneliness_of(server, other) ? one : other;
}

}  // namespace arena
