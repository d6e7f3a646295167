#pragma once

#include <tickback/client.hpp>

#include "arena/shot_records.hpp"

namespace arena {

/// The screen's side of "what you saw is what you hit". It keeps what the public API gave each frame, and
/// judges the client's shots by that alone: the step's own view and verdict play no part.
class Screen {
 public:
  explicit Screen(ShotSink sink) : sink_(std::move(sink)) {}

  /// Keeps the frame that `client` has just built. Call it for each frame that a shot may be aimed in.
  void capture(const tb::Client& client);
  /// Gives the sink each ray of the shots that started with this frame.
  void judge_shots(const tb::Client& client, const tb::Collision& world);

 private:
  struct Frame {
    std::uint64_t number = 0;
    tb::Vec3 eye;
    tb::Angles camera;
    tb::Hitboxes hitboxes;
    std::vector<tb::ShotRecord::Target> targets;
    std::vector<std::pair<tb::EntityId, std::uint32_t>> numbers;
  };

  ShotSink sink_;
  /// A replay can start a shot that was aimed a round trip ago.
  std::vector<Frame> frames_ = std::vector<Frame>(256);
  std::size_t captured_ = 0;
  tb::ShotRecord record_;
};

}  // namespace arena
