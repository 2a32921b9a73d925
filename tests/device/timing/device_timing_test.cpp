#include "device/timing/device_timing.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <vector>

#include "device/timing/chip_builder.h"
#include "device/timing/hot_lines.h"
#include "device/timing/links.h"

namespace shmsim {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t kBase = 64 * kGiB;

double gb_per_s(std::uint64_t bytes, Time end, Time start = {}) {
  return 1000.0 * static_cast<double>(bytes) / static_cast<double>((end - start).count());
}

Operation load(const Extent& from) {
  Operation operation("load", Pipe::mte2);
  return operation.reads(Space::gm, from).writes(Space::ub, Extent::contiguous(0, from.bytes()));
}
Operation load(std::uint64_t offset, std::uint64_t bytes) {
  return load(Extent::contiguous(kBase + offset, bytes));
}
Operation store(std::uint64_t offset, std::uint64_t bytes) {
  Operation operation("store", Pipe::mte3);
  return operation.writes(GmRange{GmAddress{kBase + offset}, bytes})
      .reads(Space::ub, Extent::contiguous(0, bytes));
}
Operation prefetch(std::uint64_t bytes) {
  return Operation("cmo", Pipe::scalar, {WorkKind::prefetch})
      .reads(GmRange{GmAddress{kBase}, bytes});
}

class OneDevice : public testing::Test {
 protected:
  // Each call finds the device idle.
  Charge charge(const Operation& operation, AgentKind agent = AgentKind::pipe) {
    start_ += 1s;
    return timing_.charge(agent, operation, start_);
  }
  Duration busy(const Operation& operation) {
    const Time released = charge(operation).released;
    return released - start_;
  }

  // 48 cores work through 96 MiB.
  double all_cores_gb_per_s(Operation (*make)(std::uint64_t, std::uint64_t),
                            std::uint64_t offset = 0, std::uint64_t copy_bytes = 64 * kKiB) {
    start_ += 1s;
    std::vector<Time> cores(48, start_);
    for (std::uint64_t done = 0; done < 96 * kMiB; done += copy_bytes) {
      Time& core = *std::ranges::min_element(cores);
      core = timing_.charge(AgentKind::pipe, make(offset + done, copy_bytes), core).released;
    }
    return gb_per_s(96 * kMiB, std::ranges::max(cores), start_);
  }

