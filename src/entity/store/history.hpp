#pragma once

#include <algorithm>
#include <tickback/time.hpp>

#include "base/memory.hpp"
#include "base/prefetch.hpp"
#include "entity/schema/quantized_scalar.hpp"

namespace tb {

/// A ring buffer of states, each the same number of codes, for the most recent ticks. Ticks may be missing. A
/// state is allocated when it is first claimed, so a ring whose old ticks are released stays small.
class History {
 public:
  History(std::int64_t ticks, std::size_t state_size, Memory memory = default_memory())
      : ticks_(static_cast<std::size_t>(ticks), never, memory),
        states_(ticks_.size(), memory),
        spare_(memory),
        state_size_(state_size) {}

  [[nodiscard]] Memory memory() const { return ticks_.get_allocator().resource(); }
  [[nodiscard]] bool has(Tick tick) const { return tick.number >= 0 && ticks_[index(tick)] == tick; }
  /// Returns false for a tick so old that a newer tick has taken its place in the ring.
  [[nodiscard]] bool can_hold(Tick tick) const { return tick.number >= 0 && ticks_[index(tick)] <= tick; }

  /// Returns the state at `tick`, or an empty span if it is not kept.
  [[nodiscard]] Codes find(Tick tick) const { return has(tick) ? Codes(states_[index(tick)]) : Codes{}; }

  /// Returns the state for `tick`, to be written. If the tick is new, the state holds stale codes.
  [[nodiscard]] std::span<Code> claim(Tick tick) {
    const std::size_t place = index(tick);
    next_index_ = place + 1 < ticks_.size() ? place + 1 : 0;
    next_state_ = reinterpret_cast<std::uintptr_t>(states_[next_index_].data());
    ticks_[place] = tick;
    Vector<Code>& state = states_[place];
    if (state.capacity() == 0 && !spare_.empty()) {
      state.swap(spare_.back());
      spare_.pop_back();
    }
    fit(state);
    return state;
  }

  void put(Tick tick, Codes state) { copy_all(state, claim(tick).begin()); }

  /// Allocates every state now, without touching it. For a ring that is claimed in rare bursts.
  void reserve() {
    for (Vector<Code>& state : states_) state.reserve(state_size_);
  }

  /// Forgets a tick, and lets a later one use its memory.
  void release(Tick tick) {
    if (!has(tick)) return;
    ticks_[index(tick)] = never;
    spare_.reserve(states_.size());
    spare_.emplace_back().swap(states_[index(tick)]);
  }

  /// Makes every state at least `size` codes long. If they grow, spans into them become invalid.
  void widen(std::size_t size) {
    if (size <= state_size_) return;
    state_size_ = std::max(size, state_size_ + state_size_ / 4);
    for (Vector<Code>& state : states_) {
      if (!state.empty()) fit(state);
    }
  }

  /// Resizes the ring to `ticks`, and keeps its states.
  void lengthen(std::int64_t ticks) {
    History longer(ticks, state_size_, memory());
    const Tick newest = std::ranges::max(ticks_);
    for (const Tick tick : ticks_) {
      if (!has(tick) || newest - tick >= ticks) continue;
      longer.ticks_[longer.index(tick)] = tick;
      longer.states_[longer.index(tick)].swap(states_[index(tick)]);
    }
    *this = std::move(longer);
  }

  /// Prefetches the place of the tick after the one that was last claimed, and the start of its state.
  void prefetch_next(std::size_t codes) const {
    prefetch_each(ticks_[next_index_], states_[next_index_]);
    for (std::size_t at = 0; at < codes * sizeof(Code); at += 64)
      prefetch_line(reinterpret_cast<const void*>(next_state_ + at));  // NOLINT(performance-no-int-to-ptr)
  }

  void clear() { std::ranges::fill(ticks_, never); }
  /// Forgets the ticks from `first` up to, but not including, `end`.
  void erase(Tick first, Tick end) {
    std::ranges::replace_if(
        ticks_, [&](Tick tick) { return tick >= first && tick < end; }, never);
  }

  [[nodiscard]] std::size_t index(Tick tick) const {
    return static_cast<std::size_t>(tick.number) % ticks_.size();
  }

 private:
  static constexpr Tick never{-1};

  void fit(Vector<Code>& state) const {
    if (state.size() == state_size_) return;
    state.reserve(state_size_);
    state.resize(state_size_);
  }

  Vector<Tick> ticks_;
  Vector<Vector<Code>> states_, spare_;
  std::size_t state_size_;
  std::size_t next_index_ = 0;
  std::uintptr_t next_state_ = 0;  ///< An address to prefetch, which may be stale.
};

}  // namespace tb
