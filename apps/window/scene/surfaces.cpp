#include "window/scene/surfaces.hpp"

#include <algorithm>
#include <cmath>

namespace window {
namespace {

/// Nearer than this, a corner is on a plane.
constexpr float on_plane = 0.02F;
/// A face that is cut this finely is cut no further.
constexpr std::size_t max_pieces = 128;

Vec3 normal_of(const tb::Plane& plane) {
  return {static_cast<float>(plane.x), static_cast<float>(plane.y), static_cast<float>(plane.z)};
}

float height_over(const tb::Plane& plane, Vec3 point) {
  const auto height =
      static_cast<float>(plane.x * point.x + plane.y * point.y + plane.z * point.z - plane.distance);
  return std::abs(height) < on_plane ? 0 : height;
}

/// `side` is 1 for the part in front, and -1 for the part behind.
Polygon part_of(const Polygon& polygon, const tb::Plane& plane, float side) {
  Polygon kept;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Vec3 from = polygon[i];
    const Vec3 to = polygon[(i + 1) % polygon.size()];
    const float a = height_over(plane, from) * side;
    const float b = height_over(plane, to) * side;
    if (a >= 0) kept.push_back(from);
    if (a * b < 0) kept.push_back(from + (to - from) * (a / (a - b)));
  }
  return kept;
}

/// Adds to `out` the parts of `piece` that are outside `brush`. Of two faces that lie in one place and look
/// the same way, only one is kept: `yields` says that it is the brush's.
void subtract(const Polygon& piece, Vec3 normal, const tb::Brush& brush, bool yields,
              std::vector<Polygon>& out) {
  const std::size_t before = out.size();
  Polygon inside = piece;
  for (const tb::Brush::Face& face : brush.faces) {
    bool ahead = false;
    bool behind = false;
    for (const Vec3 corner : inside) {
      const float height = height_over(face.plane, corner);
      ahead = ahead || height > 0;
      behind = behind || height < 0;
    }
    const float alike = dot(normal, normal_of(face.plane));
    const bool is_covered = !ahead && (alike < -0.99F || (alike > 0.99F && yields));
    if (!behind && !is_covered) {
      out.resize(before);
      return out.push_back(piece);
    }
    if (!ahead) continue;
    out.push_back(part_of(inside, face.plane, 1));
    inside = part_of(inside, face.plane, -1);
  }
}

bool touch(const tb::Bounds& a, const tb::Bounds& b) {
  const Vec3 one = a.min - b.max;
  const Vec3 other = b.min - a.max;
  return std::max({one.x, one.y, one.z, other.x, other.y, other.z}) < on_plane;
}

bool is_opaque(const tb::Brush& brush) {
  return brush.material == tb::Material::solid || brush.material == tb::Material::sky;
}

Colour floor_tint(float height) {
  constexpr std::array<Colour, 4> storeys{
      {{0.52F, 0.53F, 0.55F}, {0.62F, 0.55F, 0.45F}, {0.50F, 0.54F, 0.49F}, {0.58F, 0.48F, 0.44F}}};
  return storeys[static_cast<std::size_t>(std::lround(height / 72) & 3)];
}

Colour wall_tint(const tb::Brush& brush) {
  const Vec3 size = brush.bounds.max - brush.bounds.min;
  if (size.z <= 40) return {0.76F, 0.50F, 0.27F};
  if (std::max(size.x, size.y) <= 136) return {0.40F, 0.52F, 0.55F};
  return {0.70F, 0.68F, 0.63F};
}

void finish_solid(Surface& surface, const tb::Brush& brush, bool is_wad) {
  if (surface.normal.z > 0.6F) {
    surface.finish = Finish::floor;
    surface.tint = floor_tint(brush.bounds.max.z);
  } else if (surface.normal.z < -0.6F) {
    surface.finish = Finish::ceiling;
    surface.tint = {0.52F, 0.54F, 0.58F};
  } else if (is_wad) {
    // What shows of a floor's or a ceiling's side is a step or a lintel.
    tb::Brush shown{};
    const auto [low, high] = std::ranges::minmax(surface.pieces.front(), {}, &Vec3::z);
    shown.bounds = {{0, 0, low.z}, {1024, 1024, high.z}};
    const bool is_ledge = high.z == brush.bounds.max.z || low.z == brush.bounds.min.z;
    surface.tint = is_ledge && high.z - low.z > 40 ? Colour{0.44F, 0.55F, 0.61F} : wall_tint(shown);
  } else {
    surface.tint = wall_tint(brush);
  }
}

Surface surface_of(const tb::Brush::Face& face) {
  Surface surface;
  surface.pieces = {face.corners};
  surface.normal = normal_of(face.plane);
  const Vec3 upward = std::abs(surface.normal.z) > 0.6F ? Vec3{0, 1, 0} : Vec3{0, 0, 1};
  surface.u = tb::normalize(cross(upward, surface.normal));
  surface.v = cross(surface.normal, surface.u);
  return surface;
}

void finish(Surface& surface, const tb::Brush& brush, bool is_wad) {
  switch (brush.material) {
    case tb::Material::sky: surface.finish = Finish::sky; break;
    case tb::Material::lava: surface.finish = Finish::lava; break;
    case tb::Material::water:
    case tb::Material::slime:
      surface.finish = Finish::liquid;
      surface.tint =
          brush.material == tb::Material::water ? Colour{0.12F, 0.42F, 0.55F} : Colour{0.3F, 0.6F, 0.1F};
      break;
    default: finish_solid(surface, brush, is_wad);
  }
}

void cut_away(Surface& surface, const tb::Brush* own, const std::vector<const tb::Brush*>& neighbours) {
  std::vector<Polygon> left;
  for (const tb::Brush* other : neighbours) {
    if (surface.pieces.empty() || surface.pieces.size() > max_pieces) return;
    const bool yields = is_opaque(*other) != is_opaque(*own) || other->bounds.min.x < own->bounds.min.x ||
                        (other->bounds.min.x == own->bounds.min.x && std::less{}(other, own));
    left.clear();
    for (const Polygon& piece : surface.pieces) subtract(piece, surface.normal, *other, yields, left);
    surface.pieces.swap(left);
  }
}

void add_whole(const std::vector<tb::Brush>& brushes, Finish finish, Colour tint,
               std::optional<tb::MoverId> mover, std::vector<Surface>& out) {
  for (const tb::Brush& brush : brushes) {
    if (brush.material != tb::Material::solid) continue;
    for (const tb::Brush::Face& face : brush.faces) {
      Surface& surface = out.emplace_back(surface_of(face));
      surface.finish = finish;
      surface.tint = tint;
      surface.mover = mover;
    }
  }
}

/// Each triangle is finished as the face of a large brush would be.
void add_mesh(const tb::Mesh& mesh, std::vector<Surface>& out) {
  if (mesh.material == tb::Material::clip) return;
  for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
    const Polygon corners{mesh.vertices[mesh.indices[i]], mesh.vertices[mesh.indices[i + 1]],
                          mesh.vertices[mesh.indices[i + 2]]};
    const Vec3 normal = tb::normalize(cross(corners[1] - corners[0], corners[2] - corners[0]));
    if (normal == Vec3{}) continue;
    Surface& surface = out.emplace_back(surface_of({{normal.x, normal.y, normal.z, 0}, corners}));
    finish(surface, {mesh.material, {{-512, -512, -512}, {}}, {}, {}}, false);
  }
}

}  // namespace

