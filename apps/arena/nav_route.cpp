#include "arena/nav_route.hpp"

#include <algorithm>
#include <functional>

namespace arena {
namespace {

/// Overrating the distance left makes for slightly longer routes and far shorter searches.
constexpr float haste = 1.6F;

}  // namespace

void Route::plan(const NavGraph& graph, NavGraph::NodeId start, NavGraph::NodeId goal) {
  visits_.assign(graph.size(), {});
  frontier_.reserve(graph.size());
  ahead_.reserve(graph.size());
  ahead_.clear();
  for (NavGraph::NodeId id = search(graph, start, goal); id != NavGraph::nowhere; id = visits_[id].from) {
    ahead_.push_back({id, visits_[id].by_jump});
  }
}

/// Returns the node that it reached nearest to the goal.
NavGraph::NodeId Route::search(const NavGraph& graph, NavGraph::NodeId start, NavGraph::NodeId goal) {
  const tb::Vec3 target = graph[goal].footing.position;
  const auto left_from = [&](NavGraph::NodeId id) { return distance(graph[id].footing.position, target); };
  NavGraph::NodeId nearest = start;
  visits_[start].cost = 0;
  frontier_.assign(1, {0.F, start});
  while (!frontier_.empty() && nearest != goal) {
    std::pop_heap(frontier_.begin(), frontier_.end(), std::greater{});
    const NavGraph::NodeId id = frontier_.back().second;
    frontier_.pop_back();
    if (std::exchange(visits_[id].settled, true)) continue;
    // Stopping short of the goal at a ledge would carry a running bot over it.
    if (id == goal || (graph[id].in_the_open && left_from(id) < left_from(nearest))) nearest = id;

    for (const NavGraph::Link& link : graph[id].links()) {
      Visit& visit = visits_[link.to];
      const float cost = visits_[id].cost + link.cost;
      if (visit.settled || (visit.cost >= 0 && visit.cost <= cost)) continue;
      if (graph[id].zone == graph.main_zone() && graph[link.to].zone != graph.main_zone()) continue;
      visit = {cost, id, link.needs_jump, false};
      frontier_.emplace_back(cost + haste * left_from(link.to), link.to);
      std::push_heap(frontier_.begin(), frontier_.end(), std::greater{});
    }
  }
  return nearest;
}

}  // namespace arena
