#pragma once

#include <array>
#include <bit>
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
    std::array<std::uint32_t, width> child{};
    unsigned node_lanes = 0, box_lanes = 0;  ///< As bits: the children that index a node, and a box.
  };

  /// The moving box on one axis, and the share of the move that one unit on that axis takes.
  struct Slab {
    float min, max, rate;
  };

  struct Item;

  static float rate(float delta) { return std::abs(delta) > 1e-20F ? 1 / delta : 1e20F; }

  /// One bit for each lane that is set.
  static unsigned bits_of(Mask mask) {
#ifdef __SSE__
    return static_cast<unsigned>(__builtin_ia32_movmskps(std::bit_cast<Floats>(mask)));
#else
    return static_cast<unsigned>((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#endif
  }

  template <class Test, class Visit>
  void descend(Test test, Visit visit) const {
    std::array<const Node*, width * max_depth> pending;
    const Node* root = nodes_.data();
    pending[0] = root;
    for (std::size_t count = 1; count > 0;) {
      const Node& node = *pending[--count];
      const unsigned wanted = bits_of(test(node));
      for (unsigned lanes = wanted & node.node_lanes; lanes != 0; lanes &= lanes - 1) {
        pending[count++] = root + node.child[static_cast<std::size_t>(std::countr_zero(lanes))];
      }
      for (unsigned lanes = wanted & node.box_lanes; lanes != 0; lanes &= lanes - 1) {
        visit(node.child[static_cast<std::size_t>(std::countr_zero(lanes))]);
      }
    }
  }

  static std::size_t split(std::span<Item> items, bool evenly);
  std::uint32_t add_node(std::span<Item> items, std::size_t depth);

  std::vector<Node> nodes_;
};

}  // namespace tb::world
