#include "server/replication/relevancy_grid.hpp"

#include <cmath>
#include <numeric>

#include "entity/store/attachment.hpp"

namespace tb {
namespace {

constexpr std::size_t grid_side = 32;

bool is_nearer(Vec3 a, Vec3 b, float radius) { return dot(a - b, a - b) <= radius * radius; }

}  // namespace

RelevancyGrid::RelevancyGrid(const Entities& entities)
    : entities_(&entities),
      slots_(&entities.slots()),
      slot_info_(slots_->count(), slots_->memory()),
      cell_starts_(grid_side * grid_side + 2, slots_->memory()) {
  for (Vector<Entry>* list : {&live_before_, &changed_, &everywhere_}) list->reserve(slots_->usual_count());
  unsorted_.reserve(slots_->usual_count());
  located_.reserve(slots_->usual_count());
}

void RelevancyGrid::update(Tick tick, Codes state, Entries live) {
  state_ = state;
  live_ = live;
  has_grid_ = false;
  ++update_number_;
  changed_.clear();
  for (const Entry entry : live) {
    const Codes record = slots_->record_in(state, entry.slot());
    const Type& type = slots_->type_of(entry.slot());
    // A new owner may be on another team, so that counts as a jump too.
    const std::uint32_t teleports =
        type.for_others.teleports_in(scalars_of(record)) ^
        (type.is_transferable() ? std::uint32_t{entities_->owner_of(entry.slot()).seat} << 16 : 0);
    SlotInfo& info = slot_info_.at(entry.slot());
    const bool is_new =
        info.alive_in != update_number_ - 1 || info.life != record[0] || info.teleports != teleports;
    info = {update_number_, is_new ? update_number_ : 0, record[0], teleports,
            info.alive_in == update_number_ - 1 ? info.since : tick};
    if (is_new) changed_.push_back(entry);
  }
  for (const Entry entry : live_before_) {
    if (is_alive(entry.slot())) continue;
    slot_info_.at(entry.slot()).changed_in = update_number_;
    changed_.push_back(entry);
  }
  std::ranges::sort(changed_);
  live_before_.assign(live.begin(), live.end());
}

bool RelevancyGrid::is_within(Slot slot, Vec3 centre, float radius) const {
  return !slots_->type_of(slot).for_others.locator || is_nearer(location_of(slot), centre, radius);
}

Vec3 RelevancyGrid::location_of(Slot slot) const {
  if (parent_of(*entities_, slot)) return world_transform(*entities_, slot).position;
  return slots_->type_of(slot).for_others.location(scalars_of(slots_->record_in(state_, slot)));
}

Entries RelevancyGrid::within(Vec3 centre, float radius, Vector<Entry>& found) {
  if (std::isinf(radius)) return live_;
  if (!has_grid_) build_grid();
  found = everywhere_;
  const Vec3 reach{radius, radius, radius};
  const std::size_t first_column = cell_along(0, centre - reach);
  const std::size_t last_column = cell_along(0, centre + reach);
  for (std::size_t row = cell_along(1, centre - reach), last_row = cell_along(1, centre + reach);
       row <= last_row; ++row) {
    for (std::size_t i = cell_starts_[row * grid_side + first_column];
         i < cell_starts_[row * grid_side + last_column + 1]; ++i) {
      if (is_nearer(located_[i].place, centre, radius)) found.push_back(located_[i].entry);
    }
  }
  std::ranges::sort(found);
  return found;
}

std::size_t RelevancyGrid::cell_along(std::size_t axis, Vec3 place) const {
  const float cell = (place.*axes_[axis] - corner_.*axes_[axis]) * cells_per_unit_;
  return cell > 0 ? static_cast<std::size_t>(std::min<float>(cell, grid_side - 1)) : 0;
}

void RelevancyGrid::build_grid() {
  has_grid_ = true;
  everywhere_.clear();
  unsorted_.clear();
  Vec3 far_corner;
  for (const Entry entry : live_) {
    const Layout& layout = slots_->type_of(entry.slot()).for_others;
    if (!layout.locator) {
      everywhere_.push_back(entry);
      continue;
    }
    const Vec3 place = location_of(entry.slot());
    if (unsorted_.empty()) corner_ = far_corner = place;
    for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
      corner_.*axis = std::min(corner_.*axis, place.*axis);
      far_corner.*axis = std::max(far_corner.*axis, place.*axis);
    }
    unsorted_.push_back({place, entry});
  }
  std::array axes{&Vec3::x, &Vec3::y, &Vec3::z};
  const Vec3 extent = far_corner - corner_;
  std::ranges::sort(axes, std::greater{}, [&](auto axis) { return extent.*axis; });
  axes_ = {axes[0], axes[1]};
  cells_per_unit_ = 1 / std::max(extent.*axes[0] / grid_side, 1e-6F);

  // A counting sort. Filling the cells moves each start on to where it belongs.
  const auto cell_of = [&](const Located& one) {
    return cell_along(1, one.place) * grid_side + cell_along(0, one.place);
  };
  std::fill(cell_starts_.begin(), cell_starts_.end(), 0);
  for (const Located& one : unsorted_) ++cell_starts_[cell_of(one) + 2];
  std::partial_sum(cell_starts_.begin(), cell_starts_.end(), cell_starts_.begin());
  located_.resize(unsorted_.size());
  for (const Located& one : unsorted_) located_[cell_starts_[cell_of(one) + 1]++] = one;
}

}  // namespace tb
