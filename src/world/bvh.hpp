#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <tickback/math.hpp>
#include <vector>

#include "world/bounds.hpp"

namespace tb::world {

/// Finds which of many boxes a query may touch. It errs towards reporting too many, so exact tests on what it
/// reports give the same answer as on all of them. `visit` is called with each one's index.
class Bvh {
 public:
  explicit Bvh(std::span<const Bounds> boxes);

  template <class Visit>
  void overlapping(const Bounds& region, Visit visit) const {
    const Vec3 min = region.min - margin;
    const Vec3 max = region.max + margin;
    const auto overlaps = [&](const Node& node) {
      return (node.min[0] <= max.x) & (node.min[1] <= max.y) & (node.min[2] <= max.z) &
             (node.max[0] >= min.x) & (node.max[1] >= min.y) & (node.max[2] >= min.z);
    };
    descend(overlaps, visit);
  }

  /// Follows `box` from `from` by `reach` times `delta`. `visit` may lower `reach` to cut the search short.
  template <class Visit>
  void along(Vec3 from, Vec3 delta, const Bounds& box, const float& reach, Visit visit) const {
    const Vec3 min = from + box.min - margin;
    const Vec3 max = from + box.max + margin;
    const std::array<Slab, 3> slabs{
        {{min.x, max.x, rate(delta.x)}, {min.y, max.y, rate(delta.y)}, {min.z, max.z, rate(delta.z)}}};
    const auto crosses = [&](const Node& node) {
      Floats enter{};
      Floats leave = Floats{} + reach;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const Floats a = (node.min[axis] - slabs[axis].max) * slabs[axis].rate;
        const Floats b = (node.max[axis] - slabs[axis].min) * slabs[axis].rate;
        const Floats first = a < b ? a : b;
        const Floats last = a > b ? a : b;
        enter = first > enter ? first : enter;
        leave = last < leave ? last : leave;
      }
      return enter <= leave;
    };
    descend(crosses, visit);
  }

 private:
  static constexpr std::size_t width = 4;
  static constexpr std::size_t max_depth = 32;
  /// Far above the rounding error of a query anywhere within the world's limits.
  static constexpr Vec3 margin{0.125F, 0.125F, 0.125F};

  // One lane for each child of a node. The compiler maps these to SSE, NEON or plain code.
  using Floats = float __attribute__((vector_size(width * sizeof(float))));
  using Mask = std::int32_t __attribute__((vector_size(width * sizeof(std::int32_t))));

  struct alignas(64) Node {
    Floats min[3]{}, max[3]{};
    Mask used{};
    std::array<std::int32_t, width> child{};  ///< A node's index, or the complement of a box's.
  };

  /// The moving box on one axis, and the share of the move that one unit on that axis takes.
  struct Slab {
    float min, max, rate;
  };

  struct Item;

  static float rate(float delta) { return std::abs(delta) > 1e-20F ? 1 / delta : 1e20F; }

  template <class Test, class Visit>
  void descend(Test test, Visit visit) const {
    std::array<std::int32_t, width * max_depth> pending;
    pending[0] = 0;
    for (std::size_t count = 1; count > 0;) {
      const std::int32_t next = pending[--count];
      if (next < 0) {
        visit(static_cast<std::size_t>(~next));
        continue;
      }
      const Node& node = nodes_[static_cast<std::size_t>(next)];
      const Mask wanted = test(node) & node.used;
      // Every child is written and only the wanted are kept: a branch here would be mispredicted.
#pragma GCC unroll 4
      for (std::size_t lane = 0; lane < width; ++lane) {
        pending[count] = node.child[lane];
        count += static_cast<std::size_t>(wanted[lane]);
      }
    }
  }

  static std::size_t split(std::span<Item> items, bool evenly);
  std::int32_t add_node(std::span<Item> items, std::size_t depth);

  std::vector<Node> nodes_;
};

}  // namespace tb::world
