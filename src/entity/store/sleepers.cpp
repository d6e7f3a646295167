#include "entity/store/sleepers.hpp"

namespace tb {

Sleepers::Sleepers(const Slots& slots)
    : slots_(&slots),
      tables_(slots.memory()),
      newest_rows_(slots.count(), slots.memory()),
      versions_(slots.memory()),
      changed_(slots.memory()) {
  for (const Type& type : slots.types()) tables_.emplace_back(type.for_others, slots.memory());
}

void Sleepers::begin_version(Version version, Tick tick) {
  const std::uint64_t end = forgotten_ + changed_.size();
  versions_.push_back({version, versions_.empty() ? tick : std::max(tick, versions_.back().tick), end, end});
}

void Sleepers::put(Slot slot, Codes record) {
  SleeperTable& table = tables_[slots_->type_index(slot)];
  SleeperTable::Index& index = newest_rows_.at(slot);
  if (index != 0) table.row(index).removed = std::min(table.row(index).removed, newest());
  if (!record.empty())
    index = table.add({static_cast<std::uint32_t>(slot), newest(), UINT32_MAX, index}, record);
  changed_.push_back(static_cast<std::uint32_t>(slot));
  codes_kept_ += cost_of(slot);
  ++versions_.back().end;
}

void Sleepers::forget_before(Tick tick) {
  for (; !versions_.empty() && versions_.front().tick < tick; versions_.pop_front()) {
    oldest_ = versions_.front().number;
    for (; forgotten_ < versions_.front().end; ++forgotten_, changed_.pop_front()) {
      codes_kept_ -= cost_of(changed_.front());
      SleeperTable& table = tables_[slots_->type_index(changed_.front())];
      SleeperTable::Index* link = &newest_rows_.at(changed_.front());
      while (*link != 0 && table.row(*link).removed > oldest_) link = &table.row(*link).older;
      while (*link != 0) table.erase(std::exchange(*link, table.row(*link).older));
    }
  }
}

void Sleepers::clear() {
  const std::uint32_t times_cleared = times_cleared_ + 1;
  *this = Sleepers(*slots_);
  times_cleared_ = times_cleared;
}

Sleepers::Version Sleepers::version_at(Tick tick) const {
  const auto later = std::ranges::upper_bound(versions_, tick, {}, &Changes::tick);
  return later == versions_.begin() ? oldest_ : std::prev(later)->number;
}

Codes Sleepers::find(Slot slot, Version version) const {
  const SleeperTable& table = tables_[slots_->type_index(slot)];
  for (SleeperTable::Index index = newest_rows_.get(slot); index != 0; index = table.row(index).older) {
    if (table.row(index).is_in(version)) return table.record(index);
  }
  return {};
}

bool Sleepers::has_had(Slot slot, Codes record) const {
  const SleeperTable& table = tables_[slots_->type_index(slot)];
  SleeperTable::Index index = newest_rows_.get(slot);
  while (index != 0 && !std::ranges::equal(table.record(index), record)) index = table.row(index).older;
  return index != 0;
}

void Sleepers::list_all(Version version, Vector<Slot>& out) const {
  for (const SleeperTable& table : tables_) table.list_all(version, out);
}

}  // namespace tb
