#pragma once

#include "window/scene/frame.hpp"
#include "window/scene/picture.hpp"

namespace window {

/// The camera and the living players, on one line.
[[nodiscard]] std::string describe_as_json(const Frame& frame, const Picture& picture);

}  // namespace window
