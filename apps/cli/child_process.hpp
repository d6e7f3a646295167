#pragma once

#include <sys/types.h>

#include <functional>
#include <tickback/result.hpp>

namespace cli {

/// A forked copy of this process, which outlives neither this object nor its parent.
class ChildProcess {
 public:
  /// Runs `body` in the child, which exits with the status returned, or with 1 on an exception. The child
  /// runs no destructor of the parent's and flushes no stream. Call this while the process has one thread.
  [[nodiscard]] static tb::Result<ChildProcess> start(const std::function<int()>& body);

  ChildProcess(ChildProcess&& other) noexcept;
  ChildProcess& operator=(ChildProcess&& other) noexcept;
  ~ChildProcess() { stop(); }

  /// Blocks until the child ends, and gives its exit status. Death by a signal is an error.
  [[nodiscard]] tb::Result<int> wait();
  /// Kills the child, unless it has been waited for, and returns once it is gone.
  void stop();

 private:
  static constexpr pid_t none = 0;

  explicit ChildProcess(pid_t pid) : pid_(pid) {}

  pid_t pid_;
};

}  // namespace cli
