// Cuts a rectangle around the level along its lines, until every piece is convex and has no line through it.
// Each piece then takes the sector of the lines that face it, or is rock if it has only their backs.

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <string>
#include <utility>

#include "gameplay/world/wad_parts.hpp"

namespace tb::wad {
namespace {

using world::Vec3d;

constexpr std::size_t max_node_depth = 256, max_cuts = 1'000'000;
/// Nearer than this, the end of a seg is on a divider.
constexpr double on_divider = 1e-4;
/// A shorter seg is left over from a cut near a corner, and says nothing.
constexpr double sliver = 0.01;

/// A part of a line.
struct Seg {
  Vec3d from, to;
  Index line = 0;
  bool is_back = false;  ///< Of a seg on a cell's edge: the cell is behind the line.
};

struct Region {
  Outline outline;
  std::vector<Seg> inside = {};  ///< Those that have yet to divide it.
  std::vector<Seg> edges = {};   ///< Those that say what is in it.
  /// Those with one sector on both sides. As a rule that is the sector around them, and they divide nothing.
  /// But authors also hide one sector within another this way, as an invisible bridge.
  std::vector<Seg> self_referencing = {};
  std::optional<Index> around = {};  ///< Once only those are left to divide it: the sector that they lie in.
};

double seg_height(const Plane& plane, Vec3d point) {
  const double above = world::height_above(plane, point);
  return std::abs(above) < on_divider ? 0 : above;
}

class NodeBuilder {
 public:
  explicit NodeBuilder(Sectors& level) : level_(level) {}

  Result<Layout> build() {
    const Bounds& bounds = level_.grid.bounds();
    Region whole{rectangle(bounds.min.x - rock_margin, bounds.min.y - rock_margin, bounds.max.x + rock_margin,
                           bounds.max.y + rock_margin)};
    add_segs(whole);
    level_.root = divide(std::move(whole), 0);
    if (is_too_intricate_) return refuse(Lump::linedefs, "the lines cut the level into too many pieces");
    if (level_.root == none) return refuse(Lump::linedefs, "no line faces a sector");
    layout_.bare_walls.assign(bare_walls_.begin(), bare_walls_.end());
    return std::move(layout_);
  }

 private:
  /// A line with a loose end encloses nothing, so it must not turn what is behind it into rock.
  void add_segs(Region& whole) {
    std::map<std::pair<float, float>, int> lines_at;
    for (const Line& line : level_.lines) {
      if (line.is_point()) continue;
      ++lines_at[{line.x, line.y}];
      ++lines_at[{line.x + line.dx, line.y + line.dy}];
    }
    for (Index i = 0; i < level_.lines.size(); ++i) {
      const Line& line = level_.lines[i];
      if (line.is_point()) continue;
      const bool is_loose = line.back == none && (lines_at[{line.x, line.y}] == 1 ||
                                                  lines_at[{line.x + line.dx, line.y + line.dy}] == 1);
      std::vector<Seg>& segs = line.back == line.front ? whole.self_referencing
                               : is_loose              ? whole.edges
                                                       : whole.inside;
      segs.push_back({{line.x, line.y, 0}, {line.x + line.dx, line.y + line.dy, 0}, i});
      if (is_loose) bare_walls_.insert(i);
      lines_of_[line.front].push_back(i);
      if (line.back != none && line.back != line.front) lines_of_[line.back].push_back(i);
    }
  }

  /// Returns a node, a leaf, or none if the region is all rock. Points in rock need no sector of their own.
  Index divide(Region region, std::size_t depth) {
    is_too_intricate_ = is_too_intricate_ || depth > max_node_depth || cuts_ > max_cuts;
    if (region.outline.empty() || is_too_intricate_) return none;
    if (region.inside.empty() && !region.around) {
      region.around = sector_around(region);
      region.inside = std::exchange(region.self_referencing, {});
      std::erase_if(region.inside,
                    [&](const Seg& seg) { return level_.lines[seg.line].front == region.around; });
    }
    if (region.inside.empty()) return add_cell(std::move(region));

    const Divider divider = best_divider(region.inside);
    auto [front, back] = halves(region, front_of(divider));
    region = {};  // Otherwise every level of a deep tree would hold a copy of its segs.
    const Index in_front = divide(std::move(front), depth + 1);
    const Index behind = divide(std::move(back), depth + 1);
    if (in_front == none || in_front == behind) return behind;
    if (behind == none) return in_front;
    level_.nodes.push_back({divider, {in_front, behind}});
    return static_cast<Index>(level_.nodes.size() - 1);
  }

  std::pair<Region, Region> halves(const Region& region, const Plane& plane) {
    Region front{part_behind(plane, region.outline)}, back{part_behind(flipped(plane), region.outline)};
    // A seg that lies on the divider faces the front half if it runs the divider's way.
    const auto faces_front = [&](const Seg& seg) {
      const Line& line = level_.lines[seg.line];
      return (plane.y * line.dx - plane.x * line.dy > 0) != seg.is_back;
    };
    for (Seg seg : region.inside) {
      if (share_out(seg, plane, front.inside, back.inside)) continue;
      for (const bool is_back : {false, true}) {
        seg.is_back = is_back;
        (faces_front(seg) ? front : back).edges.push_back(seg);
      }
    }
    for (const Seg& seg : region.edges) {
      if (!share_out(seg, plane, front.edges, back.edges))
        (faces_front(seg) ? front : back).edges.push_back(seg);
    }
    for (const Seg& seg : region.self_referencing) {
      if (share_out(seg, plane, front.self_referencing, back.self_referencing)) continue;
      for (Region* half : {&front, &back}) half->self_referencing.push_back(seg);
      ++cuts_;
    }
    front.around = back.around = region.around;
    return {std::move(front), std::move(back)};
  }

