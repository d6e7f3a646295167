#include "cli/bench/floor.hpp"

#include <gtest/gtest.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <stdexcept>

#include "cli/child_process.hpp"

namespace cli {
namespace {

using namespace std::chrono_literals;

int idle() { return static_cast<int>(sleep(60)); }

/// A pipe that forked processes inherit. It hangs up once the last of them is gone.
class Lifeline {
 public:
  Lifeline() { EXPECT_EQ(pipe(ends_.data()), 0); }
  ~Lifeline() { close(ends_[0]); }

  bool all_children_end() {
    close(ends_[1]);
    pollfd watched{ends_[0], POLLIN, 0};
    return poll(&watched, 1, 20'000) == 1;
  }

 private:
  std::array<int, 2> ends_{};
};

TEST(ChildProcess, WaitSaysHowTheChildEnded) {
  ChildProcess child = ChildProcess::start([] { return 7; }).value();
  EXPECT_EQ(child.wait().value(), 7);
  EXPECT_FALSE(child.wait());

  child = ChildProcess::start([]() -> int { throw std::runtime_error("lost"); }).value();
  EXPECT_EQ(child.wait().value(), 1);
  child = ChildProcess::start([] { return std::raise(SIGKILL); }).value();
  EXPECT_EQ(child.wait().error().message, "the child process died of signal 9");
}

TEST(ChildProcess, EndsWithItsOwner) {
  Lifeline lifeline;
  EXPECT_TRUE(ChildProcess::start(idle));
  EXPECT_TRUE(lifeline.all_children_end());
}

TEST(ChildProcess, EndsWithAParentThatIsKilled) {
  Lifeline lifeline;
  const auto parent = ChildProcess::start([] {
    const auto child = ChildProcess::start([] { return kill(getppid(), SIGKILL) + idle(); });
    return idle();
  });
  EXPECT_TRUE(lifeline.all_children_end());
}

TEST(Floor, TrafficFlowsAndHasACost) {
  const tb::Result<double> cost = measure_floor_us(4, 20, 1s);
  ASSERT_TRUE(cost) << cost.error().message;
  EXPECT_GT(*cost, 0);
}

TEST(Floor, RefusesWhatItCannotMeasure) {
  EXPECT_FALSE(measure_floor_us(0, 128, 1s));
  EXPECT_FALSE(measure_floor_us(4, 0, 1s));
  EXPECT_FALSE(measure_floor_us(4, 128, 0s));
}

}  // namespace
}  // namespace cli
