#include "cli/console_input.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

namespace cli {

ConsoleInput::ConsoleInput(tb::Console& console, Reply reply)
    : console_(console), reply_(std::move(reply)), stop_(eventfd(0, EFD_CLOEXEC)) {
  // A server in the background must not be stopped for using its terminal.
  std::signal(SIGTTIN, SIG_IGN);
  std::signal(SIGTTOU, SIG_IGN);
  if (stop_ >= 0) thread_ = std::thread([this] { read_lines(); });
}

ConsoleInput::~ConsoleInput() {
  if (stop_ < 0) return;
  eventfd_write(stop_, 1);
  thread_.join();
  close(stop_);
}

void ConsoleInput::read_lines() {
  std::string line;
  std::array<char, 4096> block{};
  while (await_input()) {
    const ssize_t size = read(STDIN_FILENO, block.data(), block.size());
    // A job in the background gets EIO from its terminal, until it is brought back.
    if (size < 0 && (errno == EIO || errno == EAGAIN) && pause()) continue;
    if (size <= 0) break;
    for (const char c : std::string_view(block.data(), static_cast<std::size_t>(size))) {
      if (c == '\n' && !queue(std::exchange(line, {}))) return;
      // One byte too many is kept, so that the console refuses the line rather than runs a part of it.
      if (c != '\n' && line.size() <= tb::Console::max_line_size) line += c;
    }
  }
  if (!line.empty()) static_cast<void>(queue(line));
}

bool ConsoleInput::queue(const std::string& line) {
  while (!console_.push(line, "stdin", reply_)) {
    if (!pause()) return false;
  }
  return true;
}

bool ConsoleInput::await_input() const {
  std::array<pollfd, 2> sources{{{stop_, POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}}};
  while (poll(sources.data(), sources.size(), -1) < 0) {
    if (errno != EINTR) return false;
  }
  return sources[0].revents == 0;
}

bool ConsoleInput::pause() const {
  pollfd stop{stop_, POLLIN, 0};
  return poll(&stop, 1, 200) <= 0;
}

}  // namespace cli
