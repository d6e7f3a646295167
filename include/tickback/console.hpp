#pragma once

#include <functional>
#include <future>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <tickback/export.hpp>
#include <tickback/hooks.hpp>
#include <tickback/result.hpp>
#include <tickback/settings.hpp>
#include <utility>
#include <vector>

namespace tb {

/// Puts `text` in double quotes, and escapes line ends, control codes and invalid UTF-8. The result is safe
/// to print, and a console reads it back as one word that equals `text`.
[[nodiscard]] TB_API std::string quote(std::string_view text);
/// Escapes line ends, control codes and invalid UTF-8 as `quote` does, but adds no quotes.
[[nodiscard]] TB_API std::string printable(std::string_view text);

struct TB_API LogRecord {
  std::string message;  ///< What happened. Text from users belongs in `fields`.
  /// Pairs of a name and a value. A value may hold any bytes.
  std::vector<std::pair<std::string, std::string>> fields = {};
  LogLevel level = LogLevel::info;

  /// Formats the record as one line that is safe to print, with no line end: `player joined seat=3 name="A
  /// B"`.
  [[nodiscard]] std::string text() const;
};

using LogSink = std::function<void(const LogRecord&)>;

/// Runs lines of text as commands, and holds a table of settings. A client and a server each have their own,
/// even in one process, and nothing that a peer sends reaches it. The built-in commands are `help`, `set`,
/// `get`, `list`, `exec` and `echo`. Only `push` may be called from another thread.
///
/// A line holds one command. Spaces separate its words, double quotes join them, and `//` or `# ` starts a
/// comment. A file may also be written as for Quake or Source, with `;` between commands and `/* */`
/// comments.
class TB_API Console {
 public:
  using Arguments = std::span<const std::string>;
  /// A command's answer: lines to show, with no final line end and no other control codes.
  using Output = Result<std::string>;

  struct Command {
    std::string name;
    /// The usage text, such as "SEAT [REASON...]". The console checks the number of arguments against it:
    /// those in brackets are optional, and one with dots gets the remaining words, joined by spaces.
    std::string arguments;
    std::string help;
    std::function<Output(Arguments)> run;  ///< Pass any text from users through `quote` before returning it.
  };

  static constexpr std::size_t max_line_size = 4096;
  static constexpr std::size_t max_queued = 256;

  /// `log` receives each queued command and any warnings about settings. It never receives a secret's value.
  explicit Console(LogSink log = {});
  Console(Console&& other) noexcept;
  Console& operator=(Console&& other) noexcept;
  ~Console();

  [[nodiscard]] Settings& settings();
  /// Adds a command. No other command may have its name.
  void add(Command command);

  /// Runs a line now.
  Output run(std::string_view line);
  /// Runs a file now, and stops at its first error. In a file, `set` creates an unknown setting and an
  /// unknown command is skipped, with one warning for them all. A misspelling of a known name is an error,
  /// and so is a line that was meant to keep strangers out.
  Output exec(const std::string& path);
  /// Resolves a command's file argument. A relative path starts from the folder of the file being run, if
  /// there is one.
  [[nodiscard]] std::string locate(const std::string& path) const;
  /// Whether the command that is running came from a file, rather than being typed or queued.
  [[nodiscard]] bool in_file() const;
  /// Lets a running command finish on another thread: the result of `work` is added to its answer. `run` and
  /// `exec` block until then. `run_queued` returns, but starts no other line until then.
  void answer_after(std::future<Output> work);
  /// Defers slow work, such as saving, so that many lines of a file can share it. `start` is called when the
  /// outermost file has ended or failed, or after this command if it is not in a file. If the future that it
  /// returns is valid, it is awaited as in `answer_after`.
  void answer_at_end(std::function<std::future<Output>()> start);

  /// Queues a line for `run_queued`, which passes the answer to `reply`. `from` names the sender in the log.
  /// Returns false if the queue is full.
  bool push(std::string line, std::string from, std::function<void(const Output&)> reply = {});
  /// Runs up to `most` queued lines, in the order pushed. The lines of a file count towards `most`, and
  /// another thread reads the file. It takes no lock if the queue is empty, so it can be called every tick.
  void run_queued(std::size_t most = max_queued);

  /// Returns the sorted names of the commands and settings that begin with `start`.
  [[nodiscard]] std::vector<std::string> complete(std::string_view start) const;

 private:
  class TB_HIDDEN Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace tb
