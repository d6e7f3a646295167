#include <algorithm>
#include <cassert>
#include <filesystem>
#include <utility>

#include "base/ascii.hpp"
#include "hosting/console/console_impl.hpp"
#include "hosting/console/text.hpp"
#include "hosting/console/words.hpp"
#include "platform/path.hpp"

namespace tb {

Result<> Console::Impl::fit_arguments(const Command& command, std::vector<std::string>& arguments) {
  const std::vector<std::string> wanted = console::split_words(command.arguments).value();
  const auto fewest = std::ranges::count_if(wanted, [](const std::string& word) { return word[0] != '['; });
  const bool takes_rest = command.arguments.find("...") != std::string::npos;
  if (std::ssize(arguments) < fewest || (arguments.size() > wanted.size() && !takes_rest))
    return fail("usage: " + command.name + (wanted.empty() ? "" : " ") + command.arguments);
  if (arguments.size() <= wanted.size()) return {};
  std::string& last = arguments[wanted.size() - 1];
  for (std::size_t i = wanted.size(); i < arguments.size(); ++i) last.append(" ").append(arguments[i]);
  arguments.resize(wanted.size());
  return {};
}

Console::Impl::Impl(LogSink log) : log_(log ? std::move(log) : [](const LogRecord& /*record*/) {}) {
  add_builtins();
}

void Console::Impl::add(Command command) {
  assert(!commands_.contains(command.name) && "two commands have one name");
  std::string name = command.name;
  commands_.emplace(std::move(name), std::move(command));
}

Console::Output Console::Impl::run(std::string_view line) {
  console::Execution whole(console::Execution::Mode::blocking, execution);
  run_in(whole, line);
  return finish(whole);
}

Console::Output Console::Impl::exec(const std::string& path) {
  console::Execution whole(console::Execution::Mode::blocking, execution);
  return whole.open(path, console::Execution::Pipes::allowed).and_then([&] { return finish(whole); });
}

void Console::Impl::run_in(console::Execution& whole, std::string_view line) {
  if (line.size() > max_line_size) return whole.note(fail("a line may have at most 4096 bytes"));
  console::Execution* const outer = std::exchange(execution, &whole);
  whole.note(console::split_words(line).and_then(
      [this](std::vector<std::string>&& words) { return dispatch(std::move(words)); }));
  execution = outer;
}

void Console::Impl::run_in(console::Execution& whole, const console::Execution::Line& line) {
  if (line.text.size() > max_line_size) return run_in(whole, line.text);  // which refuses it
  console::Execution* const outer = std::exchange(execution, &whole);
  whole.note(line.words.empty() ? run_file_line(line.text) : run_file_command(line.words));
  execution = outer;
}

Console::Output Console::Impl::finish(console::Execution& whole) {
  while (const std::optional<console::Execution::Line> line = whole.next_line()) run_in(whole, *line);
  return whole.answer();
}

Console::Output Console::Impl::dispatch(std::vector<std::string> words) {
  if (words.empty()) return {};
  if (const Command* named = find_command(words[0])) {
    words[0] = named->name;
  } else {
    if (!settings.describe(words[0])) return fail(unknown_command(words[0]));
    words.insert(words.begin(), words.size() == 1 ? "get" : "set");
  }
  // Habits from other consoles would otherwise pass for part of a text.
  if (words[0] == "set" && words.size() > 1 && words[1].find('=') != std::string::npos)
    return fail("usage: set NAME VALUE, with no '='");
  if (words[0] == "set" && words.size() > 3) {
    if (words[2] == "=") return fail("usage: set NAME VALUE, with no '='");
    if (std::ranges::any_of(words,
                            [](const std::string& word) { return word.find(';') != std::string::npos; }))
      return fail("a line holds one command; put a value with ';' in quotes");
  }
  const Command& command = commands_.find(words[0])->second;
  words.erase(words.begin());
  return fit_arguments(command, words).and_then([&] { return command.run(words); });
}

const Console::Command* Console::Impl::find_command(std::string_view name) const {
  const std::string lowered = lower_case(name);
  auto found = commands_.find(name);
  if (found == commands_.end()) found = commands_.find(lowered);
  if (found == commands_.end() && console::is_set_form(name)) found = commands_.find("set");
  if (found == commands_.end() && lowered == "execq") found = commands_.find("exec");
  return found != commands_.end() ? &found->second : nullptr;
}

Error Console::Impl::unknown_command(std::string_view name) const {
  const std::vector<std::string> known = complete("");
  const std::string& nearest = *std::ranges::min_element(known, {}, [name](const std::string& other) {
    return console::edit_distance(name.substr(0, 64), other);
  });
  // What is like no command may be a pasted password, or a line of a key file.
  if (console::edit_distance(name.substr(0, 64), nearest) > 2) return {"unknown command; `help` lists them"};
  return {"unknown command " + console::quote_name(name) + "; the nearest is " + nearest};
}

std::string Console::Impl::locate(const std::string& path) const {
  const console::Execution::Place* place = execution != nullptr ? execution->place() : nullptr;
  if (place == nullptr) return path;
  return platform::to_text(platform::to_path(place->path).parent_path() / platform::to_path(path));
}

bool Console::Impl::push(std::string line, std::string from, std::function<void(const Output&)> reply) {
  const std::lock_guard lock(queue_mutex_);
  if (queue_.size() == max_queued) return false;
  queue_.push_back({std::move(line), std::move(from), std::move(reply)});
  has_queued_ = true;
  return true;
}

void Console::Impl::run_queued(std::size_t most) {
  while (unanswered_ || has_queued_) {
    if (unanswered_ && unanswered_->execution.is_done()) {
      const Unanswered done = std::move(*unanswered_);
      unanswered_.reset();
      answer(done.request, done.execution.answer());
      continue;
    }
    if (most == 0) return;
    if (!unanswered_) {
      unanswered_.emplace(Unanswered{take_queued()});
      run_in(unanswered_->execution, unanswered_->request.line);
      --most;
    } else if (const std::optional<console::Execution::Line> line = unanswered_->execution.next_line()) {
      run_in(unanswered_->execution, *line);
      --most;
    } else if (!unanswered_->execution.is_done()) {
      return;
    }
  }
}

Console::Impl::Queued Console::Impl::take_queued() {
  const std::lock_guard lock(queue_mutex_);
  Queued next = std::move(queue_.front());
  queue_.pop_front();
  has_queued_ = !queue_.empty();
  return next;
}

void Console::Impl::answer(const Queued& request, const Output& output) {
  if (!output) {
    // Not the line itself: with a slip in a secret's name, nothing marks its value as secret.
    log_({"command failed", {{"from", request.from}, {"error", output.error().message}}});
  } else if (const std::string line = without_secrets(request.line); !line.empty()) {
    log_({"command", {{"from", request.from}, {"line", line}}});
  }
  if (request.reply) request.reply(output);
}

/// `line` has run, so it can be split.
std::string Console::Impl::without_secrets(std::string_view line) const {
  const std::vector<std::string> words = console::split_words(line).value();
  std::string shown;
  for (const std::string& word : words) {
    shown.append(shown.empty() ? "" : " ").append(console::as_word(word));
    const Result<Settings::Description> setting = settings.describe(word);
    if (setting && setting->secret && &word != &words.back()) return shown + " (hidden)";
  }
  return shown;
}

std::vector<std::string> Console::Impl::complete(std::string_view start) const {
  std::vector<std::string> names;
  names.reserve(commands_.size());
  for (const auto& [name, command] : commands_) names.push_back(name);
  for (const Settings::Description& setting : settings.list()) names.push_back(setting.name);
  std::erase_if(names, [start](const std::string& name) { return !name.starts_with(start); });
  std::ranges::sort(names);
  names.erase(std::unique(names.begin(), names.end()), names.end());
  return names;
}

Console::Console(LogSink log) : impl_(std::make_unique<Impl>(std::move(log))) {}
Console::Console(Console&& other) noexcept = default;
Console& Console::operator=(Console&& other) noexcept = default;
Console::~Console() = default;

Settings& Console::settings() { return impl_->settings; }
void Console::add(Command command) { impl_->add(std::move(command)); }
Console::Output Console::run(std::string_view line) { return impl_->run(line); }
Console::Output Console::exec(const std::string& path) { return impl_->exec(path); }
std::string Console::locate(const std::string& path) const { return impl_->locate(path); }
bool Console::in_file() const { return impl_->execution != nullptr && impl_->execution->place() != nullptr; }
void Console::run_queued(std::size_t most) { impl_->run_queued(most); }
std::vector<std::string> Console::complete(std::string_view start) const { return impl_->complete(start); }

void Console::answer_after(std::future<Output> work) {
  assert(impl_->execution != nullptr && "only a command that is being run has an answer");
  impl_->execution->await(std::move(work));
}

void Console::answer_at_end(std::function<std::future<Output>()> start) {
  assert(impl_->execution != nullptr && "only a command that is being run has an answer");
  impl_->execution->await_at_end(std::move(start));
}

bool Console::push(std::string line, std::string from, std::function<void(const Output&)> reply) {
  return impl_->push(std::move(line), std::move(from), std::move(reply));
}

}  // namespace tb
