#pragma once

#include <cstdio>
#include <memory>

#include "window/scene/frame.hpp"
#include "window/scene/picture.hpp"

namespace window {

/// A line of JSON for each frame drawn, for measuring motion and for driving the window from a script.
class FrameLog {
 public:
  /// Refuses a file that exists.
  [[nodiscard]] static tb::Result<FrameLog> create(const std::string& path);

  [[nodiscard]] tb::Result<> write(const Frame& frame, const Picture& picture);

 private:
  std::string path_;
  std::shared_ptr<std::FILE> file_;
};

}  // namespace window
