#pragma once

#include <thread>
#include <tickback/console.hpp>

namespace cli {

/// Queues each line of standard input on a console, from a thread of its own. The input's end ends nothing
/// else.
class ConsoleInput {
 public:
  using Reply = std::function<void(const tb::Console::Output&)>;

  /// `console` must outlive it.
  ConsoleInput(tb::Console& console, Reply reply);
  ConsoleInput(const ConsoleInput&) = delete;
  ConsoleInput& operator=(const ConsoleInput&) = delete;
  ~ConsoleInput();

 private:
  void read_lines();
  /// False once it is time to stop, as are the next two.
  [[nodiscard]] bool queue(const std::string& line);
  [[nodiscard]] bool await_input() const;
  [[nodiscard]] bool pause() const;

  tb::Console& console_;
  Reply reply_;
  int stop_;  ///< An event descriptor.
  std::thread thread_;
};

}  // namespace cli
