#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <tickback/map.hpp>
#include <vector>

#include "gameplay/world/patch.hpp"
#include "gameplay/world/warnings.hpp"

// What a `.map` holds, whichever editor saved it, and before any game gives it a meaning.

namespace tb::world {

/// How a face is painted.
struct Paint {
  std::string texture;                      ///< In lower case.
  std::uint32_t contents = 0, surface = 0;  ///< Flags, which only Quake 2 and 3 write.

  friend bool operator==(const Paint&, const Paint&) = default;
};

struct BrushSource {
  int line = 0;
  std::vector<Plane> planes = {};
  std::vector<Paint> paints = {};  ///< In the order of the faces. A run of equal ones is listed once.
};

struct PatchSource {
  int line = 0;
  Paint paint = {};
  Patch patch = {};
};

struct EntitySource {
  MapEntity entity;  ///< It has no brushes yet.
  std::vector<BrushSource> brushes = {};
  std::vector<PatchSource> patches = {};
};

struct MapSource {
  std::vector<EntitySource> entities;
  /// How many numbers follow a face's texture placement: 1 in Hexen II, 3 in Quake 2 and 3, and otherwise 0.
  std::size_t extra_numbers = 0;
  bool has_primitives = false;  ///< Patches or brush primitives, which came with Quake 3.
};

/// Checks the grammar and the limits. A key, face or patch that makes no sense is left out with a warning.
[[nodiscard]] Result<MapSource> read_map_source(std::string_view text, FileWarnings& warnings);

}  // namespace tb::world
