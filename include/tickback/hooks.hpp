#pragma once

#include <cstdint>
#include <functional>
#include <memory_resource>
#include <string_view>

namespace tb {

enum class LogLevel : std::uint8_t { info, warning };

/// An engine's allocator, log and profiler, for a Server or a Client to use. Each is optional, and is called
/// only from within that server's or client's own calls.
struct Hooks {
  /// The allocator. It must outlive the server or client, and may not fail. A few kilobytes do not come from
  /// it: the tables that `Game::describe` fills, and the strings and functions in public structs.
  std::pmr::memory_resource* memory = std::pmr::get_default_resource();
  /// Receives one line at a time, which lasts for the call. A line never contains text from the other end.
  std::function<void(LogLevel, std::string_view)> log = {};
  /// Called on entering and leaving a profiler zone. Zones nest, and each name is a string literal.
  std::function<void(const char*)> enter_zone = {}, leave_zone = {};
};

/// An engine's job system, on which a server encodes and encrypts its snapshots. Clients are sent the same
/// bytes with it as without. Tasks allocate, so `Hooks::memory` must then be safe to call from several
/// threads.
struct Tasks {
  static constexpr int most = 64;

  int count = 1;  ///< Into how many tasks the clients are divided. Use one for each thread.
  /// Must call `task(0)` to `task(count - 1)`, on any threads and in any order, and return when they all
  /// have. A task throws what the allocator or the game's hooks do, so throw that again once all have ended.
  std::function<void(int count, const std::function<void(int)>& task)> run = {};
};

}  // namespace tb