  std::shared_ptr<const Chip> chip_ = build_chip(read_profile("910B1"));
  DeviceTiming timing_{*chip_};
  Time start_{};
};

TEST_F(OneDevice, CoresShareHbmAndThenL2) {
  EXPECT_NEAR(all_cores_gb_per_s(load), 1490, 75);
  EXPECT_NEAR(all_cores_gb_per_s(load), 5200, 260);
}

TEST_F(OneDevice, StoresReachHbmOnlyWhenReadsPushThemOut) {
  EXPECT_GT(all_cores_gb_per_s(store), 4500);
  EXPECT_GT(all_cores_gb_per_s(store, 96 * kMiB), 4500);
  EXPECT_NEAR(all_cores_gb_per_s(load, 192 * kMiB), 1490.0 / 2, 40);
}

TEST_F(OneDevice, ShortCopiesLoseMoreOfHbmBetweenReadsAndWrites) {
  const auto after_stores = [&](std::uint64_t copy_bytes) {
    timing_.forget({GmAddress{kBase}, kGiB});
    all_cores_gb_per_s(store);
    return all_cores_gb_per_s(load, 96 * kMiB, copy_bytes);
  };
  EXPECT_LT(1.05 * after_stores(8 * kKiB), after_stores(64 * kKiB));
}

TEST_F(OneDevice, AHitCostsWhatTheVendorsTableSays) {
  charge(load(0, 128 * kKiB));
  for (const auto& [kib, gib_per_s] : {std::pair{1, 7.9}, {128, 178.8}}) {
    const Time done = charge(load(0, kib * kKiB)).done;
    EXPECT_NEAR(gb_per_s(kib * kKiB, done, start_) / 1.074 / gib_per_s, 1, 0.1) << kib;
  }
}

TEST_F(OneDevice, PrefetchBypassAndFreeChangeWhatHits) {
  const auto hits = [&](bool bypass = false) {
    Operation operation = load(0, 4096);
    operation.bypasses_l2 = bypass;
    return charge(operation).l2_hit_bytes;
  };
  EXPECT_EQ(hits(true), 0U);
  EXPECT_EQ(hits(), 0U);
  EXPECT_EQ(hits(), 4096U);
  timing_.forget({GmAddress{kBase}, 1024});
  EXPECT_EQ(hits(), 3072U);
  timing_.forget({GmAddress{kBase}, 4096});
  charge(prefetch(512), AgentKind::sdma);
  EXPECT_EQ(hits(), 512U);
}

TEST_F(OneDevice, AShortLoadCostsTheSameHoweverItIsDescribed) {
  for (const std::uint64_t bytes : {8, 100, 512}) {
    timing_.forget({GmAddress{kBase}, kMiB});
    Operation reversed("load", Pipe::mte2);
    reversed.writes(Space::ub, Extent::contiguous(0, bytes))
        .reads(GmRange{GmAddress{kBase + 4096}, bytes});
    for (const char* state : {"cold", "warm"}) {
      const Time start = start_;
      const Charge usual = charge(load(0, bytes));
      const Charge other = charge(reversed);
      EXPECT_EQ(usual.done + 1s, other.done) << state << bytes;
      EXPECT_EQ(usual.l2_miss_bytes, other.l2_miss_bytes);
      EXPECT_LT(5 * (usual.released - start - 1s), usual.done - start - 1s);
    }
  }
}

TEST_F(OneDevice, ShortRowsAndMisalignedRowsCostMore) {
  charge(load(0, kMiB));
  const auto rows = [&](std::uint64_t offset, std::uint64_t bytes) {
    return busy(load(Extent::strided(kBase + offset, bytes, 32768 / bytes, 2 * bytes)));
  };
  EXPECT_EQ(rows(0, 512), busy(load(0, 32768)));
  EXPECT_GT(rows(0, 32), 4 * rows(0, 512));
  EXPECT_NEAR(1.0 * rows(0, 512) / rows(32, 512), 0.5, 0.01);
  EXPECT_GT(rows(32, 512), rows(32, 4096));
}

TEST_F(OneDevice, ACopyFromTheHostLeavesL2Cold) {
  for (const AgentKind agent : {AgentKind::host, AgentKind::stream}) {
    Operation upload("upload", Pipe::mte2);
    upload.reads(GmRange{GmAddress{kGiB}, kMiB}).writes(GmRange{GmAddress{kBase}, kMiB});
    upload.accesses()[0].home.kind = Home::Kind::host;
    charge(upload, agent);
    EXPECT_EQ(charge(load(0, kMiB)).l2_hit_bytes, 0U);
    timing_.forget({GmAddress{kBase}, kMiB});
  }
}

TEST(Crowds, AllWhoReadInStepAreHeldUpAndNobodyElse) {
  Crowds crowds(10us);
  const auto join = [&](std::uint8_t core, std::uint64_t address, Duration time) {
    return crowds.join(CoreSeat{core}, address, 4096, Time(time));
  };
  for (std::uint8_t core = 0; core < 8; ++core) {
    join(core, kBase, core * 100ns);
  }
  EXPECT_EQ(join(0, kBase + 4096, 2us), 8U);
  EXPECT_EQ(join(9, kBase + 8192, 2us), 1U);
  EXPECT_EQ(join(9, kBase + 8192, 3us), 1U);
  EXPECT_EQ(join(10, kBase, 50us), 1U);
  EXPECT_EQ(join(0, kBase + 12288, 50us), 1U);
}

TEST_F(OneDevice, ArithmeticRunsAtThePublishedRates) {
  const auto cycles = [&](Pipe pipe, WorkKind kind, std::uint64_t amount) {
    const Duration start = busy(Operation("work", pipe, {kind, 0}));
    return 1.0 * (busy(Operation("work", pipe, {kind, amount})) - start) / chip_->cycle;
  };
  EXPECT_NEAR(cycles(Pipe::vector, WorkKind::vector_simple, 100), 100, 0.1);
  EXPECT_NEAR(cycles(Pipe::vector, WorkKind::vector_slow, 100), 200, 0.1);
  EXPECT_NEAR(cycles(Pipe::cube, WorkKind::cube_16bit, 128 * 256 * 64), 512, 0.1);
  EXPECT_NEAR(cycles(Pipe::cube, WorkKind::cube_8bit, 128 * 256 * 64), 256, 0.1);
  EXPECT_NEAR(cycles(Pipe::cube, WorkKind::cube_32bit, 128 * 256 * 64), 2048, 0.1);
}

using Flows = std::vector<std::pair<std::uint32_t, std::uint32_t>>;

// The rate of the slowest of some puts that start together on eight PEs.
double put_gb_per_s(const char* part, const Flows& flows, AgentKind engine = AgentKind::sdma) {
  const auto chip = build_chip(read_profile(part));
  std::vector<std::byte> state(Links::state_bytes(8));
  std::deque<DeviceTiming> devices;
  std::deque<Links> links;
  for (std::uint32_t pe = 0; pe < 8; ++pe) {
    devices.emplace_back(*chip);
    links.emplace_back(chip->figures->links, PeId{pe}, 8, 0, state);
  }
  Time end{};
  for (const auto& [from, to] : flows) {
    Operation put = store(0, 64 * kMiB);
    put.accesses()[0].home = {Home::Kind::peer, false, PeId{to}, &links[from]};
    end = std::max(end, devices[from].charge(engine, put, {}).done);
  }
  return gb_per_s(64 * kMiB, end);
}

TEST(Links, InAMeshOnlyOnePairAndDirectionShareALink) {
  const double alone = put_gb_per_s("910B1", {{0, 1}});
  EXPECT_LT(alone, 28);
  EXPECT_EQ(put_gb_per_s("910B1", {{0, 1}, {0, 2}, {0, 7}, {1, 0}, {2, 1}, {7, 1}}), alone);
  EXPECT_NEAR(put_gb_per_s("910B1", {{0, 1}, {0, 1}}) / alone, 0.5, 0.01);
}

TEST(Links, BehindASwitchAScatterAndAnIncastShareOnePort) {
  const double alone = put_gb_per_s("910C", {{0, 2}});
  EXPECT_NEAR(put_gb_per_s("910C", {{0, 2}, {0, 4}}) / alone, 0.5, 0.01);
  EXPECT_NEAR(put_gb_per_s("910C", {{2, 0}, {3, 0}, {4, 0}, {7, 0}}) / alone, 0.25, 0.01);
  EXPECT_EQ(put_gb_per_s("910C", {{0, 2}, {2, 4}, {4, 0}}), alone);
}

TEST(Links, TheDiesOfACardHaveALinkOfTheirOwn) {
  const double other_card = put_gb_per_s("910C", {{1, 2}});
  EXPECT_NEAR(put_gb_per_s("910C", {{2, 3}}) / other_card, 270.0 / 196, 0.02);
  EXPECT_EQ(put_gb_per_s("910C", {{0, 1}, {2, 1}}), other_card);
}

TEST(Links, RdmaToAllPeersSharesOneRocePort) {
  const double alone = put_gb_per_s("910B1", {{0, 1}}, AgentKind::rdma);
  EXPECT_LT(alone, 25);
  EXPECT_NEAR(put_gb_per_s("910B1", {{0, 1}, {0, 2}}, AgentKind::rdma) / alone, 0.5, 0.01);
}

}  // namespace
}  // namespace shmsim
