#include "window/scene/frame_json.hpp"

#include <fmt/core.h>

namespace window {
namespace {

std::string as_json(Vec3 v) { return fmt::format("[{},{},{}]", v.x, v.y, v.z); }

}  // namespace

std::string describe_as_json(const Frame& frame, const Picture& picture) {
  std::string players;
  for (const auto [id, player] : frame.view.all<arena::Player>()) {
    if (!player.alive) continue;
    players += fmt::format(R"({}{{"id":{},"position":{}}})", players.empty() ? "" : ",",
                           frame.view.owner(id).seat, as_json(player.body.origin));
  }
  const Camera& camera = picture.camera;
  return fmt::format(R"({{"seconds":{},"player":{},"eye":{},"pitch":{},"yaw":{},"fov":{},"players":[{}]}})",
                     picture.seconds, frame.view.viewer().seat, as_json(camera.eye), camera.angles.pitch,
                     camera.angles.yaw, camera.field_of_view, players);
}

}  // namespace window
