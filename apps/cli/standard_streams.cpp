#include "cli/standard_streams.hpp"

#include <fcntl.h>
#include <stdio_ext.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <system_error>

namespace cli {
namespace {

tl::unexpected<tb::Error> output_failure(int error) {
  const std::string cause = error == EPIPE   ? "its reader has closed the pipe"
                            : error == EBADF ? "it is closed"
                                             : std::generic_category().message(error);
  return tb::fail("cannot write to standard output: " + cause, tb::Error::Kind::system);
}

}  // namespace

void guard_standard_streams() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  int descriptor = 0;
  while (descriptor >= 0 && descriptor <= STDERR_FILENO) descriptor = open("/dev/null", O_RDONLY);
  if (descriptor >= 0) close(descriptor);
}

bool Listing::print(std::string_view text) {
  if (error_ == 0 && std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) error_ = errno;
  return error_ == 0;
}

bool Listing::flush() {
  if (error_ == 0 && std::fflush(stdout) != 0) error_ = errno;
  return error_ == 0;
}

tb::Result<> Listing::finish() {
  if (flush()) return {};
  // So that the program's last flush does not report it again.
  __fpurge(stdout);
  std::clearerr(stdout);
  if (error_ == EPIPE) return {};
  return output_failure(error_);
}

tb::Result<> flush_standard_output() {
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return {};
  // An earlier write may be the one that failed, and its cause is gone by now. Another gets the same answer.
  if (std::fputc('\n', stdout) != EOF && std::fflush(stdout) == 0) errno = EIO;
  return output_failure(errno);
}

}  // namespace cli
