#pragma once

#include <atomic>
#include <memory>
#include <thread>

#include "window/scene/lightmap.hpp"

namespace window {

struct WorldVertex {
  Vec3 position, normal;
  std::array<float, 4> uv;  ///< In the world's units, and then in the lightmap, or negative for none.
  Colour tint;              ///< Its alpha is the number of its `Finish`.
};

struct WorldMesh {
  /// Of triangles.
  struct Range {
    int first = 0, count = 0;
  };
  struct Moving {
    Range range;
    Vec3 pivot;
  };

  std::vector<WorldVertex> vertices;
  Range opaque, sky, clear;
  std::vector<Moving> movers;
};

/// Prepares a map for drawing on a thread of its own, so that the game never waits for it.
class Scenery {
 public:
  Scenery(std::shared_ptr<const tb::Map> map, bool is_wad);

  /// Each is null until it is ready. The mesh comes first.
  [[nodiscard]] const WorldMesh* mesh() const { return has_mesh_ ? &mesh_ : nullptr; }
  [[nodiscard]] const Image* lightmap() const { return has_lightmap_ ? &lightmap_ : nullptr; }

 private:
  WorldMesh mesh_;
  Image lightmap_;
  std::atomic<bool> has_mesh_ = false, has_lightmap_ = false;
  std::jthread worker_;  ///< Last, so that it stops before the rest goes.
};

/// Tiles without a seam. Red is floor plates, green wall panels, blue ribs, and alpha smooth noise.
[[nodiscard]] Image make_patterns();

}  // namespace window
