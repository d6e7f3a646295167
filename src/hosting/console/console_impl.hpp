#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <tickback/console.hpp>

#include "hosting/console/execution.hpp"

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
  console::Execution* execution = nullptr;  ///< That of the command being run.

 private:
  struct Queued {
    std::string line, from;
    std::function<void(const Output&)> reply;
  };

  /// A queued line that has begun.
  struct Unanswered {
    Queued request;
    console::Execution execution{console::Execution::Mode::polled};
  };

  /// Runs one line as a part of `whole`.
  void run_in(console::Execution& whole, std::string_view line);
  void run_in(console::Execution& whole, const console::Execution::Line& line);
  Output finish(console::Execution& whole);
  Queued take_queued();
  void answer(const Queued& request, const Output& output);
  Output dispatch(std::vector<std::string> words);
  /// In any letter case, or by Quake's other names for `set` and `exec`. Null if there is none.
  [[nodiscard]] const Command* find_command(std::string_view name) const;
  /// Checks the number of arguments against the command's own description of them, and joins any surplus.
  static Result<> fit_arguments(const Command& command, std::vector<std::string>& arguments);
  [[nodiscard]] Error unknown_command(std::string_view name) const;
  [[nodiscard]] std::string without_secrets(std::string_view line) const;

  // In builtins.cpp.
  void add_builtins();
  Output help(Arguments arguments) const;
  Output set(const std::string& name, const std::string& value);
  /// Whether to set a secret that the config may already have given under another name.
  [[nodiscard]] Result<bool> replaces_secret(const std::string& setting, const std::string& name,
                                             const std::string& value) const;
  [[nodiscard]] bool is_protective(const Settings::Description& setting);
  [[nodiscard]] Output list(std::string_view part) const;

  // In config_lines.cpp.
  Output run_file_line(std::string_view line);
  Output run_file_command(const console::Words& words);
  [[nodiscard]] Result<std::vector<console::Words>> commands_in(std::string_view line);
  /// Chooses between the two readings of a line, and warns if the choice is in doubt.
  [[nodiscard]] bool takes_quakes_reading(const console::Words& plain, const console::QuakeLine& quake);
  [[nodiscard]] bool is_good_in_format_1(const console::Words& words) const;
  [[nodiscard]] bool is_surely_a_command(const console::Words& words, const console::Words& first) const;
  [[nodiscard]] bool is_known(const console::Words& words) const;
  /// Whether it is known, and by no other engine's name.
  [[nodiscard]] bool is_in_our_terms(const console::Words& words) const;
  /// Whether the file has no header, and has a line that is not in our terms.
  [[nodiscard]] bool is_in_foreign_file();
  [[nodiscard]] std::optional<Settings::Description> setting_in(const console::Words& words) const;
  [[nodiscard]] Result<> read_as_latin1(console::Words& words);
  /// For an unknown name and its arguments. After `set`, it creates the setting.
  Output pass_over(Arguments words, bool is_after_set);
  [[nodiscard]] console::UnknownNames& unknown_names();
  [[nodiscard]] Output report(const console::UnknownNames& unknown, bool has_run_a_command) const;

  LogSink log_;
  std::map<std::string, Command, std::less<>> commands_;

  std::optional<Unanswered> unanswered_;

  std::mutex queue_mutex_;
  std::deque<Queued> queue_;
  std::atomic<bool> has_queued_ = false;
};

}  // namespace tb
