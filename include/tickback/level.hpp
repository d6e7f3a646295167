#pragma once

#include <array>
#include <cstdint>
#include <tickback/containers.hpp>

namespace tb {

using LevelName = Text<128>;

/// How a server offers a level to its clients.
struct LevelOptions {
  LevelName name{};  ///< For `ClientConfig::find_level`, and for messages.
  /// If false, the level is never sent. A client that does not have it is disconnected, and told its name.
  bool is_downloadable = true;
};

/// What a client is told of a level before it has it.
struct LevelInfo {
  LevelName name{};  ///< It comes from the server, so look it up in a list and never use it as a path.
  std::size_t size = 0;
  std::array<std::uint8_t, 32> hash{};  ///< The SHA-256 of its bytes.
};

}  // namespace tb
