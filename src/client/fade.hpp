#pragma once

#include <tickback/time.hpp>

#include "state/entities.hpp"

namespace tb {

/// Hides a correction: the player is drawn where they were, and slides to where they are. Only what is drawn
/// is touched, never what is simulated.
class Fade {
 public:
  Fade(const Slots& slots, ClientId client, Duration length);

  /// `drawn` is the frame at `drawn_at`, and `corrected` is what that frame should have shown.
  void begin(Time drawn_at, const Entities& drawn, const Entities& corrected);
  void apply(Time now, Entities& pose) const;

 private:
  struct Offset {
    EntityId entity;
    const Lane* lane;
    float amount;
  };
  /// An entity's offsets hold only while its teleport counters stay as they were.
  struct Guard {
    EntityId entity;
    const Lane* lane;
    Code code;
  };

  void add(EntityId entity, const Layout& layout, const std::byte* drawn, const std::byte* corrected);
  [[nodiscard]] bool has_teleported(EntityId entity, const Entities& pose) const;

  ClientId client_;
  Duration length_;
  Time began_;
  std::vector<Offset> offsets_;
  std::vector<Guard> guards_;
};

}  // namespace tb
