#include "child_process.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <optional>
#include <string>
#include <system_error>
#include <utility>

namespace cli {
namespace {

[[noreturn]] void run_child(pid_t parent, const std::function<int()>& body) {
  // The parent may have died before the request took effect.
  if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent) _exit(1);
  try {
    _exit(body());
  } catch (...) {
    // Unwinding further would carry on with the parent's work.
    _exit(1);
  }
}

std::optional<int> reap(pid_t pid) {
  int status = 0;
  while (waitpid(pid, &status, 0) < 0) {
    if (errno != EINTR) return std::nullopt;
  }
  return status;
}

}  // namespace

tb::Result<ChildProcess> ChildProcess::start(const std::function<int()>& body) {
  std::fflush(nullptr);  // or both processes would hold what is buffered
  const pid_t parent = getpid();
  const pid_t pid = fork();
  if (pid == 0) run_child(parent, body);
  if (pid > 0) return ChildProcess(pid);
  const std::string cause = std::generic_category().message(errno);
  return tb::fail("cannot start a process: " + cause, tb::Error::Kind::system);
}

ChildProcess::ChildProcess(ChildProcess&& other) noexcept : pid_(std::exchange(other.pid_, none)) {}

ChildProcess& ChildProcess::operator=(ChildProcess&& other) noexcept {
  ChildProcess taken(std::move(other));
  std::swap(pid_, taken.pid_);
  return *this;
}

tb::Result<int> ChildProcess::wait() {
  const std::optional<int> status = pid_ == none ? std::nullopt : reap(std::exchange(pid_, none));
  if (!status) return tb::fail("there is no child process to wait for", tb::Error::Kind::system);
  if (WIFEXITED(*status)) return WEXITSTATUS(*status);
  return tb::fail("the child process died of signal " + std::to_string(WTERMSIG(*status)),
                  tb::Error::Kind::system);
}

void ChildProcess::stop() {
  if (pid_ == none) return;
  // A child keeps its id until it is reaped, so this cannot hit another process.
  kill(pid_, SIGKILL);
  reap(std::exchange(pid_, none));
}

}  // namespace cli
