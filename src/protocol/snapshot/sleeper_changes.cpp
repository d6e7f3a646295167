#include "protocol/snapshot/sleeper_changes.hpp"

#include "entity/schema/field_delta.hpp"

namespace tb {

Codes SleeperChangeCoder::base_for(Slot slot) const {
  const bool follows_its_type =
      last_slot_ && !scalars_.empty() && slots_->type_index(*last_slot_) == slots_->type_index(slot);
  return follows_its_type ? Codes(scalars_) : Codes(slots_->type_of(slot).for_others.defaults);
}

void SleeperChangeCoder::note(Slot slot, Codes record) {
  last_slot_ = slot;
  scalars_.clear();
  if (!record.empty()) append(scalars_, scalars_of(record));
}

bool SleeperChangeCoder::write(Slot slot, Codes record, BitWriter& out) {
  const std::size_t start = out.bits();
  out.write_flag(true);
  out.write_signed(static_cast<std::int64_t>(slot) - static_cast<std::int64_t>(last_slot_.value_or(0)) - 1);
  out.write_flag(!record.empty());
  if (!record.empty()) {
    out.write_varying(generation_of(record));
    write_delta(slots_->type_of(slot).for_others, base_for(slot), scalars_of(record), out);
  }
  if (out.bits_left() == 0) {
    out.rewind(start);
    return false;
  }
  note(slot, record);
  return true;
}

bool SleeperChangeCoder::read(BitReader& in, Sleepers& sleepers) {
  for (begin_message(); in.read_flag();) {
    const auto slot =
        static_cast<Slot>(static_cast<std::int64_t>(last_slot_.value_or(0)) + 1 + in.read_signed());
    if (slot >= slots_->count() || slots_->owner_of(slot)) return false;
    record_.clear();
    if (in.read_flag()) {
      const Layout& layout = slots_->type_of(slot).for_others;
      record_.resize(1 + layout.size());
      record_[0] = life_code(static_cast<Generation>(in.read_varying()), true);
      read_delta(layout, base_for(slot), scalars_of(std::span(record_)), in);
    }
    if (in.failed() || sleepers.is_overfull()) return false;
    sleepers.put(slot, record_);
    note(slot, record_);
  }
  return in.finished();
}

}  // namespace tb
