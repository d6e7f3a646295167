#pragma once

#include <memory>
#include <tickback/export.hpp>
#include <tickback/hooks.hpp>

namespace tb {

/// Runs a server's `Tasks`, for a program that has no job system of its own.
///
///     tb::ThreadPool pool(2);
///     config.tasks = pool.tasks();
class TB_API ThreadPool {
 public:
  /// `threads` counts the thread that calls `Server::update`, so a pool of one starts none.
  explicit ThreadPool(int threads);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  /// The pool must outlive the server, and only one server may use it at a time.
  [[nodiscard]] Tasks tasks();

 private:
  class TB_HIDDEN Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace tb
