#pragma once

#include <sys/types.h>

#include <memory>
#include <optional>
#include <string>
#include <tickback/result.hpp>
#include <vector>

namespace window {

/// `tickback serve` on a free port of loopback, as a child that ends with this object or this process. In a
/// process of its own, it keeps its ticks whatever the frame rate.
class LocalServer {
 public:
  /// `flags` follow the port.
  [[nodiscard]] static tb::Result<std::unique_ptr<LocalServer>> start(const std::vector<std::string>& flags);

  LocalServer(pid_t child, int log) : child_(child), log_(log) {}
  LocalServer(const LocalServer&) = delete;
  LocalServer& operator=(const LocalServer&) = delete;
  ~LocalServer();

  /// The lines that it has logged since the last call. It never waits.
  [[nodiscard]] std::vector<std::string> read_log();
  /// As its log gave it, once it listens.
  [[nodiscard]] const std::optional<std::string>& address() const { return address_; }
  /// Its last words, once it has stopped.
  [[nodiscard]] const std::optional<tb::Error>& failure() const { return failure_; }

 private:
  pid_t child_;
  int log_;
  std::string unfinished_, last_line_;
  std::optional<std::string> address_;
  std::optional<tb::Error> failure_;
};

}  // namespace window
