#pragma once

#include <optional>

#include "base/bits.hpp"
#include "base/memory.hpp"
#include "protocol/control/session_parameters.hpp"

namespace tb {

/// Converts between real time and game time, which ticks count. Both begin at the server's tick 0, and they
/// differ once the game has been paused or slowed. Both ends keep the same changes, which are announced
/// ahead.
class GameClock {
 public:
  static constexpr int full_speed = 1000;

  struct Change {
    Duration real{}, game{};     ///< When it takes effect, on both clocks.
    int per_mille = full_speed;  ///< How fast game time passes from then on.

    void write(BitWriter& out) const;
    [[nodiscard]] static std::optional<Change> read(BitReader& in);
  };

  explicit GameClock(Memory memory = default_memory()) : changes_(1, memory) {}

  /// Takes changes in any order, and forgets those that no view can reach any more.
  void add(const Change& change);
  /// The changes that are kept, oldest first.
  [[nodiscard]] std::span<const Change> changes() const { return changes_; }

  /// The change that is in force at a real time.
  [[nodiscard]] const Change& at(Duration real) const;
  [[nodiscard]] double scale_at(Duration real) const { return at(real).per_mille / double{full_speed}; }
  [[nodiscard]] Duration game_time(Duration real) const;
  /// When game time first reaches `game`. Nothing if the game is paused before then, with no end known.
  [[nodiscard]] std::optional<Duration> real_time(Duration game) const;

 private:
  Vector<Change> changes_;
};

}  // namespace tb
