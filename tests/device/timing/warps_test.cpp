#include "device/timing/warps.h"

#include <gtest/gtest.h>

#include "device/timing/chip_builder.h"

namespace shmsim {
namespace {

using abi::LoopMove;

class WarpInLoops : public testing::Test {
 protected:
  template <typename Code>
  void run_lanes(Code code) {
    for (std::uint32_t lane = 0; lane < kWarpLanes; ++lane) {
      log_.enter_lane(lane);
      code(lane);
      log_.leave_lane();
    }
  }

  void run_step(std::uint32_t runs = 1) {
    step_.turn_bits |= shmsim_turn_bit;
    if (std::exchange(step_.runs, step_.runs + runs) == 0) {
      WarpLog::note_step(step_);
    }
  }
  void store(std::uint64_t address) {
    log_.note({&step_, nullptr, Space::gm, AccessMode::write, {}, {}, address, 4});
  }

  WarpLog log_;
  abi::ThreadStep step_{.instructions = 1};
};

TEST_F(WarpInLoops, LanesThatSkipATurnJoinTheNext) {
  run_lanes([&](std::uint32_t lane) {
    log_.note(LoopMove::enters);
    for (std::uint64_t turn = 0; turn < 100; ++turn) {
      if (turn % 4 == lane % 4) {
        run_step();
        store(turn * 128 + lane * 4);
      }
      log_.note(LoopMove::turns);
    }
    log_.note(LoopMove::leaves);
  });
  EXPECT_EQ(log_.total_steps().instructions, 100U);
  ASSERT_EQ(log_.accesses().size(), 100U);
  for (const WarpAccess& access : log_.accesses()) {
    EXPECT_EQ(access.lanes, 8U);
    EXPECT_EQ(access.addresses().front() / 128, access.addresses().back() / 128);
  }
}

TEST_F(WarpInLoops, LanesThatLeaveALoopEarlyWaitBehindIt) {
  run_lanes([&](std::uint32_t lane) {
    for (std::uint32_t row = 0; row < 3; ++row) {
      log_.note(LoopMove::enters);
      for (std::uint32_t turn = 0; turn < (lane == row ? 10 : 1); ++turn) {
        run_step();
        log_.note(LoopMove::turns);
      }
      log_.note(LoopMove::leaves);
      store(row * 128 + lane * 4);
      log_.note(LoopMove::turns);  // Of a loop that began before the log.
    }
  });
  EXPECT_EQ(log_.total_steps().instructions, 30U);
  EXPECT_EQ(log_.accesses().size(), 3U);
}

TEST_F(WarpInLoops, CodeThatRunsOnBothSidesOfAWarpFunctionCountsTwice) {
  for (int side = 0; side < 2; ++side) {
    run_lanes([&](std::uint32_t lane) {
      run_step(lane == 7 ? 5 : 1);
      store(lane * 4);
    });
  }
  EXPECT_EQ(log_.total_steps().instructions, 10U);
  ASSERT_EQ(log_.accesses().size(), 2U);
  EXPECT_EQ(log_.accesses()[1].lanes, kWarpLanes);
}

class LinesOfThreads : public testing::Test {
 protected:
  // Lines that nothing has touched before.
  void touch(std::uint64_t bytes, AccessMode mode, bool is_whole = true) {
    for (const std::uint64_t end = next_ + bytes; next_ < end; next_ += 128) {
      memory_.touch({GmAddress{next_}, 128}, mode, is_whole, traffic_);
    }
  }

  std::shared_ptr<const Chip> chip_ = build_chip(read_profile("950PR_9589"));
  MemorySystem memory_{*chip_};
  LineTraffic traffic_;
  std::uint64_t next_ = kGiB;
};

TEST_F(LinesOfThreads, AStoreFetchesItsLineUnlessItFillsIt) {
  touch(kKiB, AccessMode::write);
  EXPECT_EQ(traffic_.hbm_bytes, 0U);
  touch(kKiB, AccessMode::write, false);
  EXPECT_EQ(traffic_.hbm_bytes, kKiB);
}

TEST_F(LinesOfThreads, LoadsThatPushStoresOutTurnHbmRound) {
  touch(20 * kMiB, AccessMode::write);
  traffic_ = {};
  touch(kMiB, AccessMode::read);
  // Each line in, one out, and half a line's time lost, at 1,630 bytes in a nanosecond.
  const std::chrono::duration<double, std::nano> taken = memory_.book(traffic_, {}, {}) - Time{};
  EXPECT_NEAR(taken.count() * 1630 / kMiB, 2.5, 0.05);
}

}  // namespace
}  // namespace shmsim