std::vector<const tb::Brush*> still_brushes(const tb::Map& map) {
  std::vector<const tb::Brush*> brushes;
  for (const tb::MapEntity& entity : map.entities) {
    if (!entity.is_part_of_world()) continue;
    for (const tb::Brush& brush : entity.brushes) {
      if (brush.material != tb::Material::clip && brush.material != tb::Material::ladder)
        brushes.push_back(&brush);
    }
  }
  return brushes;
}

std::vector<Surface> visible_surfaces(const tb::Map& map, bool is_wad, const std::stop_token& stop) {
  const std::vector<const tb::Brush*> brushes = still_brushes(map);
  std::vector<Surface> surfaces;
  std::vector<const tb::Brush*> neighbours;
  for (const tb::Brush* brush : brushes) {
    if (stop.stop_requested()) return surfaces;
    neighbours.clear();
    std::ranges::copy_if(brushes, std::back_inserter(neighbours), [&](const tb::Brush* other) {
      return touch(brush->bounds, other->bounds) && other != brush &&
             (is_opaque(*other) || !is_opaque(*brush));
    });
    for (const tb::Brush::Face& face : brush->faces) {
      Surface surface = surface_of(face);
      cut_away(surface, brush, neighbours);
      if (surface.pieces.empty()) continue;
      finish(surface, *brush, is_wad);
      surfaces.push_back(std::move(surface));
    }
  }
  for (const tb::Mesh& mesh : map.meshes) add_mesh(mesh, surfaces);
  for (std::size_t i = 0; i < map.movers.size(); ++i)
    add_whole(map.movers[i].brushes, Finish::machine, {0.80F, 0.62F, 0.22F}, static_cast<tb::MoverId>(i),
              surfaces);
  // Players and shots pass through these, so they must not look solid.
  for (const tb::MapEntity& entity : map.entities) {
    if (entity.classname == "func_illusionary" && !entity.is_left_out && !entity.stands_still)
      add_whole(entity.brushes, Finish::field, {0.35F, 0.75F, 1}, std::nullopt, surfaces);
  }
  return surfaces;
}

}  // namespace window
