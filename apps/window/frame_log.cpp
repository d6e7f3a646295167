#include "window/frame_log.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <system_error>

namespace window {
namespace {

std::string as_json(Vec3 v) { return fmt::format("[{},{},{}]", v.x, v.y, v.z); }

}  // namespace

tb::Result<FrameLog> FrameLog::create(const std::string& path) {
  std::FILE* file = std::fopen(path.c_str(), "wxe");
  if (file == nullptr) return tb::fail(path + ": " + std::generic_category().message(errno));
  FrameLog log;
  log.path_ = path;
  log.file_.reset(file, std::fclose);
  return log;
}

tb::Result<> FrameLog::write(const Frame& frame, const Picture& picture) {
  std::string players;
  for (const auto [id, player] : frame.view.all<arena::Player>()) {
    if (!player.alive) continue;
    players += fmt::format(R"({}{{"id":{},"position":{}}})", players.empty() ? "" : ",",
                           frame.view.owner(id).seat, as_json(player.body.origin));
  }
  const Camera& camera = picture.camera;
  const std::string line =
      fmt::format(R"({{"seconds":{},"player":{},"eye":{},"pitch":{},"yaw":{},"fov":{},"players":[{}]}})",
                  picture.seconds, frame.view.viewer().seat, as_json(camera.eye), camera.angles.pitch,
                  camera.angles.yaw, camera.field_of_view, players) +
      "\n";
  if (std::fputs(line.c_str(), file_.get()) >= 0 && std::fflush(file_.get()) == 0) return {};
  return tb::fail(path_ + ": " + std::generic_category().message(errno), tb::Error::Kind::system);
}

}  // namespace window
