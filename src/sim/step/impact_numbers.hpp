#pragma once

#include <algorithm>
#include <tickback/ids.hpp>
#include <tickback/time.hpp>

#include "base/memory.hpp"

namespace tb {

/// Numbers the impacts of the projectiles that a client launched in one tick. A projectile has no id that
/// both ends know, but both see those impacts in the same order.
class ImpactNumbers {
 public:
  explicit ImpactNumbers(Memory memory) : launches_(memory) {}

  /// Returns 0 for the first impact, and so on. Launches before `oldest` may be forgotten.
  [[nodiscard]] std::uint32_t next(ClientId shooter, Tick launched, Tick oldest) {
    if (launches_.size() == launches_.capacity())
      std::erase_if(launches_, [&](const Launch& launch) { return launch.key.first < oldest; });
    const Key key{launched, shooter};
    auto launch = std::ranges::lower_bound(launches_, key, {}, &Launch::key);
    if (launch == launches_.end() || launch->key != key) launch = launches_.insert(launch, {key});
    return launch->impacts++;
  }

 private:
  using Key = std::pair<Tick, ClientId>;

  struct Launch {
    Key key;
    std::uint32_t impacts = 0;
  };

  Vector<Launch> launches_;  ///< Sorted.
};

}  // namespace tb
