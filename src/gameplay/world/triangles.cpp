#include "gameplay/world/triangles.hpp"

namespace tb::world {
namespace {

/// A box with no thickness could pass through a triangle, which has none either.
constexpr float least_half_size = 1.F / 256;

}  // namespace

Triangles::Triangles(std::span<const Mesh> meshes) {
  for (const Mesh& mesh : meshes) {
    std::vector<Triangle>& list = stops_boxes(mesh.material) ? walls_ : liquids_;
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
      const auto corner = [&](std::size_t number) { return mesh.vertices[mesh.indices[i + number]]; };
      if (const auto triangle = Triangle::through({corner(0), corner(1), corner(2)}, mesh.material))
        list.push_back(*triangle);
    }
  }
  const auto index_of = [&](std::span<const Triangle> list, BoxIndex::Grid grid) {
    std::vector<Bounds> boxes;
    boxes.reserve(list.size());
    for (const Triangle& triangle : list) bounds_ = merged(bounds_, boxes.emplace_back(triangle.bounds()));
    return BoxIndex(boxes, grid);
  };
  wall_index_ = index_of(walls_, BoxIndex::Grid::with);
  liquid_index_ = index_of(liquids_, BoxIndex::Grid::without);
}

Trace Triangles::sweep(Vec3 from, Vec3 to, const Bounds& box) const {
  Path path(from, to, box);
  const Floats centre = (path.box.min + path.box.max) / 2;
  path.box = {least(path.box.min, centre - least_half_size),
              greatest(path.box.max, centre + least_half_size)};
  Hit best;
  wall_index_.near(path, [&](std::size_t index) {
    const std::optional<Hit> hit = walls_[index].sweep(path, best);
    // The first touch counts. By `fraction`, the skin around a neighbour's edge could come before it.
    if (hit && hit->by_entry() < best.by_entry()) best = *hit;
    return best.entry != Hit::in_solid;
  });
  return best.trace(from, to);
}

Trace Triangles::ray(Vec3 from, Vec3 to) const {
  Hit best;
  wall_index_.tree().along(Path(from, to, {}), best.entry, [&](std::size_t index) {
    const Triangle& triangle = walls_[index];
    const std::optional<Hit> hit = stops_rays(triangle.material) ? triangle.ray(from, to) : std::nullopt;
    if (hit && hit->by_entry() < best.by_entry()) best = *hit;
  });
  return best.trace(from, to);
}

Contents Triangles::contents(Vec3 point) const {
  if (liquids_.empty()) return Contents::empty;
  if (is_just_in_a_bank(point)) return Contents::solid;
  // A point is in a liquid if a line straight up leaves it more often than it enters it.
  constexpr std::array strongest_first{Material::lava, Material::slime, Material::water};
  std::array<int, strongest_first.size()> windings{};
  liquid_index_.tree().overlapping(Box::of({point, {point.x, point.y, bounds_.max.z}}),
                                   [&](std::size_t index) {
                                     for (std::size_t i = 0; i < windings.size(); ++i) {
                                       if (liquids_[index].material == strongest_first[i])
                                         windings[i] += liquids_[index].winding_above(point);
                                     }
                                   });
  for (std::size_t i = 0; i < windings.size(); ++i) {
    if (windings[i] > 0) return contents_of(strongest_first[i]);
  }
  return Contents::empty;
}

/// A mesh has no inside. But a swimmer leaps out at a bank that is solid just past its face, so that much is.
bool Triangles::is_just_in_a_bank(Vec3 point) const {
  constexpr float from_liquid = 32, depth = 12;
  bool is_near_liquid = false;
  liquid_index_.tree().overlapping(Box::of({point, point}).grown(from_liquid),
                                   [&](std::size_t /*index*/) { is_near_liquid = true; });
  constexpr std::array<Vec3, 4> ways{{{depth, 0, 0}, {-depth, 0, 0}, {0, depth, 0}, {0, -depth, 0}}};
  const auto leaves_a_solid = [&](Vec3 way) {
    int exits = 0;
    wall_index_.tree().along(Path(point, point + way, {}), 1.F, [&](std::size_t index) {
      const Triangle& triangle = walls_[index];
      if (stops_rays(triangle.material) && triangle.ray(point, point + way))
        exits += tb::dot(triangle.normal, way) > 0 ? 1 : -1;
    });
    return exits > 0;
  };
  return is_near_liquid && std::ranges::any_of(ways, leaves_a_solid);
}

}  // namespace tb::world
