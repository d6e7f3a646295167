#pragma once

#include <algorithm>
#include <tickback/level.hpp>

#include "net/channel/bulk_stream.hpp"
#include "net/channel/noise.hpp"

namespace tb {

/// The levels that a client has had lately, so that a rotation fetches each only once.
class LevelCache {
 public:
  explicit LevelCache(Memory memory) : levels_(memory) {}

  /// Returns null if it does not have the level.
  [[nodiscard]] SharedBuffer find(const Digest& hash) const {
    const auto found = std::ranges::find(levels_, hash, &Level::hash);
    return found != levels_.end() ? found->bytes : nullptr;
  }

  /// Makes a level the newest, and drops the oldest that no longer fit.
  void add(const Digest& hash, SharedBuffer bytes) {
    std::erase_if(levels_, [&](const Level& level) { return level.hash == hash; });
    levels_.insert(levels_.begin(), {hash, std::move(bytes)});
    std::size_t total = 0;
    const auto too_many = std::ranges::find_if(levels_, [&](const Level& level) {
      return (total += std::max(level.bytes->size(), least_counted)) > max_bulk_size;
    });
    levels_.erase(too_many, levels_.end());
  }

 private:
  /// A level counts as at least this many bytes, which bounds how many are kept.
  static constexpr std::size_t least_counted = std::size_t{256} << 10;

  struct Level {
    Digest hash;
    SharedBuffer bytes;
  };

  Vector<Level> levels_;  ///< Newest first.
};

}  // namespace tb
