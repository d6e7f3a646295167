#include <string>
#include <tickback/world.hpp>

#include "base/attributes.hpp"
#include "gameplay/world/solids.hpp"
#include "gameplay/world/triangles.hpp"
#include "gameplay/world/vec3d.hpp"

namespace tb {
namespace {

Result<> check(const Mesh& mesh) {
  if (mesh.indices.size() % 3 != 0) return fail("a mesh needs three indices for each triangle");
  if (!mesh.indices.empty() && std::ranges::max(mesh.indices) >= mesh.vertices.size())
    return fail("a triangle names a vertex that its mesh does not have");
  if (!std::ranges::all_of(mesh.vertices, world::is_within_limits, world::exact))
    return fail("a vertex is not a number, or is beyond 65536 units from the origin");
  return {};
}

/// It is kept apart so that a sweep of only one kind needs no stack frame.
TB_NOINLINE Trace sweep_both(const world::Solids& solids, const world::Triangles& triangles, Vec3 from,
                             Vec3 to, const Bounds& box) {
  const Trace trace = solids.sweep(from, to, box);
  return trace.started_solid ? trace : world::shorter(trace, triangles.sweep(from, to, box));
}

/// They are kept as clip brushes, so that a sweep finds them.
std::shared_ptr<const world::Solids> ladders_among(std::span<const Brush> brushes) {
  std::vector<Brush> ladders;
  for (const Brush& brush : brushes) {
    if (brush.material == Material::ladder) ladders.emplace_back(brush).material = Material::clip;
  }
  return ladders.empty() ? nullptr : std::make_shared<world::Solids>(ladders, world::BoxIndex::Grid::without);
}

}  // namespace

World::World(std::span<const Brush> brushes)
    : solids_(std::make_shared<world::Solids>(brushes, world::BoxIndex::Grid::with)),
      ladders_(ladders_among(brushes)) {}

Result<World> World::create(std::span<const Mesh> meshes, std::span<const Brush> brushes) {
  std::size_t count = 0;
  for (const Mesh& mesh : meshes) {
    if (const Result<> checked = check(mesh); !checked) return fail(checked.error());
    count += mesh.indices.size() / 3;
  }
  if (count > max_triangles)
    return fail("a world takes at most " + std::to_string(max_triangles) + " triangles");
  World made(brushes);
  auto triangles = std::make_shared<world::Triangles>(meshes);
  if (triangles->bounds() != world::no_bounds) made.triangles_ = std::move(triangles);
  return made;
}

Trace World::sweep(Vec3 from, Vec3 to, const Bounds& box) const {
  if (!triangles_) return solids_->sweep(from, to, box);
  if (solids_->hulls().empty()) return triangles_->sweep(from, to, box);
  return sweep_both(*solids_, *triangles_, from, to, box);
}

Trace World::ray(Vec3 from, Vec3 to) const {
  const Trace trace = solids_->ray(from, to);
  return triangles_ && !trace.started_solid ? world::shorter(trace, triangles_->ray(from, to)) : trace;
}

Contents World::contents(Vec3 point) const {
  if (triangles_ && solids_->hulls().empty()) return triangles_->contents(point);
  const Contents found = solids_->contents(point);
  return triangles_ ? world::stronger(found, triangles_->contents(point)) : found;
}

bool World::overlaps_ladder(Vec3 origin, const Bounds& box) const {
  return ladders_ && ladders_->sweep(origin, origin, box).started_solid;
}

Bounds World::bounds() const {
  if (!triangles_) return solids_->bounds();
  return solids_->hulls().empty() ? triangles_->bounds()
                                  : world::merged(solids_->bounds(), triangles_->bounds());
}

}  // namespace tb
