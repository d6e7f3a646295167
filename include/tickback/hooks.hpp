#pragma once

#include <cstdint>
#include <functional>
#include <memory_resource>
#include <string_view>

namespace tb {

enum class LogLevel : std::uint8_t { info, warning };

/// What an engine lends to a Server or a Client. Each is optional, and is called only from within that one's
/// own calls.
struct Hooks {
  /// It must outlive the server or client, and may not fail. A few kilobytes do not come from it: the tables
  /// that `Game::describe` fills, and the strings and functions in public structs.
  std::pmr::memory_resource* memory = std::pmr::get_default_resource();
  /// One line, with no text from the other end in it. It lasts for the call.
  std::function<void(LogLevel, std::string_view)> log = {};
  /// For a profiler. Zones nest, and each name is a literal.
  std::function<void(const char*)> enter_zone = {}, leave_zone = {};
};

}  // namespace tb
