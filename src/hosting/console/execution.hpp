#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <future>
#include <map>
#include <optional>
#include <string>
#include <tickback/console.hpp>
#include <vector>

#include "hosting/console/quake_line.hpp"
#include "hosting/console/unknown_names.hpp"

namespace tb::console {

/// One line being run: the files that it has opened, the work that it waits for, and its answer so far.
class Execution {
 public:
  using Output = Console::Output;
  using Start = std::function<std::future<Output>()>;

  enum class Mode : std::uint8_t {
    blocking,  ///< It waits for files and for other threads.
    polled,    ///< It never waits.
  };

  /// Whether a pipe or a device may stand for a file. It could be the one that the console is typed on.
  enum class Pipes : std::uint8_t { refused, allowed };

  /// `outer` is the execution whose command started this one, if one did.
  explicit Execution(Mode mode, Execution* outer = nullptr) : mode_(mode), outer_(outer) {}

  /// Its lines come next.
  [[nodiscard]] Result<> open(const std::string& path, Pipes pipes);
  void await(std::future<Output> work) { awaited_.push_back(std::move(work)); }
  /// `start` is called after the last line, even if one has failed, and its work is awaited.
  void await_at_end(Start start) { at_end_.push_back(std::move(start)); }
  /// Takes the outcome of a line. A failure ends the execution, and gains the place of each open file.
  void note(const Output& output);

  /// A line of a file, or if it has `words`, a further command of the last line.
  struct Line {
    std::string text;
    Words words = {};
  };
  /// Nothing if the execution is done, or must wait.
  [[nodiscard]] std::optional<Line> next_line();
  /// These come before the innermost file's next line, but after any file that is opened meanwhile.
  void run_next(std::span<const Words> commands) {
    files_.back().commands.assign(commands.begin(), commands.end());
  }
  [[nodiscard]] bool is_done() const { return awaited_.empty() && files_.empty() && at_end_.empty(); }
  [[nodiscard]] Output answer() const;

  struct Place {
    std::string path;
    int line = 0;
    bool is_public = false;  ///< Every user of the machine may read the file.

    [[nodiscard]] std::string text() const { return path + ":" + std::to_string(line); }
  };
  /// In the innermost file, or null outside any.
  [[nodiscard]] const Place* place() const;

  struct Syntax {
    bool has_header = false;
    BlockComment comment = {};
    std::optional<bool> is_foreign =
        std::nullopt;  ///< Whether it was written for another engine, once known.
  };
  /// This and `text` are of the innermost file. Call them only while one of its lines runs.
  [[nodiscard]] Syntax& syntax() { return files_.back().syntax; }
  [[nodiscard]] std::string_view text() const { return files_.back().text; }

  /// What is gathered over the outermost file and those that it runs.
  struct Config {
    struct Secret {
      std::string name, value;
    };

    std::string path;
    std::optional<UnknownNames> unknown;
    std::map<std::string, Secret>
        secrets;  ///< For each that has been set, the name and value that it was given.
    bool has_run_a_command = false;
  };
  [[nodiscard]] Config& config() { return config_; }

 private:
  static constexpr int max_lines = 20'000;

  struct Contents {
    std::string text;
    bool is_public = false;
  };

  struct File {
    Place place;
    std::future<Result<Contents>> reading;  ///< Until it has become `text`.
    std::string text = {};
    std::size_t taken = 0;
    std::size_t last_comment_end = 0;  ///< Where the last `*/` is, or 0.
    std::deque<Words> commands = {};
    Syntax syntax = {};
  };

  template <class T>
  [[nodiscard]] bool can_get(const std::future<T>& future) const {
    return mode_ == Mode::blocking || future.wait_for(std::chrono::seconds(0)) != std::future_status::timeout;
  }
  [[nodiscard]] static Result<Contents> read(const std::string& path, const std::vector<std::string>& running,
                                             Pipes pipes);
  /// False if it must wait.
  bool finish_awaited();
  void finish_reading();
  /// Nothing for the format header, or for a line that fails the execution.
  [[nodiscard]] std::optional<Line> take_line();

  Mode mode_;
  Execution* outer_;
  std::vector<File> files_;  ///< The innermost is last.
  std::vector<std::future<Output>> awaited_;
  std::vector<Start> at_end_;
  Output answer_;
  Config config_;
  int lines_left_ = max_lines;  ///< Only the outermost execution's counts.
};

}  // namespace tb::console
