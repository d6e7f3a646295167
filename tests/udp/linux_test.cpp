#include <gtest/gtest.h>
#include <sys/time.h>

#include <csignal>
#include <ctime>

#include "udp/support.hpp"

namespace tb {
namespace {

TEST(UdpSocket, ADatagramForPortZeroIsCountedAsAFailure) {
  UdpSocket socket = bound_to("127.0.0.1");
  send_text(socket, resolve("127.0.0.1:0").value(), "-");
  EXPECT_EQ(socket.stats().send_failures, 1);
}

TEST(Clock, ProcessorTimeIsWhatTheCLibraryCounts) {
  const std::clock_t before = std::clock();
  const double seconds = to_seconds(process_cpu_time());
  EXPECT_GE(seconds * CLOCKS_PER_SEC, before - 1);
  EXPECT_LE(seconds * CLOCKS_PER_SEC, std::clock() + 1);
}

TEST(Clock, ASignalEndsASleep) {
  const auto previous = std::signal(SIGALRM, [](int) {});
  const itimerval every_millisecond{{0, 1000}, {0, 1000}};
  const itimerval never{};
  const Time wake_at = monotonic_now() + 30s;
  setitimer(ITIMER_REAL, &every_millisecond, nullptr);
  sleep_until(wake_at);
  setitimer(ITIMER_REAL, &never, nullptr);
  std::signal(SIGALRM, previous);
  EXPECT_LT(monotonic_now(), wake_at);
}

}  // namespace
}  // namespace tb
