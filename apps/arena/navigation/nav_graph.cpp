#include "arena/navigation/nav_graph.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "arena/navigation/nav_world.hpp"

namespace arena {
namespace {

using tb::Vec3;

/// Maps are drawn on multiples of 16, so this keeps a player's box from just touching every other wall.
constexpr float grid_offset = 8;

int grid_line(float coordinate) {
  return static_cast<int>(std::floor((coordinate - grid_offset) / NavGraph::spacing + 0.5F));
}
float coordinate_of(int line) { return static_cast<float>(line) * NavGraph::spacing + grid_offset; }
std::uint64_t square_at(int column, int row) {
  return std::uint64_t{static_cast<std::uint32_t>(column)} << 32 | static_cast<std::uint32_t>(row);
}
bool is_on_grid(Vec3 position) { return length(position) < 1e6F; }

float surcharge(const NavGraph::Node& from, const NavGraph::Link& link, const NavGraph::Node& to,
                bool to_a_brink) {
  constexpr float spacing = NavGraph::spacing;
  float cost = 0;
  // A running bot cuts corners, so its route had better keep off walls and ledges.
  if (!to.in_the_open) cost += spacing;
  // A lift takes whoever crosses it, wanted or not.
  if (to.on_a_lift && !from.on_a_lift) cost += 2 * spacing;
  if (to_a_brink) cost += 8 * spacing;
  if (from.footing.afloat) cost += spacing;
  // Leaping out of water takes facing the bank, and a bot in a fight faces elsewhere.
  if (link.needs_jump) cost += from.footing.afloat ? 24 * spacing : 6 * spacing;
  return cost;
}

}  // namespace

NavGraph::NavGraph(const tb::Collision& world, std::span<const Vec3> spawns) {
  build(world, nullptr, spawns);
}

NavGraph::NavGraph(const tb::Map& map) {
  std::vector<Vec3> spawns;
  for (const tb::Spawn& spawn : map.spawns) spawns.push_back(spawn.origin);
  for (const std::vector<tb::Spawn>& own : map.team_spawns) {
    for (const tb::Spawn& spawn : own) spawns.push_back(spawn.origin);
  }
  const NavWorld nav_world(map);
  build(nav_world.collision(), &nav_world, spawns);
}

void NavGraph::build(const tb::Collision& world, const NavWorld* nav_world, std::span<const Vec3> spawns) {
  for (const Vec3 spawn : spawns) seed(world, spawn);
  // Linking adds nodes at the end, which makes this a breadth-first flood.
  for (std::size_t id = 0; id < nodes_.size(); ++id) {
    link_neighbours(world, nav_world, static_cast<NodeId>(id));
    if (nav_world != nullptr) link_lift(world, *nav_world, static_cast<NodeId>(id));
  }
  price_links(world);
  find_zones();
}

NavGraph::NodeId NavGraph::find_or_add(const Footing& footing) {
  std::vector<NodeId>& square =
      squares_[square_at(grid_line(footing.position.x), grid_line(footing.position.y))];
  for (const NodeId id : square) {
    if (std::abs(nodes_[id].footing.position.z - footing.position.z) < 16) return id;
  }
  if (nodes_.size() == max_nodes) return nowhere;
  square.push_back(static_cast<NodeId>(nodes_.size()));
  nodes_.emplace_back().footing = footing;
  return square.back();
}

NavGraph::NodeId NavGraph::seed(const tb::Collision& world, Vec3 point) {
  const std::optional<Footing> start = is_on_grid(point) ? settle(world, point) : std::nullopt;
  if (!start) return nowhere;
  NodeId level_with_it = nowhere;
  for (const float x : {point.x - spacing / 2, point.x + spacing / 2}) {
    for (const float y : {point.y - spacing / 2, point.y + spacing / 2}) {
      const auto step = stride(world, *start, coordinate_of(grid_line(x)), coordinate_of(grid_line(y)));
      const NodeId id = step ? find_or_add(step->end) : nowhere;
      if (step && std::abs(step->end.position.z - start->position.z) < spacing) level_with_it = id;
    }
  }
  return level_with_it;
}

void NavGraph::add_link(NodeId from, const Link& link) {
  if (link.to == nowhere) return;
  nodes_[from].link_slots[nodes_[from].link_count++] = link;
  if (link.way == Way::teleporter) teleports_.push_back(link);
}

void NavGraph::link_stride(const tb::Collision& world, const NavWorld* nav_world, NodeId id, Stride step) {
  const Footing from = nodes_[id].footing;
  const Vec3 end = step.end.position;
  const auto met = nav_world != nullptr ? nav_world->encounter(from.position, end) : NavWorld::Encounter{};
  if (met.teleports || met.launches) {
    const Way way = met.teleports ? Way::teleporter : Way::jump_pad;
    if (met.landing) add_link(id, {seed(world, met.landing->position), step.needs_jump, way, spacing, end});
    return;
  }
  step.end.harmful = step.end.harmful || (met.is_deadly && nav_world->encounter(end, end).is_deadly);
  const NodeId to = find_or_add(step.end);
  // Lava and slime get nodes, so that a bot that is knocked in finds the way out, but no way in.
  if (!step.end.harmful || from.harmful)
    add_link(id, {to, step.needs_jump, Way::foot, distance(from.position, end), end});
}

void NavGraph::link_neighbours(const tb::Collision& world, const NavWorld* nav_world, NodeId id) {
  const Footing from = nodes_[id].footing;
  for (const float dx : {-spacing, 0.F, spacing}) {
    for (const float dy : {-spacing, 0.F, spacing}) {
      if (dx == 0 && dy == 0) continue;
      if (const auto step = stride(world, from, from.position.x + dx, from.position.y + dy))
        link_stride(world, nav_world, id, *step);
    }
  }
}

/// From well within a lift to the nearest floor beside its top.
void NavGraph::link_lift(const tb::Collision& world, const NavWorld& nav_world, NodeId id) {
  constexpr std::array<Vec3, 4> sides{{{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}}};
  const Vec3 bottom = nodes_[id].footing.position;
  const float rise = nav_world.rise_at(bottom);
  nodes_[id].on_a_lift = rise > 0;
  const auto has_lift_towards = [&](Vec3 side) { return nav_world.rise_at(bottom + side * 28) == rise; };
  if (rise == 0 || !std::all_of(sides.begin(), sides.end(), has_lift_towards)) return;

  const Footing top{bottom + Vec3{0, 0, rise}};
  for (const float reach : {spacing, 2 * spacing, 3 * spacing}) {
    for (const Vec3 side : sides) {
      const auto step = stride(world, top, bottom.x + side.x * reach, bottom.y + side.y * reach);
      if (!step || step->needs_jump || step->end.position.z < top.position.z - spacing) continue;
      return add_link(id, {find_or_add(step->end), false, Way::lift, reach, bottom});
    }
  }
}

void NavGraph::price_links(const tb::Collision& world) {
  std::vector<bool> on_a_brink;
  on_a_brink.reserve(nodes_.size());
  for (const Node& node : nodes_) on_a_brink.push_back(overhangs(world, node.footing));
  const auto is_easy = [&](const Link& link) {
    return link.way == Way::foot && link.cost < 2 * spacing && !on_a_brink[link.to];
  };
  for (Node& node : nodes_)
    node.in_the_open =
        !node.on_a_lift && std::count_if(node.links().begin(), node.links().end(), is_easy) == 8;

  for (Node& node : nodes_) {
    for (Link& link : std::span(node.link_slots).first(node.link_count)) {
      link.cost += surcharge(node, link, nodes_[link.to], on_a_brink[link.to]);
    }
  }
}

/// The order in which a depth-first search leaves the nodes.
std::vector<NavGraph::NodeId> NavGraph::finishing_order() const {
  std::vector<NodeId> order;
  std::vector<bool> seen(nodes_.size());
  std::vector<std::pair<NodeId, std::size_t>> trail;  // A node, and how many of its links are followed.
  const auto enter = [&](NodeId id) {
    if (!seen[id]) trail.emplace_back(id, 0);
    seen[id] = true;
  };
  for (std::size_t root = 0; root < nodes_.size(); ++root) {
    enter(static_cast<NodeId>(root));
    while (!trail.empty()) {
      auto& [id, followed] = trail.back();
      if (followed < nodes_[id].link_count) {
        enter(nodes_[id].link_slots[followed++].to);
      } else {
        order.push_back(id);
        trail.pop_back();
      }
    }
  }
  return order;
}

/// Kosaraju's algorithm for strongly connected components.
void NavGraph::find_zones() {
  std::vector<std::vector<NodeId>> sources(nodes_.size());
  for (std::size_t id = 0; id < nodes_.size(); ++id) {
    for (const Link& link : nodes_[id].links()) sources[link.to].push_back(static_cast<NodeId>(id));
  }
  const auto safe_size = [&](const std::vector<NodeId>& zone) {
    return nodes_[zone[0]].footing.harmful ? 0 : zone.size();
  };
  std::vector<bool> placed(nodes_.size());
  std::vector<NodeId> order = finishing_order();
  std::reverse(order.begin(), order.end());
  for (const NodeId root : order) {
    if (placed[root]) continue;
    placed[root] = true;
    const auto zone = static_cast<std::uint32_t>(zones_.size());
    std::vector<NodeId>& members = zones_.emplace_back(1, root);
    for (std::size_t i = 0; i < members.size(); ++i) {
      nodes_[members[i]].zone = zone;
      for (const NodeId source : sources[members[i]]) {
        if (!placed[source]) members.push_back(source);
        placed[source] = true;
      }
    }
    if (safe_size(members) > safe_size(zones_[main_zone_])) main_zone_ = zone;
  }
}

NavGraph::NodeId NavGraph::nearest(Vec3 position) const {
  if (!is_on_grid(position)) return nowhere;
  NodeId best = nowhere;
  float best_gap = std::numeric_limits<float>::max();
  for (int column = grid_line(position.x) - 2; column <= grid_line(position.x) + 2; ++column) {
    for (int row = grid_line(position.y) - 2; row <= grid_line(position.y) + 2; ++row) {
      const auto square = squares_.find(square_at(column, row));
      if (square == squares_.end()) continue;
      for (const NodeId id : square->second) {
        Vec3 gap = nodes_[id].footing.position - position;
        // Dropping to a floor or swimming up is easier than climbing.
        if (gap.z > 0 && !nodes_[id].footing.afloat) gap.z *= 3;
        if (dot(gap, gap) >= best_gap) continue;
        best_gap = dot(gap, gap);
        best = id;
      }
    }
  }
  return best;
}

NavGraph::NodeId NavGraph::random_node(std::uint32_t zone, tb::Random& random) const {
  const std::vector<NodeId>& members = zones_[zone];
  const auto draw = [&] { return members[random.below(static_cast<std::uint32_t>(members.size()))]; };
  NodeId id = draw();
  for (int tries = 0; tries < 16 && !nodes_[id].in_the_open; ++tries) id = draw();
  return id;
}

}  // namespace arena
