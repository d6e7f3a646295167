#pragma once

#include <memory>
#include <thread>
#include <tickback/console.hpp>

namespace cli {

/// Writes a server's log to standard error from a thread of its own, so that a reader who stops cannot stop
/// the ticks. Once a megabyte is waiting, lines are left out and counted. Any thread may call it.
class ServerLog {
 public:
  enum class Format : std::uint8_t { text, json };

  explicit ServerLog(Format format);
  ServerLog(const ServerLog&) = delete;
  ServerLog& operator=(const ServerLog&) = delete;
  /// Gives the reader two seconds to take the rest.
  ~ServerLog();

  void write(const tb::LogRecord& record);
  /// What a console command answered.
  void write_output(const std::string& lines);

 private:
  struct Backlog;

  void push(const std::string& text);

  Format format_;
  std::shared_ptr<Backlog> backlog_;  ///< Shared with the thread, which a blocked write makes outlive this.
  std::thread thread_;
};

}  // namespace cli
