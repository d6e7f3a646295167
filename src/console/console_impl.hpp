#pragma once

#include <atomic>
#include <deque>
#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <tickback/console.hpp>

namespace tb {

class Console::Impl {
 public:
  explicit Impl(LogSink log);

  void add(Command command);
  Output run(std::string_view line);
  Output exec(const std::string& path);
  [[nodiscard]] std::string locate(const std::string& path) const;
  bool push(std::string line, std::string from, std::function<void(const Output&)> reply);
  void run_queued(std::size_t most);
  [[nodiscard]] std::vector<std::string> complete(std::string_view start) const;

  Settings settings;
  std::vector<std::future<Result<>>> awaited;  ///< By the line being run.

 private:
  struct Queued {
    std::string line, from;
    std::function<void(const Output&)> reply;
  };

  /// A queued line that has run.
  struct Unanswered {
    Queued request;
    Output output;
  };

  /// Waits for the last of `awaited`, and removes it.
  void take_outcome(Output& output);
  /// False while the last queued line still awaits something.
  bool try_to_answer();
  Output dispatch(std::vector<std::string> words);
  Output run_lines(std::string_view text, const std::string& path);
  [[nodiscard]] Error unknown_command(std::string_view name) const;
  [[nodiscard]] std::string without_secrets(std::string_view line) const;

  // In builtins.cpp.
  void add_builtins();
  Output help(Arguments arguments) const;
  Output set(const std::string& name, const std::string& value);
  [[nodiscard]] Output list(std::string_view part) const;

  LogSink log_;
  std::map<std::string, Command, std::less<>> commands_;

  struct OpenFile {
    std::string path;
    int line = 0;
  };
  std::vector<OpenFile> files_;  ///< Being run; the innermost is last.
  int lines_left_ = 0;           ///< For the outermost file and all that it runs.

  std::optional<Unanswered> unanswered_;
  bool runs_queued_line_ = false;

  std::mutex queue_mutex_;
  std::deque<Queued> queue_;
  std::atomic<bool> has_queued_ = false;
};

}  // namespace tb
