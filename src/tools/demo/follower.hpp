#pragma once

#include "tools/demo/replay_history.hpp"

namespace tb::demo {

/// Keeps the two frames of one player that lie about a moment, and blends them. Time is that of the frames'
/// own poses, which runs evenly however their commands were cut, delayed or bunched.
class Follower {
 public:
  /// Both must outlive it.
  Follower(Adapter& adapter, const ReplayHistory& history);

  void clear();
  /// Whether it has no frame later than `now`.
  [[nodiscard]] bool needs_more(Moment now);
  /// Call it only while it needs more, and the history can run the command.
  void add(const CommandRecord& command);
  /// Builds the view: the server's own, if there is no frame.
  void show(Moment now);

  [[nodiscard]] View view() { return View(*shown_); }
  [[nodiscard]] const void* look() const { return look_.data(); }

 private:
  struct Frame {
    Interpolator interpolator;
    std::vector<std::byte> input;
    std::optional<Moment> time = std::nullopt;
    ViewStamp stamp = {};
  };

  void blend(Moment now, float fraction);
  void blend_look(float fraction);

  Adapter& adapter_;
  const ReplayHistory& history_;
  std::unique_ptr<Frame> earlier_, later_;
  Interpolator blended_, truth_;
  Interpolator* shown_ = &truth_;
  std::vector<std::byte> look_;
};

}  // namespace tb::demo
