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

/// The slow work of preparing a map for drawing. Stopping leaves the results incomplete.
class SceneryMaker {
 public:
  /// `map` must outlive it.
  SceneryMaker(const tb::Map& map, bool is_wad, const std::stop_token& stop = {});

  [[nodiscard]] WorldMesh make_mesh() const;
  [[nodiscard]] Image make_lightmap(const std::stop_token& stop = {}) const;

 private:
  const tb::Map& map_;
  std::vector<Surface> surfaces_;
  Atlas atlas_;
};

/// A map's mesh and lightmap, which are made in the background so that the game never waits for them.
class Scenery {
 public:
  virtual ~Scenery() = default;

  /// Each is null until it is ready. The mesh comes first.
  [[nodiscard]] const WorldMesh* mesh() const { return has_mesh_ ? &mesh_ : nullptr; }
  [[nodiscard]] const Image* lightmap() const { return has_lightmap_ ? &lightmap_ : nullptr; }

  /// Call each once, from any thread.
  void publish(WorldMesh mesh);
  void publish(Image lightmap);

 private:
  WorldMesh mesh_;
  Image lightmap_;
  std::atomic<bool> has_mesh_ = false, has_lightmap_ = false;
};

/// Makes itself on a thread of its own.
class ThreadedScenery final : public Scenery {
 public:
  ThreadedScenery(std::shared_ptr<const tb::Map> map, bool is_wad);

 private:
  std::jthread worker_;
};

/// Tiles without a seam. Red is floor plates, green wall panels, blue ribs, and alpha smooth noise.
[[nodiscard]] Image make_patterns();

}  // namespace window
