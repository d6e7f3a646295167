#include "server/world/sleeping_entities.hpp"

#include "entity/store/attachment.hpp"

namespace tb {
namespace {

/// An entity that falls asleep stays in snapshots for at most this long, even if a client lags behind.
constexpr Duration longest_fall_asleep = 5s;
/// Clients keep a woken entity's record for this long, so that it shows until a snapshot with the entity has
/// arrived.
constexpr Duration woken_record_lasts = 250ms;
/// A write through a pointer that the game has kept is found by a sweep, of this many groups of 64 slots in a
/// tick.
constexpr int words_swept = 4;

}  // namespace

SleepingEntities::SleepingEntities(Entities& entities, TickRate rate)
    : entities_(entities),
      rate_(rate),
      records_(entities.slots()),
      asleep_(entities.slots()),
      unlisted_(entities.slots()),
      suspected_(entities.slots()),
      just_asleep_(entities.slots()),
      to_update_(entities.slots().memory()),
      suspects_(entities.slots().memory()),
      changes_(entities.slots().memory()),
      suspected_types_(entities.slots().types().size(), entities.slots().memory()),
      recorded_at_(entities.slots().count(), entities.slots().memory()),
      falling_asleep_(entities.slots().memory()),
      woken_(entities.slots().memory()),
      scratch_(entities.slots().memory()) {}

void SleepingEntities::sleep(Slot slot) {
  asleep_.insert(slot);
  just_asleep_.insert(slot);
  to_update_.push_back(slot);
}

void SleepingEntities::wake(Slot slot) {
  if (!asleep_.contains(slot)) return;
  asleep_.erase(slot);
  unlisted_.erase(slot);
  to_update_.push_back(slot);
}

void SleepingEntities::remove(Slot slot) {
  wake(slot);
  // Clients may still have a record from before it last woke.
  if (recorded_at_.get(slot) != Tick{}) to_update_.push_back(slot);
}

void SleepingEntities::clear() {
  records_.clear();
  asleep_.clear();
  unlisted_.clear();
  just_asleep_.clear();
  to_update_.clear();
  falling_asleep_.clear();
  woken_.clear();
  last_version_at_.reset();
}

void SleepingEntities::end_tick(Tick tick, Entries listed, Tick acknowledged) {
  changes_.clear();
  if (to_update_.empty() && records_.newest() == 0) return;
  check_suspects();
  const Tick settled = std::max(acknowledged, tick - rate_.ticks_in(longest_fall_asleep));
  for (; !falling_asleep_.empty() && falling_asleep_.front().since <= settled; falling_asleep_.pop_front()) {
    const auto [slot, since] = falling_asleep_.front();
    if (asleep_.contains(slot) && recorded_at_.get(slot) == since) finish_falling_asleep(slot);
  }
  for (const Slot slot : to_update_) update_record(slot, tick, listed);
  to_update_.clear();

  for (; !woken_.empty() && tick - woken_.front().since >= rate_.ticks_in(woken_record_lasts);
       woken_.pop_front())
    changes_.push_back(woken_.front().slot);
  records_.forget_before(tick - rate_.ticks_in(Sleepers::usual_memory));
}

void SleepingEntities::update_record(Slot slot, Tick tick, Entries listed) {
  just_asleep_.erase(slot);
  const Codes before = records_.find(slot);
  // The game may have attached it after putting it to sleep. A sleeper's record must not depend on a parent.
  if (asleep_.contains(slot) && parent_of(entities_, slot)) {
    asleep_.erase(slot);
    unlisted_.erase(slot);
  }
  if (!asleep_.contains(slot)) {
    if (!before.empty()) put(slot, {}, tick);
    entities_.id(slot) ? woken_.push_back({slot, tick}) : changes_.push_back(slot);
    return;
  }
  const bool was_shown = !before.empty() || find_entry(listed, slot) != nullptr;
  const Codes record = pack(slot);
  if (std::ranges::equal(record, before) && unlisted_.contains(slot)) return unlist(slot);
  if (!std::ranges::equal(record, before)) {
    put(slot, record, tick);
    changes_.push_back(slot);
  }
  unlisted_.erase(slot);
  was_shown ? falling_asleep_.push_back({slot, recorded_at_.get(slot)}) : unlist(slot);
}

void SleepingEntities::put(Slot slot, Codes record, Tick tick) {
  if (std::exchange(last_version_at_, tick) != tick) records_.begin_version(records_.newest() + 1, tick);
  records_.put(slot, record);
  recorded_at_.at(slot) = tick;
}

void SleepingEntities::finish_falling_asleep(Slot slot) {
  // While it was in snapshots, `check` could see only the changes of the current tick.
  const bool is_unchanged =
      entities_.is_as_quantized(slot) && std::ranges::equal(pack(slot), records_.find(slot));
  if (is_unchanged) return unlist(slot);
  if (!just_asleep_.contains(slot)) wake(slot);
}

void SleepingEntities::unlist(Slot slot) {
  unlisted_.insert(slot);
  scratch_.resize(1 + entities_.slots().type_of(slot).exact.size());
  entities_.quantize(slot, scratch_);
}

void SleepingEntities::check(Slot slot) {
  if (asleep_.contains(slot) && !just_asleep_.contains(slot) && !entities_.is_as_quantized(slot)) wake(slot);
}

void SleepingEntities::check_suspects() {
  for (const Slot slot : suspects_) {
    suspected_.erase(slot);
    check(slot);
  }
  suspects_.clear();

  const std::span<const SlotSet::Word> words = asleep_.words();
  const auto check_word = [&](std::size_t word) {
    SlotSet::for_each_in(word, words[word], [&](Slot slot) { check(slot); });
  };
  for (std::size_t type = 0; type < suspected_types_.size(); ++type) {
    if (std::exchange(suspected_types_[type], 0) == 0) continue;
    const SlotRange range = entities_.slots().all_of(type);
    for (std::size_t word = range.first / SlotSet::word_size; word * SlotSet::word_size < range.end; ++word)
      check_word(word);
  }

  for (int swept = 0; swept < words_swept && next_word_ < words.size(); ++next_word_) {
    if (words[next_word_] != 0) ++swept;
    check_word(next_word_);
  }
  if (next_word_ == words.size()) next_word_ = 0;
}

Codes SleepingEntities::pack(Slot slot) {
  const Type& type = entities_.slots().type_of(slot);
  type.exact.round(entities_.object(slot));
  scratch_.resize(1 + type.for_others.size());
  scratch_[0] = entities_.life(slot);
  type.for_others.pack(entities_.object(slot), scalars_of(std::span(scratch_)));
  return scratch_;
}

}  // namespace tb
