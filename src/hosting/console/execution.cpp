#include "hosting/console/execution.hpp"

#include <algorithm>
#include <filesystem>
#include <tickback/files.hpp>
#include <utility>

#include "base/ascii.hpp"
#include "hosting/console/format_header.hpp"
#include "hosting/console/text.hpp"
#include "hosting/console/words.hpp"
#include "platform/path.hpp"

namespace tb::console {
namespace {

constexpr std::size_t max_exec_depth = 8;
constexpr std::size_t max_exec_size = std::size_t{1} << 20;

}  // namespace

Result<Execution::Contents> Execution::read(const std::string& path, const std::vector<std::string>& running,
                                            Pipes pipes) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  const fs::path file = platform::to_path(path);
  // Quake 3 and Source let the extension be left out.
  if (!file.has_extension() && !fs::exists(file, ignored) &&
      fs::exists(platform::to_path(path + ".cfg"), ignored))
    return read(path + ".cfg", running, pipes);
  if (pipes == Pipes::refused && fs::is_other(file, ignored))
    return fail(path + ": this is not an ordinary file");
  for (const std::string& other : running) {
    if (fs::equivalent(platform::to_path(other), file, ignored)) return fail(path + " runs itself");
  }
  const bool is_public = platform::anyone_may_read(path);
  return files::read_text(path, max_exec_size).map([&](std::string&& text) {
    return Contents{std::move(text), is_public};
  });
}

Result<> Execution::open(const std::string& path, Pipes pipes) {
  std::vector<std::string> running;
  for (const Execution* execution = this; execution != nullptr; execution = execution->outer_) {
    for (const File& file : execution->files_) running.push_back(file.place.path);
  }
  if (running.size() == max_exec_depth) return fail(path + ": files run each other more than 8 deep");
  const std::launch policy = mode_ == Mode::blocking ? std::launch::deferred : std::launch::async;
  if (config_.path.empty()) config_.path = path;
  files_.push_back({{path}, std::async(policy, read, path, std::move(running), pipes)});
  return {};
}

void Execution::note(const Output& output) {
  if (!answer_) return;
  if (output) {
    const std::string_view lines(output->data(), output->size() - (output->ends_with('\n') ? 1 : 0));
    if (!lines.empty() && answer_->size() < max_exec_size)
      answer_->append(answer_->empty() ? "" : "\n") += lines;
    return;
  }
  Error error = output.error();
  for (; !files_.empty(); files_.pop_back()) {
    const Place& place = files_.back().place;
    error.message = files::fail_at(place.path, place.line, error.message).value().message;
  }
  answer_ = fail(std::move(error));
}

bool Execution::finish_awaited() {
  for (; !awaited_.empty(); awaited_.erase(awaited_.begin())) {
    if (!can_get(awaited_.front())) return false;
    note(awaited_.front().get());
  }
  return true;
}

std::optional<Execution::Line> Execution::next_line() {
  if (!finish_awaited()) return std::nullopt;
  while (!files_.empty()) {
    const File& file = files_.back();
    if (file.reading.valid()) {
      if (!can_get(file.reading)) return std::nullopt;
      finish_reading();
    } else if (file.taken >= file.text.size() && file.commands.empty()) {
      files_.pop_back();
    } else if (std::optional<Line> line = take_line()) {
      return line;
    }
  }
  for (const Start& start : std::exchange(at_end_, {})) {
    if (std::future<Output> work = start(); work.valid()) await(std::move(work));
  }
  finish_awaited();
  return std::nullopt;
}

void Execution::finish_reading() {
  Result<Contents> contents = files_.back().reading.get();
  if (contents) {
    const std::size_t comment_end = contents->text.rfind("*/");
    files_.back().last_comment_end = comment_end != std::string::npos ? comment_end : 0;
    files_.back().text = std::move(contents->text);
    files_.back().place.is_public = contents->is_public;
    return;
  }
  files_.pop_back();
  note(fail(contents.error()));
}

std::optional<Execution::Line> Execution::take_line() {
  File& file = files_.back();
  Line line;
  if (file.commands.empty()) {
    line.text = file.text.substr(file.taken, file.text.find('\n', file.taken) - file.taken);
    file.taken += line.text.size() + 1;
    file.syntax.comment.can_close = file.last_comment_end >= file.taken;
    ++file.place.line;
  } else {
    line.words = std::move(file.commands.front());
    file.commands.pop_front();
  }

  Execution* outermost = this;
  while (outermost->outer_ != nullptr) outermost = outermost->outer_;
  if (--outermost->lines_left_ < 0) {
    note(fail("one exec may run at most 20000 lines"));
    return std::nullopt;
  }
  const Result<Words> words = split_words(line.text);
  if (words && !words->empty() && lower_case(words->front()) == "tickback" && !file.syntax.comment.is_open) {
    file.syntax.has_header = true;
    note(check_format_header(line.text, "config").map([] { return std::string(); }));
    return std::nullopt;
  }
  return line;
}

Execution::Output Execution::answer() const {
  if (!answer_) return fail(escape_controls(answer_.error().message), answer_.error().kind);
  return escape_controls(*answer_, "\n");
}

const Execution::Place* Execution::place() const {
  for (const Execution* execution = this; execution != nullptr; execution = execution->outer_) {
    if (!execution->files_.empty()) return &execution->files_.back().place;
  }
  return nullptr;
}

}  // namespace tb::console
