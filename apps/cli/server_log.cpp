#include "cli/server_log.hpp"

#include <unistd.h>

#include <tickback/wall_time.hpp>

#include "cli/summary.hpp"

namespace cli {
namespace {

constexpr std::size_t max_backlog_size = std::size_t{1} << 20;

std::string format_record(const tb::LogRecord& record, ServerLog::Format format) {
  if (format == ServerLog::Format::text) return with_time(record.text()) + "\n";
  Summary object;
  object.add("time", tb::to_string(tb::wall_now()));
  object.add("level", std::string(record.level == tb::LogLevel::warning ? "warning" : "info"));
  object.add("message", record.message);
  for (const auto& [name, value] : record.fields) object.add(name, value);
  return object.json();
}

}  // namespace

std::string with_time(std::string_view lines) {
  const std::string time = tb::to_string(tb::wall_now()) + ' ';
  std::string text = time;
  for (const char c : lines) {
    text += c;
    if (c == '\n') text += time;
  }
  return text;
}

ServerLog::ServerLog(Format format) : format_(format), writer_(STDERR_FILENO, max_backlog_size) {}

ServerLog::~ServerLog() {
  constexpr std::chrono::seconds patience(2);
  if (writer_.flush(patience) && tell_of_missed_lines()) writer_.flush(patience);
}

void ServerLog::write(const tb::LogRecord& record) { push(format_record(record, format_)); }

void ServerLog::write_output(const std::string& lines) {
  if (!lines.empty())
    push(format_ == Format::text ? with_time(lines) + "\n"
                                 : format_record({"output", {{"text", lines}}}, format_));
}

void ServerLog::push(const std::string& text) {
  const std::lock_guard lock(mutex_);
  if (!tell_of_missed_lines() || !writer_.write(text)) ++lines_missed_;
}

bool ServerLog::tell_of_missed_lines() {
  if (lines_missed_ == 0) return true;
  const tb::LogRecord record{
      "fell behind", {{"lines_missed", std::to_string(lines_missed_)}}, tb::LogLevel::warning};
  if (!writer_.write(format_record(record, format_))) return false;
  lines_missed_ = 0;
  return true;
}

}  // namespace cli
