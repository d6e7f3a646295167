#include "cli/interrupt.hpp"

#include <atomic>
#include <csignal>

namespace cli {
namespace {

std::atomic<int> asked_to_stop = 0;  // Any thread may get the signal.

}  // namespace

void catch_interrupts() {
  struct sigaction action {};
  action.sa_handler = [](int signal) { asked_to_stop = signal; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

bool interrupted() { return asked_to_stop != 0; }
bool terminated() { return asked_to_stop == SIGTERM; }

}  // namespace cli