  /// Returns false if the seg lies on the plane.
  bool share_out(const Seg& seg, const Plane& plane, std::vector<Seg>& front, std::vector<Seg>& back) {
    const double a = seg_height(plane, seg.from), b = seg_height(plane, seg.to);
    if (a == 0 && b == 0) return false;
    if (a * b >= 0) {
      (a + b < 0 ? front : back).push_back(seg);
      return true;
    }
    ++cuts_;
    const Vec3d cut = seg.from + (seg.to - seg.from) * (a / (a - b));
    (a < 0 ? front : back).push_back({seg.from, cut, seg.line, seg.is_back});
    (a < 0 ? back : front).push_back({cut, seg.to, seg.line, seg.is_back});
    return true;
  }

  /// Tries a few of the segs' own lines. No line of a large round room parts the others, so a cut through the
  /// middle is tried too.
  [[nodiscard]] Divider best_divider(std::span<const Seg> segs) const {
    constexpr std::size_t tries = 12, many = 32, sampled = 256;
    std::vector<Seg> sample;
    for (std::size_t i = 0; i < segs.size(); i += segs.size() / sampled + 1) sample.push_back(segs[i]);
    std::vector<Divider> dividers;
    for (std::size_t i = 0; i < sample.size(); i += sample.size() / tries + 1)
      dividers.push_back(level_.lines[sample[i].line]);
    const std::size_t own = dividers.size();
    if (segs.size() > many) {
      dividers.push_back({median(sample, &Vec3d::x), 0, 0, 1});
      dividers.push_back({0, median(sample, &Vec3d::y), 1, 0});
    }
    std::pair best{std::numeric_limits<int>::max(), std::size_t{0}};
    for (std::size_t i = 0; i < dividers.size(); ++i) {
      const Plane plane = front_of(dividers[i]);
      int in_front = 0, behind = 0, cut = 0;
      for (const Seg& seg : sample) {
        const double a = seg_height(plane, seg.from), b = seg_height(plane, seg.to);
        if (a != 0 || b != 0) ++(a * b < 0 ? cut : a + b < 0 ? in_front : behind);
      }
      if (i < own || std::min(in_front, behind) > 0)
        best = std::min(best, {8 * cut + std::abs(in_front - behind), i});
    }
    return dividers[best.second];
  }

  static float median(std::span<const Seg> segs, double Vec3d::*axis) {
    std::vector<double> values;
    values.reserve(segs.size());
    for (const Seg& seg : segs) values.push_back(seg.from.*axis);
    std::ranges::sort(values);
    return static_cast<float>(std::round(values[values.size() / 2]));
  }

  /// Where a level's lines disagree, the sector with the longest border wins, and any sector beats rock.
  [[nodiscard]] Index sector_around(const Region& region) const {
    std::map<Index, double> borders;
    for (const Seg& seg : region.edges) {
      const Index sector = seg.is_back ? level_.lines[seg.line].back : level_.lines[seg.line].front;
      const double span = length(seg.to - seg.from);
      if (sector != none && span > sliver) borders[sector] += span;
    }
    // A hidden sector has ordinary borders too, where it meets the ground at either end.
    for (const Seg& seg : region.self_referencing) {
      if (borders.size() > 1) borders.erase(level_.lines[seg.line].front);
    }
    return borders.empty()
               ? none
               : std::ranges::max_element(borders, {}, &std::pair<const Index, double>::second)->first;
  }

  /// A point is inside if a way out from it crosses the sector's lines an odd number of times.
  bool encloses(Index sector, Vec3d point) {
    bool is_inside = false;
    for (const Index index : lines_of_[sector]) {
      const Line& line = level_.lines[index];
      if ((line.y > point.y) != (line.y + line.dy > point.y) &&
          (line.side_of(point.x, point.y) > 0) == (line.dy > 0))
        is_inside = !is_inside;
    }
    cuts_ += lines_of_[sector].size() / 64;
    return is_inside;
  }

  Index add_cell(Region region) {
    Index sector = region.around.value_or(none);
    Vec3d centre;
    for (const Edge& edge : region.outline)
      centre = centre + edge.from / static_cast<double>(region.outline.size());
    for (const Seg& seg : region.edges) {
      const Line& line = level_.lines[seg.line];
      if (line.front == line.back && line.front != sector && encloses(line.front, centre))
        sector = line.front;
    }
    for (const Seg& seg : region.edges) {
      if (sector != none && seg.is_back && level_.lines[seg.line].back == none &&
          length(seg.to - seg.from) > sliver)
        bare_walls_.insert(seg.line);
    }
    layout_.cells.push_back({std::move(region.outline), sector});
    return sector == none ? none : sector | Node::leaf;
  }

  Sectors& level_;
  Layout layout_;
  std::set<Index> bare_walls_;
  std::map<Index, std::vector<Index>> lines_of_;  ///< By sector.
  std::size_t cuts_ = 0;
  bool is_too_intricate_ = false;
};

}  // namespace

Result<Layout> build_nodes(Sectors& level) { return NodeBuilder(level).build(); }

}  // namespace tb::wad
