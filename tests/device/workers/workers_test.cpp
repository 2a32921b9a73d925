#include "device/workers/workers.h"

#include <gtest/gtest.h>

#include <numeric>
#include <thread>
#include <vector>

namespace shmsim {
namespace {

// Never destroyed, as its threads last.
Workers& three_workers() {
  static auto* const kWorkers = new Workers(4, [] { return Neighbours{}; });
  return *kWorkers;
}

void take_long() {
  const WallClock::time_point end = WallClock::now() + patience::kSharedLoop;
  while (WallClock::now() < end) {
  }
}

TEST(Workers, CoverALoopOnceInWholeUnits) {
  for (const std::uint64_t count : {0, 1, 7, 8, 23, 100, 1001}) {
    std::vector<int> visits(count);
    three_workers().share(count, 8, [&](std::uint64_t first, std::uint64_t end) {
      EXPECT_EQ(first % 8, 0U);
      take_long();
      std::for_each(visits.begin() + first, visits.begin() + end, [](int& visit) { ++visit; });
    });
    EXPECT_EQ(visits, std::vector(count, 1));
  }
}

// The piece that the owner takes first cannot end until another thread has run one.
TEST(Workers, RunTheRestOfALongLoopSideBySide) {
  const std::thread::id owner = std::this_thread::get_id();
  std::atomic<bool> was_helped = false;
  three_workers().share(16, 1, [&](std::uint64_t first, std::uint64_t) {
    take_long();
    if (std::this_thread::get_id() != owner) {
      was_helped = true;
    }
    while (first != 0 && !was_helped) {
      std::this_thread::yield();
    }
  });
  EXPECT_TRUE(was_helped);
}

TEST(Workers, RunALongTaskThatNobodyWaitsFor) {
  Workers& workers = three_workers();
  ASSERT_TRUE(workers.are_available());
  std::atomic<int> runs = 0;
  TaskQueue& queue = *workers.open([&](TaskQueue::Number, bool) { ++runs; });
  for (int posts = 1; posts <= 100; ++posts) {
    workers.post(queue, true);
    while (runs != posts) {
      std::this_thread::yield();
    }
  }
  workers.close(queue);
}

TEST(Workers, KeepEachQueueInOrderWhileItsTasksShareLoops) {
  constexpr std::size_t kTasks = 200;
  struct Log {
    TaskQueue* queue;
    TaskQueue::Number first;
    std::vector<TaskQueue::Number> order;
    std::array<std::size_t, 4> cells{};
  };
  Workers& workers = three_workers();
  std::array<Log, 3> logs;
  for (Log& log : logs) {
    log.queue = workers.open([&](TaskQueue::Number number, bool) {
      log.order.push_back(number - log.first);
      workers.share(log.cells.size(), 1, [&](std::uint64_t first, std::uint64_t end) {
        take_long();
        std::for_each(&log.cells[first], log.cells.data() + end, [](std::size_t& cell) { ++cell; });
      });
    });
    log.first = log.queue->end();
  }
  for (std::size_t task = 1; task <= kTasks; ++task) {
    for (Log& log : logs) {
      workers.post(*log.queue, task % 3 == 0);
    }
    if (Log& log = logs[task % logs.size()]; task % 7 == 0) {
      workers.finish(*log.queue, log.queue->end());
      EXPECT_EQ(log.order.size(), task);
    }
  }
  std::vector<TaskQueue::Number> rising(kTasks);
  std::iota(rising.begin(), rising.end(), 0);
  for (Log& log : logs) {
    workers.close(*log.queue);
    EXPECT_EQ(log.order, rising);
    EXPECT_EQ(log.cells, (std::array{kTasks, kTasks, kTasks, kTasks}));
  }
}

}  // namespace
}  // namespace shmsim
