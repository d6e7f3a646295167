#include "window/frame_log.hpp"

#include <cerrno>
#include <system_error>

#include "window/scene/frame_json.hpp"

namespace window {

tb::Result<FrameLog> FrameLog::create(const std::string& path) {
  std::FILE* file = std::fopen(path.c_str(), "wxe");
  if (file == nullptr) return tb::fail(path + ": " + std::generic_category().message(errno));
  FrameLog log;
  log.path_ = path;
  log.file_.reset(file, std::fclose);
  return log;
}

tb::Result<> FrameLog::write(const Frame& frame, const Picture& picture) {
  const std::string line = describe_as_json(frame, picture) + "\n";
  if (std::fputs(line.c_str(), file_.get()) >= 0 && std::fflush(file_.get()) == 0) return {};
  return tb::fail(path_ + ": " + std::generic_category().message(errno), tb::Error::Kind::system);
}

}  // namespace window
