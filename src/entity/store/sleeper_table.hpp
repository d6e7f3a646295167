#pragma once

#include "entity/schema/record.hpp"
#include "entity/store/slots.hpp"

namespace tb {

/// The records of one type's sleeping entities, in a hash grid by position. A record never changes. One
/// entity can have several, each for a span of versions.
class SleeperTable {
 public:
  using Version = std::uint32_t;
  /// Numbers the rows from 1, so that 0 is none.
  using Index = std::uint32_t;

  struct Row {
    std::uint32_t slot = 0;
    /// It is in the versions from the first up to, but not including, the second.
    Version added = 0, removed = 0;
    Index older = 0;  ///< The same slot's row before this one.
    Index next = 0;   ///< In its cell of the grid, or among the free rows.

    [[nodiscard]] bool is_in(Version version) const { return added <= version && version < removed; }
  };

  /// `layout` must outlive it.
  SleeperTable(const Layout& layout, Memory memory);

  [[nodiscard]] Index add(const Row& added, Codes codes);
  void erase(Index index);

  [[nodiscard]] Row& row(Index index) { return rows_[index - 1]; }
  [[nodiscard]] const Row& row(Index index) const { return rows_[index - 1]; }
  [[nodiscard]] Codes record(Index index) const {
    return Codes(codes_).subspan((index - 1) * record_size_, record_size_);
  }

  // These append slots that are in `version`, in no order and perhaps more than once. Entities with no
  // position are always included.
  void list_all(Version version, Vector<Slot>& out) const;
  void list_near(Version version, Vec3 centre, float radius, Vector<Slot>& out) const;
  /// This one leaves out entities with no position.
  void list_beyond(Version version, Vec3 centre, float radius, Vector<Slot>& out) const;
  /// Lists those whose hitboxes the line from `origin` could touch. `direction` is a unit vector.
  void list_along(Version version, Vec3 origin, Vec3 direction, float range, Vector<Slot>& out) const;

 private:
  using Cell = std::array<std::int32_t, 3>;

  [[nodiscard]] Vec3 position(Index index) const { return layout_->location(scalars_of(record(index))); }
  [[nodiscard]] Cell cell_at(Vec3 point) const;
  [[nodiscard]] std::size_t bucket_of(const Cell& cell) const;
  void link(Index index);
  /// Calls `visit(index)` for at least the rows within a box. Returns false, having visited none, if the box
  /// has more cells than `most_cells`.
  template <class Visit>
  bool visit_box(const Bounds& box, double most_cells, Visit visit) const;

  const Layout* layout_;
  std::size_t record_size_;
  float cell_size_ = 0;
  Vector<Row> rows_;
  Vector<Code> codes_;
  Vector<Index> buckets_;
  Index first_free_ = 0;
  Bounds bounds_;  ///< Around every position that a row has had.
};

/// Whether a line comes within `reach` of `place`. It errs towards yes if a number is not finite.
[[nodiscard]] inline bool passes_near(Vec3 origin, Vec3 direction, float range, Vec3 place, float reach) {
  const Vec3 offset = place - origin;
  const Vec3 aside = offset - direction * std::max(0.F, std::min(dot(offset, direction), range));
  return !(dot(aside, aside) > reach * reach);
}

}  // namespace tb
