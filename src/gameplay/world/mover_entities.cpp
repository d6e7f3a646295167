#include "gameplay/world/mover_entities.hpp"

#include <algorithm>
#include <cmath>

#include "base/ascii.hpp"
#include "gameplay/world/bounds.hpp"

namespace tb::world {
namespace {

constexpr std::size_t max_stops = 256;

// Bits of `spawnflags`.
constexpr int door_starts_open = 1, rotating_reversed = 2, bobs_along_x = 1, bobs_along_y = 2;

void shift(std::vector<Brush>& brushes, Vec3 by) {
  const auto shift_plane = [&](Plane& p) { p.distance += p.x * by.x + p.y * by.y + p.z * by.z; };
  for (Brush& brush : brushes) {
    brush.bounds = shifted(brush.bounds, by);
    for (Plane& bevel : brush.bevels) shift_plane(bevel);
    for (Brush::Face& face : brush.faces) {
      shift_plane(face.plane);
      for (Vec3& corner : face.corners) corner += by;
    }
  }
}

/// Makes a shuttle rest at what was its far end.
void swap_ends(Mover& mover) {
  shift(mover.brushes, mover.travel);
  mover.travel = Vec3{} - mover.travel;
}

Mover base(const MapEntity& entity, KeyReader& keys, Mover::Kind kind, float usual_speed) {
  Mover mover;
  mover.kind = kind;
  mover.brushes = entity.brushes;
  mover.speed = keys.speed(entity, usual_speed);
  return mover;
}

/// Slides along its angle by its own size, less the lip.
Mover slider(const MapEntity& entity, KeyReader& keys, float usual_speed, float usual_wait, float usual_lip) {
  Mover mover = base(entity, keys, Mover::Kind::shuttle, usual_speed);
  const Bounds bounds = bounds_of(entity.brushes);
  const Vec3 way = forward(keys.facing(entity));
  const float size = dot({std::abs(way.x), std::abs(way.y), std::abs(way.z)}, bounds.max - bounds.min);
  // Hexen II can give the distance outright.
  mover.travel = way * keys.number(entity, "level", size - keys.number(entity, "lip", usual_lip));
  const float wait = keys.number(entity, "wait", usual_wait);
  mover.stays = wait < 0;
  mover.wait = mover.stays ? usual_wait : wait;
  return mover;
}

Mover door(const MapEntity& entity, KeyReader& keys) {
  Mover mover = slider(entity, keys, keys.game.door_speed, keys.game.door_wait, keys.game.door_lip);
  if (keys.flag(entity, door_starts_open)) swap_ends(mover);
  return mover;
}

/// It is drawn at the top, and rests at the bottom.
Mover plat(const MapEntity& entity, KeyReader& keys) {
  Mover mover = base(entity, keys, Mover::Kind::shuttle, keys.game.plat_speed);
  const Bounds bounds = bounds_of(entity.brushes);
  mover.travel.z =
      -keys.number(entity, "height", bounds.max.z - bounds.min.z - keys.number(entity, "lip", 8));
  swap_ends(mover);
  return mover;
}

/// An origin brush leaves its centre in the key.
Vec3 origin_or_centre(const MapEntity& entity, KeyReader& keys) {
  const Bounds bounds = bounds_of(entity.brushes);
  return keys.vector(entity, "origin").value_or((bounds.min + bounds.max) / 2);
}

Mover train(const MapEntity& entity, const NamedEntities& named, KeyReader& keys) {
  Mover mover = base(entity, keys, Mover::Kind::train, 100);
  const Vec3 anchor = keys.game.train_anchor == MapGame::TrainAnchor::lowest_corner
                          ? bounds_of(entity.brushes).min
                          : origin_or_centre(entity, keys);
  std::vector<const MapEntity*> stops;
  const MapEntity* next = target_of(entity, named);
  for (; next != nullptr && std::count(stops.begin(), stops.end(), next) == 0;
       next = target_of(*next, named)) {
    if (stops.size() == max_stops) {
      keys.warnings.add(entity.line, "the train's path is cut short at 256 corners");
      next = nullptr;
      break;
    }
    stops.push_back(next);
  }
  if (next == nullptr)
    keys.warnings.add(entity.line, "the train's path is not a loop, so it is closed with a straight run");
  // A way into the loop would be taken only once, so it is left out.
  if (next != nullptr) stops.erase(stops.begin(), std::find(stops.begin(), stops.end(), next));
  for (const MapEntity* stop : stops)
    mover.path.push_back(
        {keys.vector(*stop, "origin").value_or(anchor) - anchor, std::max(0.F, keys.number(*stop, "wait"))});
  return mover;
}

Mover turntable(const MapEntity& entity, KeyReader& keys) {
  Mover mover;
  mover.kind = Mover::Kind::turntable;
  mover.brushes = entity.brushes;
  mover.speed = keys.number(entity, "speed", 100) * (keys.flag(entity, rotating_reversed) ? -1.F : 1.F);
  mover.pivot = origin_or_centre(entity, keys);
  return mover;
}

/// It goes to and fro at an even speed, once in `speed` seconds.
Mover bobber(const MapEntity& entity, KeyReader& keys) {
  Mover mover = base(entity, keys, Mover::Kind::train, 4);
  const float height = std::abs(keys.number(entity, "height", 32));
  const Vec3 axis = keys.flag(entity, bobs_along_x)   ? Vec3{1, 0, 0}
                    : keys.flag(entity, bobs_along_y) ? Vec3{0, 1, 0}
                                                      : Vec3{0, 0, 1};
  mover.speed = 4 * height / std::max(mover.speed, 0.1F);
  mover.path = {{{}}, {axis * height}, {axis * -height}};
  return mover;
}

}  // namespace

Bounds bounds_of(const std::vector<Brush>& brushes) {
  Bounds all = no_bounds;
  for (const Brush& brush : brushes) all = merged(all, brush.bounds);
  return all;
}

const MapEntity* target_of(const MapEntity& entity, const NamedEntities& named) {
  const auto [first, end] = named.equal_range(lower_case(KeyReader::text(entity, "target")));
  const bool found = first != end && first->second->vector("origin");
  return found ? first->second : nullptr;
}

Mover mover_of(const MapEntity& entity, const NamedEntities& named, KeyReader& keys) {
  if (entity.classname == "func_door") return door(entity, keys);
  if (entity.classname == "func_button") return slider(entity, keys, 40, 1, 4);
  if (entity.classname == "func_plat") return plat(entity, keys);
  if (entity.classname == "func_train") return train(entity, named, keys);
  if (entity.classname == "func_rotating") return turntable(entity, keys);
  return bobber(entity, keys);
}

}  // namespace tb::world
