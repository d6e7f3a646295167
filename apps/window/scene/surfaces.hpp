#pragma once

#include <stop_token>
#include <tickback/map.hpp>

#include "window/scene/picture.hpp"

namespace window {

/// How a surface is shaded. The world's shader knows these by number.
enum class Finish : std::uint8_t { floor, wall, ceiling, machine, sky, lava, liquid, field };

/// Convex, and anticlockwise seen from the front.
using Polygon = std::vector<Vec3>;

/// What can be seen of one face of a brush, or a triangle of a mesh.
struct Surface {
  std::vector<Polygon> pieces;
  Vec3 normal;
  Vec3 u, v;  ///< Unit vectors in its plane. On a wall, `v` points up.
  Finish finish = Finish::wall;
  Colour tint;
  std::optional<tb::MoverId> mover;
};

/// The brushes that stand still and stop shots or hold liquid.
[[nodiscard]] std::vector<const tb::Brush*> still_brushes(const tb::Map& map);

/// Cuts away whatever other brushes cover, and gives each face a finish by its slope, height and size. In a
/// WAD the size of a brush means nothing, so it is not used. Stopping leaves the result incomplete.
[[nodiscard]] std::vector<Surface> visible_surfaces(const tb::Map& map, bool is_wad,
                                                    const std::stop_token& stop);

}  // namespace window
