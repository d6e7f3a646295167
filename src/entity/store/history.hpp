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
      : places_(static_cast<std::size_t>(ticks), memory),
        states_(places_.size(), memory),
        spare_(memory),
        state_size_(state_size) {}
  History(History&&) = default;
  History& operator=(History&&) = default;

  [[nodiscard]] Memory memory() const { return places_.get_allocator().resource(); }
  [[nodiscard]] bool has(Tick tick) const { return tick.number >= 0 && places_[index(tick)].tick == tick; }
  /// Returns false for a tick so old that a newer tick has taken its place in the ring.
  [[nodiscard]] bool can_hold(Tick tick) const {
    return tick.number >= 0 && places_[index(tick)].tick <= tick;
  }

  /// Returns the state at `tick`, or an empty span if it is not kept.
  [[nodiscard]] Codes find(Tick tick) const {
    return has(tick) ? Codes(places_[index(tick)].codes, state_size_) : Codes{};
  }

  /// Returns the state for `tick`, to be written. If the tick is new, the state holds stale codes.
  [[nodiscard]] std::span<Code> claim(Tick tick) {
    Place& place = places_[index(tick)];
    place.tick = tick;
    if (place.codes == nullptr) allocate(index(tick));
    return {place.codes, state_size_};
  }

  void put(Tick tick, Codes state) { copy_all(state, claim(tick).begin()); }

  /// Allocates every state now, without touching it. For a ring that is claimed in rare bursts.
  void reserve() {
    for (Vector<Code>& state : states_) state.reserve(state_size_);
  }

  /// Forgets a tick, and lets a later one use its memory.
  void release(Tick tick) {
    if (!has(tick)) return;
    places_[index(tick)] = {};
    spare_.reserve(states_.size());
    spare_.emplace_back().swap(states_[index(tick)]);
  }

  /// Makes every state at least `size` codes long. If they grow, spans into them become invalid.
  void widen(std::size_t size) {
    if (size <= state_size_) return;
    state_size_ = std::max(size, state_size_ + state_size_ / 4);
    for (std::size_t i = 0; i < places_.size(); ++i) {
      if (places_[i].codes != nullptr) allocate(i);
    }
  }

  /// Resizes the ring to `ticks`, and keeps its states.
  void lengthen(std::int64_t ticks) {
    History longer(ticks, state_size_, memory());
    const Tick newest = std::ranges::max(places_, {}, &Place::tick).tick;
    for (const Place& place : places_) {
      if (!has(place.tick) || newest - place.tick >= ticks) continue;
      longer.places_[longer.index(place.tick)] = place;
      longer.states_[longer.index(place.tick)].swap(states_[index(place.tick)]);
    }
    *this = std::move(longer);
  }

  /// Call these two in turn, with other work in between.
  void prefetch_place(Tick tick) const { prefetch_line(&places_[index(tick)]); }
  void prefetch_state(Tick tick, std::size_t codes) const {
    if (const Code* state = places_[index(tick)].codes)
      prefetch_all(Codes(state, std::min(codes, state_size_)));
  }

  void clear() { erase(never, Tick{INT64_MAX}); }
  /// Forgets the ticks from `first` up to, but not including, `end`.
  void erase(Tick first, Tick end) {
    for (Place& place : places_) {
      if (place.tick >= first && place.tick < end) place.tick = never;
    }
  }

  [[nodiscard]] std::size_t index(Tick tick) const {
    return static_cast<std::size_t>(tick.number) % places_.size();
  }

 private:
  static constexpr Tick never{-1};

  /// All that a lookup reads, so that it takes one cache line.
  struct Place {
    Tick tick = never;
    Code* codes = nullptr;  ///< Those of the state with the same index, once that has its size.
  };

  void allocate(std::size_t index) {
    Vector<Code>& state = states_[index];
    if (state.capacity() == 0 && !spare_.empty()) {
      state.swap(spare_.back());
      spare_.pop_back();
    }
    state.reserve(state_size_);
    state.resize(state_size_);
    places_[index].codes = state.data();
  }

  Vector<Place> places_;
  Vector<Vector<Code>> states_, spare_;
  std::size_t state_size_;
};

}  // namespace tb
