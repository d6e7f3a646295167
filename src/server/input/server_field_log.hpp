#pragma once

#include "base/prefetch.hpp"
#include "entity/store/slots.hpp"

namespace tb {

/// One client's server fields as of each recent tick. Only changes are kept. server_fields.hpp says what they
/// are.
class ServerFieldLog {
 public:
  ServerFieldLog(const Slots& slots, std::int64_t ticks_kept)
      : size_(slots.server_fields_size()),
        ticks_kept_(ticks_kept),
        ticks_(1, slots.memory()),
        fields_(slots.memory()) {
    ticks_.reserve(usual_changes);
    fields_.reserve(usual_changes * size_);
    fields_.resize(size_, unknown_life);
  }

  /// Snapshots from `tick` on carry `fields`.
  void add(Tick tick, Codes fields) {
    if (std::ranges::equal(fields, newest())) return;
    const auto old =
        std::ranges::lower_bound(ticks_.begin() + 1, ticks_.end(), tick - ticks_kept_) - ticks_.begin() - 1;
    ticks_.erase(ticks_.begin(), ticks_.begin() + old);
    fields_.erase(fields_.begin(), fields_.begin() + old * static_cast<std::ptrdiff_t>(size_));
    ticks_.push_back(changed_at_ = tick);
    append(fields_, fields);
  }

  [[nodiscard]] Codes newest() const { return Codes(fields_).last(size_); }
  void prefetch_newest() const { prefetch_all(newest()); }
  [[nodiscard]] Codes at(Tick tick) const {
    if (tick >= changed_at_) return newest();
    std::size_t index = ticks_.size() - 1;
    while (index > 0 && ticks_[index] > tick) --index;
    return Codes(fields_).subspan(index * size_, size_);
  }

 private:
  static constexpr std::size_t usual_changes = 64;

  std::size_t size_;
  std::int64_t ticks_kept_;
  Vector<Tick> ticks_;  ///< Oldest first, and never empty.
  Tick changed_at_;     ///< The last of those.
  Vector<Code> fields_;
};

}  // namespace tb
