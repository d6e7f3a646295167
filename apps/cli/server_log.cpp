#include "cli/server_log.hpp"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <condition_variable>
#include <mutex>
#include <tickback/wall_time.hpp>

#include "cli/summary.hpp"

namespace cli {
namespace {

constexpr std::size_t max_backlog_size = std::size_t{1} << 20;

std::string format_record(const tb::LogRecord& record, ServerLog::Format format) {
  if (format == ServerLog::Format::text) return record.text() + "\n";
  Summary object;
  object.add("time", tb::to_string(tb::wall_now()));
  object.add("level", std::string(record.level == tb::LogLevel::warning ? "warning" : "info"));
  object.add("message", record.message);
  for (const auto& [name, value] : record.fields) object.add(name, value);
  return object.json();
}

/// Not through stdio, whose lock a blocked write would hold at exit.
void write_all(std::string_view text) {
  while (!text.empty()) {
    const ssize_t size = ::write(STDERR_FILENO, text.data(), text.size());
    if (size < 0 && errno != EAGAIN) return;
    if (size > 0) text.remove_prefix(static_cast<std::size_t>(size));
    if (pollfd writable{STDERR_FILENO, POLLOUT, 0}; size < 0) poll(&writable, 1, -1);
  }
}

}  // namespace

struct ServerLog::Backlog {
  void write_until_closed(Format format) {
    std::unique_lock lock(mutex);
    while (true) {
      changed.wait(lock, [this] { return !text.empty() || is_closing; });
      if (text.empty()) break;
      std::string taken = std::exchange(text, {});
      const std::uint64_t missed = std::exchange(lines_missed, 0);
      lock.unlock();
      if (missed > 0) {
        taken += format_record(
            {"fell behind", {{"lines_missed", std::to_string(missed)}}, tb::LogLevel::warning}, format);
      }
      write_all(taken);
      lock.lock();
    }
    is_written = true;
    changed.notify_all();
  }

  std::mutex mutex;
  std::condition_variable changed;
  std::string text;
  std::uint64_t lines_missed = 0;
  bool is_closing = false, is_written = false;
};

ServerLog::ServerLog(Format format)
    : format_(format),
      backlog_(std::make_shared<Backlog>()),
      thread_([backlog = backlog_, format] { backlog->write_until_closed(format); }) {}

ServerLog::~ServerLog() {
  std::unique_lock lock(backlog_->mutex);
  backlog_->is_closing = true;
  backlog_->changed.notify_all();
  const bool is_written =
      backlog_->changed.wait_for(lock, std::chrono::seconds(2), [this] { return backlog_->is_written; });
  lock.unlock();
  is_written ? thread_.join() : thread_.detach();
}

void ServerLog::write(const tb::LogRecord& record) { push(format_record(record, format_)); }

void ServerLog::write_output(const std::string& lines) {
  if (!lines.empty())
    push(format_ == Format::text ? lines + "\n" : format_record({"output", {{"text", lines}}}, format_));
}

void ServerLog::push(const std::string& text) {
  {
    const std::lock_guard lock(backlog_->mutex);
    if (backlog_->text.size() < max_backlog_size) {
      backlog_->text += text;
    } else {
      ++backlog_->lines_missed;
    }
  }
  backlog_->changed.notify_all();
}

}  // namespace cli
