#include "entity/store/sleeper_table.hpp"

#include <cmath>

namespace tb {
namespace {

/// The grid has this many cells from the origin to a field's limit, unless that would make them larger than
/// the most.
constexpr float cells_to_limit = 128, largest_cell = 512;

Vec3 lowest_of(Vec3 a, Vec3 b) { return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)}; }
Vec3 highest_of(Vec3 a, Vec3 b) { return {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)}; }

Bounds box_around(Vec3 a, Vec3 b, float margin) {
  return {lowest_of(a, b) - Vec3{margin, margin, margin}, highest_of(a, b) + Vec3{margin, margin, margin}};
}

}  // namespace

SleeperTable::SleeperTable(const Layout& layout, Memory memory)
    : layout_(&layout), record_size_(1 + layout.size()), rows_(memory), codes_(memory), buckets_(memory) {
  if (layout.locator)
    cell_size_ = std::min(layout.scalars[layout.locating.scalar].limit / cells_to_limit, largest_cell);
}

SleeperTable::Index SleeperTable::add(const Row& added, Codes codes) {
  if (first_free_ == 0) {
    rows_.emplace_back();
    codes_.resize(rows_.size() * record_size_);
    first_free_ = static_cast<Index>(rows_.size());
  }
  const Index index = std::exchange(first_free_, row(first_free_).next);
  row(index) = added;
  copy_all(codes, &codes_[(index - 1) * record_size_]);
  if (!layout_->locator) return index;

  const Vec3 place = position(index);
  bounds_ = buckets_.empty() ? Bounds{place, place}
                             : Bounds{lowest_of(bounds_.min, place), highest_of(bounds_.max, place)};
  if (rows_.size() <= 2 * buckets_.size()) {
    link(index);
  } else {
    // The table has just grown, so no row is free.
    buckets_.assign(std::bit_ceil(rows_.size()), 0);
    for (Index each = 1; each <= rows_.size(); ++each) link(each);
  }
  return index;
}

void SleeperTable::link(Index index) {
  row(index).next = std::exchange(buckets_[bucket_of(cell_at(position(index)))], index);
}

void SleeperTable::erase(Index index) {
  if (layout_->locator) {
    Index* link = &buckets_[bucket_of(cell_at(position(index)))];
    while (*link != index) link = &row(*link).next;
    *link = row(index).next;
  }
  row(index) = {.next = std::exchange(first_free_, index)};
}

SleeperTable::Cell SleeperTable::cell_at(Vec3 point) const {
  const auto along = [&](float value) {
    const float cell = std::floor(value / cell_size_);
    return cell > -1e9F ? static_cast<std::int32_t>(std::min(cell, 1e9F)) : -1'000'000'000;
  };
  return {along(point.x), along(point.y), along(point.z)};
}

std::size_t SleeperTable::bucket_of(const Cell& cell) const {
  std::uint32_t hash = 0;
  for (const std::int32_t part : cell) hash = (hash + static_cast<std::uint32_t>(part)) * 0x9E3779B1;
  return (hash ^ hash >> 15) & (buckets_.size() - 1);
}

template <class Visit>
bool SleeperTable::visit_box(const Bounds& box, double most_cells, Visit visit) const {
  const Cell low = cell_at(highest_of(bounds_.min, box.min));
  const Cell high = cell_at(lowest_of(bounds_.max, box.max));
  double cells = 1;
  for (std::size_t axis = 0; axis < 3; ++axis) cells *= std::max(0, high.at(axis) - low.at(axis) + 1);
  if (cells > most_cells) return false;
  if (cells == 0) return true;
  for (Cell cell = low; cell[2] <= high[2]; ++cell[2]) {
    for (cell[1] = low[1]; cell[1] <= high[1]; ++cell[1]) {
      for (cell[0] = low[0]; cell[0] <= high[0]; ++cell[0]) {
        for (Index index = buckets_[bucket_of(cell)]; index != 0; index = row(index).next) visit(index);
      }
    }
  }
  return true;
}

void SleeperTable::list_all(Version version, Vector<Slot>& out) const {
  for (const Row& one : rows_) {
    if (one.is_in(version)) out.push_back(one.slot);
  }
}

void SleeperTable::list_near(Version version, Vec3 centre, float radius, Vector<Slot>& out) const {
  if (buckets_.empty()) return list_all(version, out);
  const auto consider = [&](Index index) {
    const Vec3 offset = position(index) - centre;
    if (row(index).is_in(version) && dot(offset, offset) <= radius * radius) out.push_back(row(index).slot);
  };
  if (visit_box(box_around(centre, centre, radius + cell_size_ / 16), static_cast<double>(rows_.size()),
                consider))
    return;
  for (Index index = 1; index <= rows_.size(); ++index) consider(index);
}

void SleeperTable::list_beyond(Version version, Vec3 centre, float radius, Vector<Slot>& out) const {
  for (Index index = 1; layout_->locator && index <= rows_.size(); ++index) {
    const Vec3 offset = position(index) - centre;
    if (row(index).is_in(version) && dot(offset, offset) > radius * radius) out.push_back(row(index).slot);
  }
}

void SleeperTable::list_along(Version version, Vec3 origin, Vec3 direction, float range,
                              Vector<Slot>& out) const {
  if (buckets_.empty()) return list_all(version, out);
  const float reach = layout_->fields[*layout_->locator].reach;
  const auto consider = [&](Index index) {
    if (row(index).is_in(version) && passes_near(origin, direction, range, position(index), reach))
      out.push_back(row(index).slot);
  };
  // The line is searched in pieces of one cell's length, as far as it can be within the bounds.
  const float furthest = distance(origin, bounds_.min) + distance(bounds_.min, bounds_.max) + reach;
  const double pieces = std::floor(std::min(range, furthest) / cell_size_) + 1;
  const auto rows = static_cast<double>(rows_.size());
  bool is_searched = pieces >= 1 && pieces < rows && std::isfinite(furthest);
  for (int piece = 0; is_searched && piece < pieces; ++piece) {
    const Vec3 start = origin + direction * (static_cast<float>(piece) * cell_size_);
    is_searched = visit_box(box_around(start, start + direction * cell_size_, reach + cell_size_ / 16),
                            rows / pieces, consider);
  }
  for (Index index = 1; !is_searched && index <= rows_.size(); ++index) consider(index);
}

}  // namespace tb
