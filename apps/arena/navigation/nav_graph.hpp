#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <tickback/collision.hpp>
#include <tickback/random.hpp>
#include <unordered_map>
#include <vector>

#include "arena/navigation/nav_probe.hpp"

namespace tb {
struct Map;
}

namespace arena {

class NavWorld;

/// The places that a player can reach from the spawns, on a square grid, and the moves between them.
/// It never changes and does not keep the world, so all the bots of a process can share one.
class NavGraph {
 public:
  using NodeId = std::uint16_t;

  static constexpr NodeId nowhere = 0xFFFF;
  /// On a larger map, the places nearest to the spawns are kept.
  static constexpr std::size_t max_nodes = 60'000;
  static constexpr float spacing = 32;

  enum class Way : std::uint8_t { foot, lift, teleporter, jump_pad };

  /// A one-way move: on foot to a neighbouring square, or else by going to `via` and being taken from there.
  struct Link {
    NodeId to = nowhere;
    bool needs_jump = false;
    Way way = Way::foot;
    float cost = 0;  ///< Its length, plus more for being slow or risky.
    tb::Vec3 via;
  };

  struct Node {
    Footing footing;
    bool in_the_open = false;  ///< No wall or ledge is within a square.
    bool on_a_lift = false;
    std::uint32_t zone = 0;  ///< Nodes share a zone if each can be reached from the other.
    std::uint32_t link_count = 0;
    std::array<Link, 9> link_slots;  ///< One for each neighbour, and one up a lift.

    [[nodiscard]] std::span<const Link> links() const { return {link_slots.data(), link_count}; }
  };

  NavGraph(const tb::Collision& world, std::span<const tb::Vec3> spawns);
  /// Also leads through doors, up lifts, and by teleporters and jump pads.
  explicit NavGraph(const tb::Map& map);

  [[nodiscard]] std::size_t size() const { return nodes_.size(); }
  [[nodiscard]] const Node& operator[](NodeId id) const { return nodes_[id]; }

  /// The node that a player at `position` is at or would drop to; `nowhere` if none is within two squares.
  [[nodiscard]] NodeId nearest(tb::Vec3 position) const;
  /// The largest zone that does no damage. Only a graph that has nodes has zones.
  [[nodiscard]] std::uint32_t main_zone() const { return main_zone_; }
  /// Every link through a teleporter.
  [[nodiscard]] std::span<const Link> teleports() const { return teleports_; }
  /// Prefers one in the open.
  [[nodiscard]] NodeId random_node(std::uint32_t zone, tb::Random& random) const;

 private:
  NodeId find_or_add(const Footing& footing);
  /// `nav_world` may be null.
  void build(const tb::Collision& world, const NavWorld* nav_world, std::span<const tb::Vec3> spawns);
  /// Adds the nodes around a point, and returns one of them.
  NodeId seed(const tb::Collision& world, tb::Vec3 point);
  void add_link(NodeId from, const Link& link);
  void link_stride(const tb::Collision& world, const NavWorld* nav_world, NodeId id, Stride step);
  void link_neighbours(const tb::Collision& world, const NavWorld* nav_world, NodeId id);
  void link_lift(const tb::Collision& world, const NavWorld& nav_world, NodeId id);
  void price_links(const tb::Collision& world);
  [[nodiscard]] std::vector<NodeId> finishing_order() const;
  void find_zones();

  std::vector<Node> nodes_;
  /// Each grid square's nodes, one for each floor.
  std::unordered_map<std::uint64_t, std::vector<NodeId>> squares_;
  std::vector<std::vector<NodeId>> zones_;
  std::vector<Link> teleports_;
  std::uint32_t main_zone_ = 0;
};

}  // namespace arena
