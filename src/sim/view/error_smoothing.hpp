#pragma once

#include <tickback/time.hpp>

#include "entity/store/slots.hpp"

namespace tb {

/// A time between two commands, with the predicted state after each. `to` may be empty.
struct StatePair {
  Moment time;
  Codes from, to;
};

/// Works out where a client's own entities are drawn: between two predicted states, and after a correction
/// sliding from where they were drawn to where they are. Simulated state is never touched.
///
/// The result is an *own pose*. It is laid out like a predicted state, but each scalar of a `lerp` field
/// holds the bits of a float, since a blended value is not on its field's grid. Nothing here depends on real
/// time or on the frame rate, so the server gets the same pose by making the same calls.
class ErrorSmoothing {
 public:
  /// `slots` must outlive it. A correction is smoothed over `length`, in a Moment's units.
  ErrorSmoothing(const Slots& slots, std::int64_t length);

  void pose(const StatePair& states, std::span<Code> out);
  /// The same without smoothing.
  void blend(const StatePair& states, std::span<Code> out);

  /// Call these for one time, with the states as they were before a rollback and as they are after its
  /// replay. If that has moved anything, smoothing starts again from the old pose, and the second returns
  /// true.
  void before_rollback(const StatePair& states);
  bool after_rollback(const StatePair& states);
  /// Whether the last smoothing to start had anything to slide. After a respawn or a teleport it has not.
  [[nodiscard]] bool has_offsets() const { return has_offsets_; }
  void reset() { ends_at_ = {}; }

  /// From this time on, poses are not smoothed.
  [[nodiscard]] Moment ends_at() const { return ends_at_; }
  [[nodiscard]] std::int64_t length() const { return length_; }

 private:
  void add_offsets(Moment time, std::span<Code> pose) const;

  const Slots* slots_;
  std::int64_t length_;
  Moment ends_at_;
  bool has_offsets_ = false;
  Vector<Code> corrected_;  ///< The pose when smoothing began. An offset holds only for the lives in this.
  Vector<Code> offsets_;    ///< Floats, laid out like a pose. A rotation's offset is a quaternion.

  // Scratch space.
  Vector<Code> before_, after_;
  Vector<std::byte> object_;
};

}  // namespace tb
