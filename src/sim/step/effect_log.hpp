#pragma once

#include "base/memory.hpp"
#include "protocol/control/items.hpp"

namespace tb {

/// Effects by number, from `first` up to but not including `end`.
struct EffectRange {
  std::int64_t first = 0, end = 0;
};

/// The last few hundred effects that the server has sent to one client. Both ends number them from 0 in each
/// level, so a command need only say how many have run.
class EffectLog {
 public:
  static constexpr std::int64_t capacity = 256;

  /// `types` must outlive it.
  EffectLog(const std::vector<Type>& types, Memory memory)
      : types_(&types),
        widest_(ItemCodec(types, memory).widest()),
        entries_(types.empty() ? 0 : std::size_t{capacity}, memory),
        codes_(std::size_t{capacity} * widest_, memory) {}

  void add(Tick applied_at, const Item& effect) {
    const std::size_t index = index_of_effect(count_++);
    entries_[index] = {applied_at, effect.type};
    copy_all(effect.codes, std::span(codes_).subspan(index * widest_).begin());
  }

  [[nodiscard]] std::int64_t count() const { return count_; }
  /// The part of `range` that has arrived and is still kept.
  [[nodiscard]] EffectRange kept(EffectRange range) const {
    return {std::max(range.first, count_ - capacity), std::min(range.end, count_)};
  }
  [[nodiscard]] Tick applied_at(std::int64_t number) const {
    return entries_[index_of_effect(number)].applied_at;
  }
  [[nodiscard]] Item effect(std::int64_t number) const {
    const std::size_t index = index_of_effect(number);
    const std::size_t type = entries_[index].type;
    return {type, Codes(codes_).subspan(index * widest_, (*types_)[type].exact.size())};
  }

 private:
  struct Entry {
    Tick applied_at;
    std::size_t type;
  };

  [[nodiscard]] static std::size_t index_of_effect(std::int64_t number) {
    return static_cast<std::size_t>(number % capacity);
  }

  const std::vector<Type>* types_;
  std::size_t widest_;
  Vector<Entry> entries_;
  Vector<Code> codes_;
  std::int64_t count_ = 0;
};

}  // namespace tb
