#include "gameplay/world/standing.hpp"

#include <algorithm>
#include <array>
#include <tickback/moves.hpp>
#include <tickback/quake.hpp>

#include "gameplay/world/bounds.hpp"

namespace tb::world {
namespace {

constexpr std::size_t most_places = 16;
/// Bounds the sweeps, whatever the size of the level.
constexpr std::size_t most_tries = 4096;
constexpr float place_spacing = 128;

struct Floor {
  float area;
  Vec3 centre;
};

void add_if_floor(std::span<const Vec3> corners, std::vector<Floor>& floors) {
  Vec3 sum, doubled_area;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    sum += corners[i];
    doubled_area += cross(corners[i] - corners[0], corners[(i + 1) % corners.size()] - corners[0]);
  }
  if (doubled_area.z > 0.9F * length(doubled_area))
    floors.push_back({doubled_area.z, sum / static_cast<float>(corners.size())});
}

/// The middles of the level's floors, the largest first.
std::vector<Vec3> floor_centres(const Map& map) {
  std::vector<Floor> floors;
  for (const MapEntity& entity : map.entities) {
    for (const Brush& brush : entity.brushes) {
      if (!entity.is_part_of_world() || brush.material != Material::solid) continue;
      for (const Brush::Face& face : brush.faces) add_if_floor(face.corners, floors);
    }
  }
  for (const Mesh& mesh : map.meshes) {
    for (std::size_t i = 0; i + 2 < mesh.indices.size(); i += 3) {
      const Vec3 a = mesh.vertices[mesh.indices[i]], b = mesh.vertices[mesh.indices[i + 1]],
                 c = mesh.vertices[mesh.indices[i + 2]];
      add_if_floor(std::array{a, b, c}, floors);
      add_if_floor(std::array{c, b, a}, floors);
    }
  }
  std::ranges::stable_sort(floors, std::greater<>(), &Floor::area);
  floors.resize(std::min(floors.size(), most_tries));
  std::vector<Vec3> centres;
  centres.reserve(floors.size());
  for (const Floor& floor : floors) centres.push_back(floor.centre);
  return centres;
}

/// Where a player comes to rest who is dropped with the feet at `point`, or just below it.
std::optional<Vec3> safe_landing(Vec3 point, const Map& map) {
  constexpr Bounds box = quake::standing_box;
  const World& world = map.world;
  std::optional<Vec3> start = room_near(point - Vec3{0, 0, box.min.z}, world);
  if (!start) start = room_near(point - Vec3{0, 0, box.max.z}, world);
  if (!start) return std::nullopt;
  const Trace fall = world.sweep(*start, {start->x, start->y, world.bounds().min.z}, box);
  const auto interferes = [&](const Trigger& trigger) {
    return trigger.effect != Trigger::Effect::start && trigger.cause == Trigger::Cause::touch &&
           overlap(trigger.volume, shifted(box, fall.end));
  };
  const bool is_safe = is_floor(fall) &&
                       world.contents(fall.end + Vec3{0, 0, box.min.z + 1}) == Contents::empty &&
                       std::ranges::none_of(map.triggers, interferes);
  return is_safe ? std::optional(fall.end + Vec3{0, 0, 1}) : std::nullopt;
}

std::vector<Spawn> places_under(std::span<const Vec3> points, bool needs_roof, const Map& map) {
  std::vector<Spawn> places;
  for (const Vec3 point : points.first(std::min(points.size(), most_tries))) {
    const std::optional<Vec3> origin = safe_landing(point, map);
    if (!origin ||
        (needs_roof && !map.world.ray(*origin, *origin + Vec3{0, 0, 2 * Brush::max_coordinate}).blocked()))
      continue;
    const auto is_near = [&](const Spawn& place) { return distance(place.origin, *origin) < place_spacing; };
    if (std::ranges::none_of(places, is_near)) places.push_back({*origin});
    if (places.size() == most_places) break;
  }
  return places;
}

}  // namespace

std::optional<Vec3> room_near(Vec3 origin, const World& world) {
  for (const float aside : {0.F, 1.F, 4.F}) {
    for (const float up : {0.F, 1.F, 4.F, 8.F, 16.F}) {
      for (std::size_t way = 0; way < (aside == 0 ? 1U : 9U); ++way) {
        constexpr std::array<float, 3> signs{0, -1, 1};
        const Vec3 tried = origin + Vec3{signs.at(way % 3) * aside, signs.at(way / 3) * aside, up};
        if (quake::fits(tried, quake::standing_box, world)) return tried;
      }
    }
  }
  return std::nullopt;
}

void use_team_spawns_if_alone(Map& map) {
  if (!map.spawns.empty()) return;
  for (const std::vector<Spawn>& own : map.team_spawns)
    map.spawns.insert(map.spawns.end(), own.begin(), own.end());
}

std::vector<Spawn> places_to_stand(const Map& map) {
  std::vector<Vec3> origins;
  for (const MapEntity& entity : map.entities) {
    const std::optional<Vec3> origin = entity.vector("origin");
    if (origin && entity.brushes.empty() && !entity.is_left_out) origins.push_back(*origin);
  }
  std::vector<Spawn> places = places_under(origins, false, map);
  if (!places.empty()) return places;
  const std::vector<Vec3> floors = floor_centres(map);
  places = places_under(floors, true, map);
  return places.empty() ? places_under(floors, false, map) : places;
}

}  // namespace tb::world
