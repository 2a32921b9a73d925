#include "device/os/shared_lock.h"

#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <mutex>
#include <thread>

#include "tests/support/jobs.h"

namespace shmsim::test {
namespace {

class Locks : public ::testing::Test {
 protected:
  struct Shared {
    SharedLock lock;
    volatile int count;
  };

  Locks() { SharedLock::hold_as_this_thread(); }
  ~Locks() override { ::munmap(&shared_, sizeof shared_); }

  // As in a PE, a thread other than the first stands for the process.
  static Process start(const std::function<void()>& body) {
    return Process([&] {
      std::thread([&] {
        SharedLock::hold_as_this_thread();
        body();
      }).join();
      return 0;
    });
  }

  Shared& shared_ = *static_cast<Shared*>(
      ::mmap(nullptr, sizeof(Shared), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
};

TEST_F(Locks, KeepProcessesApart) {
  constexpr int kProcesses = 4;
  constexpr int kRounds = 200;
  std::vector<Process> processes;
  for (int started = 0; started < kProcesses; ++started) {
    processes.push_back(start([&] {
      for (int round = 0; round < kRounds; ++round) {
        const std::lock_guard held(shared_.lock);
        const int seen = shared_.count;
        std::this_thread::sleep_for(std::chrono::microseconds(1));
        shared_.count = seen + 1;
      }
    }));
  }
  finish_all(processes);
  EXPECT_EQ(shared_.count, kProcesses * kRounds);
}

TEST_F(Locks, AreTakenFromADeadHolderThatNobodyHasReapedButNotFromAStoppedOne) {
  const Process holder = start([&] {
    shared_.lock.lock();
    ::raise(SIGSTOP);
  });
  ASSERT_TRUE(stops(holder.pid()));
  EXPECT_FALSE(shared_.lock.try_lock());
  holder.signal(SIGKILL);
  EXPECT_EQ(start([&] { shared_.lock.lock(); }).finish().status, 0);
}

}  // namespace
}  // namespace shmsim::test
