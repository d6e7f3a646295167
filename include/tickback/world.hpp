#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <tickback/collision.hpp>
#include <tickback/export.hpp>
#include <tickback/result.hpp>
#include <vector>

namespace tb {

namespace world {
class Solids;
class Triangles;
}  // namespace world

/// The points whose dot product with the outward unit normal (x, y, z) is `distance`.
struct Plane {
  double x = 0, y = 0, z = 1, distance = 0;
};

enum class Material : std::uint8_t {
  solid,
  sky,   ///< Solid in all but looks.
  clip,  ///< Stops boxes, but not rays, and has no contents.
  water,
  slime,
  lava,
  ladder,  ///< Can be climbed. It stops nothing and has no contents. Only a brush can be one.
};

/// A convex piece of the world. Get one from `make_brush` or `box_brush`.
struct Brush {
  static constexpr std::size_t max_faces = 512;
  static constexpr float max_coordinate = 65536;

  struct Face {
    Plane plane;
    std::vector<Vec3> corners;  ///< Anticlockwise, seen from outside.
  };

  Material material = Material::solid;
  Bounds bounds;
  std::vector<Face> faces;
  std::vector<Plane> bevels;  ///< Extra planes along its edges, so that box sweeps are exact there.
};

/// Makes the brush that lies behind all of `planes`. If that is empty or flat, the brush has no faces. Fails
/// if it is unbounded or beyond the limits of a Brush.
[[nodiscard]] TB_API Result<Brush> make_brush(std::span<const Plane> planes,
                                              Material material = Material::solid);
/// `box` must be within `Brush::max_coordinate`.
[[nodiscard]] TB_API Brush box_brush(const Bounds& box, Material material = Material::solid);

/// Triangles, which stop boxes and rays from both sides. Those of a liquid are its surface, facing outwards.
struct Mesh {
  std::vector<Vec3> vertices = {};
  /// Three for each triangle, anticlockwise when it is seen from the front.
  std::vector<std::uint32_t> indices = {};
  Material material = Material::solid;
};

/// Brushes and meshes that never change. Queries allocate nothing, may run on many threads at once, and do
/// not depend on the order of the brushes or triangles. Copies share their data.
///
/// A trace is blocked only if it would really enter a brush, and then ends 1/32 unit off the surface.
/// A box that only touches a brush is outside it. A trace whose ends are not finite starts solid.
class TB_API World final : public Collision {
 public:
  static constexpr std::size_t max_triangles = 4'000'000;

  World() : World(std::span<const Brush>{}) {}
  explicit World(std::span<const Brush> brushes);
  /// Fails if an index is out of range, or a vertex is beyond `Brush::max_coordinate`.
  [[nodiscard]] static Result<World> create(std::span<const Mesh> meshes,
                                            std::span<const Brush> brushes = {});

  [[nodiscard]] Trace sweep(Vec3 from, Vec3 to, const Bounds& box) const override;
  [[nodiscard]] Trace ray(Vec3 from, Vec3 to) const override;
  /// Where brushes overlap, solid beats lava, lava slime, and slime water.
  [[nodiscard]] Contents contents(Vec3 point) const override;
  [[nodiscard]] bool overlaps_ladder(Vec3 origin, const Bounds& box) const override;

  /// The box around everything, or all zero if there is nothing.
  [[nodiscard]] Bounds bounds() const;

 private:
  friend class Occluders;

  std::shared_ptr<const world::Solids> solids_;
  std::shared_ptr<const world::Triangles> triangles_;  ///< Null if there are none.
  std::shared_ptr<const world::Solids> ladders_;       ///< Null if there are none.
};

}  // namespace tb
