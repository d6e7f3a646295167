#include <gtest/gtest.h>

#include <set>
#include <thread>
#include <tickback/thread_pool.hpp>
#include <vector>

namespace tb::test {
namespace {

TEST(ThreadPool, RunsEachTaskOnceBeforeItReturns) {
  for (const int threads : {1, 2, 3}) {
    ThreadPool pool(threads);
    const Tasks tasks = pool.tasks();
    for (const int count : {0, 1, 2, 7}) {
      std::vector<int> runs(static_cast<std::size_t>(count));
      tasks.run(count, [&](int task) { ++runs[static_cast<std::size_t>(task)]; });
      EXPECT_EQ(runs, std::vector<int>(runs.size(), 1)) << threads << " threads";
    }
  }
}

TEST(ThreadPool, UsesEveryThreadAndTheCallersToo) {
  ThreadPool pool(3);
  std::vector<std::thread::id> ran_on(3);
  pool.tasks().run(3, [&](int task) { ran_on[static_cast<std::size_t>(task)] = std::this_thread::get_id(); });
  const std::set threads(ran_on.begin(), ran_on.end());
  EXPECT_EQ(threads.size(), 3U);
  EXPECT_TRUE(threads.contains(std::this_thread::get_id()));
}

TEST(ThreadPool, WhatATaskThrowsReachesTheCallerAndThePoolGoesOn) {
  ThreadPool pool(2);
  for (const int thrower : {0, 1}) {
    const auto task = [&](int number) {
      if (number == thrower) throw std::runtime_error("no");
    };
    EXPECT_THROW(pool.tasks().run(2, task), std::runtime_error);
  }
  EXPECT_NO_THROW(pool.tasks().run(2, [](int /*number*/) {}));
}

}  // namespace
}  // namespace tb::test
