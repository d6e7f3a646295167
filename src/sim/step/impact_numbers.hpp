#pragma once

#include <algorithm>
#include <tickback/captured_shot.hpp>

#include "base/memory.hpp"

namespace tb {

/// Numbers the impacts of the projectiles that a client launched in one tick. A projectile has no id that
/// both ends know, but both see those impacts in the same order.
class ImpactNumbers {
 public:
  struct Key {
    Tick launched;
    ClientId shooter;
    ShotKind kind;

    friend auto operator<=>(const Key&, const Key&) = default;
  };

  explicit ImpactNumbers(Memory memory) : launches_(memory) {}

  /// Returns 0 for the first impact, and so on. Launches before `oldest` may be forgotten.
  [[nodiscard]] std::uint32_t next(const Key& key, Tick oldest) {
    if (launches_.size() == launches_.capacity())
      std::erase_if(launches_, [&](const Launch& launch) { return launch.key.launched < oldest; });
    auto launch = std::ranges::lower_bound(launches_, key, {}, &Launch::key);
    if (launch == launches_.end() || launch->key != key) launch = launches_.insert(launch, {key});
    return launch->impacts++;
  }

 private:
  struct Launch {
    Key key;
    std::uint32_t impacts = 0;
  };

  Vector<Launch> launches_;  ///< Sorted.
};

}  // namespace tb
