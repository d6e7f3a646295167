#pragma once

#include <mutex>
#include <tickback/console.hpp>

#include "cli/background_writer.hpp"

namespace cli {

/// Begins each line with the time in UTC, as in 2031-05-17T09:30:00Z, and a space.
[[nodiscard]] std::string with_time(std::string_view lines);

/// Writes a server's log to standard error from a thread of its own, so that a reader who stops cannot stop
/// the ticks. Once a megabyte is waiting, lines are left out and counted. Any thread may call it.
class ServerLog {
 public:
  enum class Format : std::uint8_t { text, json };

  explicit ServerLog(Format format);
  ServerLog(const ServerLog&) = delete;
  ServerLog& operator=(const ServerLog&) = delete;
  /// Waits for the reader to take the rest, unless it takes nothing for two seconds.
  ~ServerLog();

  void write(const tb::LogRecord& record);
  /// What a console command answered.
  void write_output(const std::string& lines);

 private:
  void push(const std::string& text);
  /// With the mutex held. False if there is still no room.
  bool tell_of_missed_lines();

  Format format_;
  BackgroundWriter writer_;
  std::mutex mutex_;
  std::uint64_t lines_missed_ = 0;
};

}  // namespace cli
