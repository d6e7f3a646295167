#include "window/local_server.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <filesystem>

namespace window {
namespace {

constexpr int bad_usage_status = 2;
/// It stops a server at once, where SIGTERM would wait for the players to leave.
constexpr int stop_signal = SIGINT;

/// A line of the log begins with the time, and the error that ends a server does not.
std::string_view without_time(std::string_view line) {
  constexpr std::size_t size = std::string_view("2031-05-17T09:30:00Z ").size();
  return line.find("Z ") == size - 2 && line.find(' ') == size - 1 ? line.substr(size) : line;
}

int exit_status_of(pid_t child) {
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return WIFEXITED(status) ? WEXITSTATUS(status) : 1;
}

}  // namespace

tb::Result<std::unique_ptr<LocalServer>> LocalServer::start(const std::vector<std::string>& flags) {
  const auto refusal = [](const std::string& what) {
    return tb::fail(what + ": " + std::generic_category().message(errno), tb::Error::Kind::system);
  };
  std::error_code ignored;
  const std::string program =
      std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path() / "tickback";
  if (access(program.c_str(), X_OK) != 0) return refusal("a local game needs " + program);
  std::vector<std::string> words{program, "serve", "--port", "0"};
  words.insert(words.end(), flags.begin(), flags.end());
  std::vector<char*> arguments(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();

  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return refusal("cannot start a local server");
  const pid_t parent = getpid();
  const pid_t child = fork();
  if (child == 0) {
    const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    // A window that a script starts in the background ignores this signal, and the child would inherit that.
    std::signal(stop_signal, SIG_DFL);
    if (prctl(PR_SET_PDEATHSIG, stop_signal) == 0 && getppid() == parent &&
        dup2(nothing, STDIN_FILENO) >= 0 && dup2(nothing, STDOUT_FILENO) >= 0 &&
        dup2(ends[1], STDERR_FILENO) >= 0)
      execv(arguments[0], arguments.data());
    _exit(1);
  }
  close(ends[1]);
  if (child < 0) {
    close(ends[0]);
    return refusal("cannot start a local server");
  }
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  return std::make_unique<LocalServer>(child, ends[0]);
}

LocalServer::~LocalServer() {
  if (!failure_) {
    // Its last lines must have room, or it would wait for ever to write them.
    kill(child_, stop_signal);
    fcntl(log_, F_SETFL, 0);
    std::array<char, 4096> unread{};
    while (read(log_, unread.data(), unread.size()) > 0) continue;
    exit_status_of(child_);
  }
  close(log_);
}

std::vector<std::string> LocalServer::read_log() {
  constexpr std::string_view ready = "listening on ";
  std::array<char, 16384> bytes{};
  const ssize_t size = failure_ ? -1 : read(log_, bytes.data(), bytes.size());
  if (size == 0) {
    const bool is_bad_input = exit_status_of(child_) == bad_usage_status;
    failure_ = {"the local server stopped: " + last_line_,
                is_bad_input ? tb::Error::Kind::bad_input : tb::Error::Kind::system};
  }
  if (size > 0) unfinished_.append(bytes.data(), static_cast<std::size_t>(size));

  std::vector<std::string> lines;
  for (std::size_t end = unfinished_.find('\n'); end != std::string::npos; end = unfinished_.find('\n')) {
    last_line_ = lines.emplace_back(without_time(std::string_view(unfinished_).substr(0, end)));
    unfinished_.erase(0, end + 1);
    if (last_line_.starts_with(ready) && !address_) address_ = last_line_.substr(ready.size());
  }
  return lines;
}

}  // namespace window
