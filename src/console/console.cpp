#include <algorithm>
#include <cassert>
#include <tickback/files.hpp>

#include "console/console_impl.hpp"
#include "console/text.hpp"
#include "console/words.hpp"

namespace tb {
namespace {

constexpr std::size_t max_exec_depth = 8;
constexpr std::size_t max_exec_size = std::size_t{1} << 20;
constexpr int max_exec_lines = 20'000;

/// Checks the number of arguments against the command's own description of them, and joins any surplus.
Result<> fit_arguments(const Console::Command& command, std::vector<std::string>& arguments) {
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

}  // namespace

Console::Impl::Impl(LogSink log) : log_(log ? std::move(log) : [](const LogRecord& /*record*/) {}) {
  add_builtins();
}

void Console::Impl::add(Command command) {
  assert(!commands_.contains(command.name) && "two commands have one name");
  std::string name = command.name;
  commands_.emplace(std::move(name), std::move(command));
}

Console::Output Console::Impl::run(std::string_view line) {
  if (line.size() > max_line_size) return fail("a line may have at most 4096 bytes");
  // What an earlier, queued line still awaits is none of this one's business.
  const std::size_t earlier = awaited.size();
  Output output = console::split_words(line).and_then(
      [this](std::vector<std::string>&& words) { return dispatch(std::move(words)); });
  while (!runs_queued_line_ && awaited.size() > earlier) take_outcome(output);
  if (!output) return fail(console::defuse(output.error().message), output.error().kind);
  if (output->ends_with('\n')) output->pop_back();
  return console::defuse(*output, "\n");
}

Console::Output Console::Impl::dispatch(std::vector<std::string> words) {
  if (words.empty()) return {};
  if (!commands_.contains(words[0])) {
    if (!settings.describe(words[0])) return fail(unknown_command(words[0]));
    words.insert(words.begin(), words.size() == 1 ? "get" : "set");
  }
  // Habits from other consoles would otherwise pass for part of a text.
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

Error Console::Impl::unknown_command(std::string_view name) const {
  const std::vector<std::string> known = complete("");
  const std::string& nearest = *std::ranges::min_element(known, {}, [name](const std::string& other) {
    return console::edit_distance(name.substr(0, 64), other);
  });
  // What is like no command may be a pasted password, or a line of a key file.
  if (console::edit_distance(name.substr(0, 64), nearest) > 2) return {"unknown command; `help` lists them"};
  return {"unknown command " + console::echo_name(name) + "; the nearest is " + nearest};
}

std::string Console::Impl::locate(const std::string& path) const {
  if (files_.empty()) return path;
  return (std::filesystem::path(files_.back().path).parent_path() / path).string();
}

Console::Output Console::Impl::exec(const std::string& path) {
  if (files_.size() == max_exec_depth) return fail(path + ": files run each other more than 8 deep");
  for (const OpenFile& file : files_) {
    std::error_code ignored;
    if (std::filesystem::equivalent(file.path, path, ignored)) return fail(path + " runs itself");
  }
  const Result<std::string> text = files::read_text(path, max_exec_size);
  if (!text) return fail(text.error());

  if (files_.empty()) lines_left_ = max_exec_lines;
  files_.push_back({path});
  Output output = run_lines(*text, path);
  files_.pop_back();
  return output;
}

Console::Output Console::Impl::run_lines(std::string_view text, const std::string& path) {
  std::string all;
  while (!text.empty()) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    const int number = ++files_.back().line;
    if (--lines_left_ < 0) return files::fail_at(path, number, "one exec may run at most 20000 lines");
    const Output output = run(line);
    if (!output) return files::fail_at(path, number, output.error().message);
    if (!output->empty() && all.size() < max_exec_size) all.append(all.empty() ? "" : "\n").append(*output);
  }
  return all;
}

bool Console::Impl::push(std::string line, std::string from, std::function<void(const Output&)> reply) {
  const std::lock_guard lock(queue_mutex_);
  if (queue_.size() == max_queued) return false;
  queue_.push_back({std::move(line), std::move(from), std::move(reply)});
  has_queued_ = true;
  return true;
}

void Console::Impl::run_queued(std::size_t most) {
  for (; try_to_answer() && most > 0 && has_queued_; --most) {
    std::unique_lock lock(queue_mutex_);
    Queued next = std::move(queue_.front());
    queue_.pop_front();
    has_queued_ = !queue_.empty();
    lock.unlock();

    runs_queued_line_ = true;
    Output output = run(next.line);
    runs_queued_line_ = false;
    unanswered_ = Unanswered{std::move(next), std::move(output)};
  }
}

void Console::Impl::take_outcome(Output& output) {
  const Result<> outcome = awaited.back().get();
  awaited.pop_back();
  if (!outcome && output) output = fail(console::defuse(outcome.error().message), outcome.error().kind);
}

bool Console::Impl::try_to_answer() {
  if (!unanswered_) return true;
  Unanswered& last = *unanswered_;
  while (!awaited.empty()) {
    if (awaited.back().wait_for(std::chrono::seconds(0)) == std::future_status::timeout) return false;
    take_outcome(last.output);
  }
  const auto [request, output] = std::move(last);
  unanswered_.reset();
  if (!output) {
    // Not the line itself: with a slip in a secret's name, nothing marks its value as secret.
    log_({"command failed", {{"from", request.from}, {"error", output.error().message}}});
  } else if (const std::string line = without_secrets(request.line); !line.empty()) {
    log_({"command", {{"from", request.from}, {"line", line}}});
  }
  if (request.reply) request.reply(output);
  return true;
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
void Console::answer_after(std::future<Result<>> work) { impl_->awaited.push_back(std::move(work)); }
void Console::run_queued(std::size_t most) { impl_->run_queued(most); }
std::vector<std::string> Console::complete(std::string_view start) const { return impl_->complete(start); }

bool Console::push(std::string line, std::string from, std::function<void(const Output&)> reply) {
  return impl_->push(std::move(line), std::move(from), std::move(reply));
}

}  // namespace tb
