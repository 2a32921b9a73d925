// The cases are those of the vendor's descriptions of UB.
#include "device/timing/ub_banks.h"

#include <gtest/gtest.h>

#include <vector>

namespace shmsim {
namespace {

constexpr std::uint32_t kRepeats = 64;

Extent repeats_at(std::uint64_t start) { return Extent::contiguous(start, kRepeats * 256); }

Extent blocks_apart(std::uint64_t start, std::int64_t blocks) {
  return {start, kBlockBytes, 8, kRepeats, blocks * 32, 32};
}

double cycles_per_repeat(abi::Arch arch, const std::vector<Extent>& sources, const Extent& result) {
  Operation operation("work", Pipe::vector);
  for (const Extent& source : sources) {
    operation.reads(Space::ub, source);
  }
  operation.writes(Space::ub, result);
  return static_cast<double>(half_cycles_in_ub(arch, operation.accesses())) / 2 / kRepeats;
}

TEST(UbBanks, OnDav2201ReadsConflictInAGroupAndAWriteInABank) {
  const auto add = [](std::uint64_t left, std::uint64_t right, std::uint64_t sum) {
    return cycles_per_repeat(abi::Arch::dav_2201, {repeats_at(left), repeats_at(right)},
                             repeats_at(sum));
  };
  EXPECT_EQ(add(0, 0x10100, 0x20000), 1);
  EXPECT_EQ(add(0, 0x10000, 0x20100), 2);
  EXPECT_EQ(add(0, 0, 0x20000), 1);
  EXPECT_EQ(add(0, 0x10100, 0x10100), 1);
  EXPECT_EQ(add(0, 0x10100, 0x4020), 2);
}

TEST(UbBanks, AStrideOfAllGroupsTakesACycleForEachBlock) {
  const auto copy = [](abi::Arch arch, std::int64_t stride) {
    return cycles_per_repeat(arch, {repeats_at(0)}, blocks_apart(0x10000, stride));
  };
  EXPECT_EQ(copy(abi::Arch::dav_2201, 16), 8);
  EXPECT_EQ(copy(abi::Arch::dav_2201, 8), 4);
  EXPECT_EQ(copy(abi::Arch::dav_2201, 17), 1);
  EXPECT_EQ(copy(abi::Arch::dav_3510, 8), 8.5);
  EXPECT_EQ(copy(abi::Arch::dav_3510, 9), 1.5);
}

std::vector<std::uint64_t> lanes_apart(std::uint64_t floats) {
  std::vector<std::uint64_t> addresses;
  for (std::uint64_t lane = 0; lane < 32; ++lane) {
    addresses.push_back(lane * floats * sizeof(float));
  }
  return addresses;
}

TEST(UbBanks, LanesConflictInAWordsGroupAndMergeInAWord) {
  for (const auto& [floats_apart, passes] :
       {std::pair{0U, 1U}, {1, 1}, {2, 1}, {32, 16}, {34, 1}, {64, 32}, {128, 32}}) {
    EXPECT_EQ(passes_over_words(lanes_apart(floats_apart), sizeof(float)), passes) << floats_apart;
  }
}

TEST(UbBanks, ANarrowPortServesHalfOfTheWordsInAPass) {
  for (const auto& [floats_apart, passes] : {std::pair{1U, 1U}, {2, 2}, {32, 32}, {34, 2}}) {
    EXPECT_EQ(passes_over_words(lanes_apart(floats_apart), sizeof(float), 128), passes)
        << floats_apart;
  }
}

}  // namespace
}  // namespace shmsim
