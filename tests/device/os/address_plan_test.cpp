#include "device/os/address_plan.h"

#include <gtest/gtest.h>

#include "device/os/sparse_memory.h"
#include "tests/support/process.h"

namespace shmsim {
namespace {

// Linux's arch/arm64 and arch/x86 load a position-independent program from ELF_ET_DYN_BASE on,
// which is two thirds of all addresses, and any other in the first 4 GiB.
TEST(AddressPlan, KeepsClearOfTheProgramOnEveryKernel) {
  for (const unsigned bits : {39U, 42U, 47U, 48U}) {
    const AddressPlan plan = AddressPlan::for_bits(bits);
    EXPECT_GE(raw(plan.staging.start), 8 * kGiB) << bits;
    EXPECT_LE(plan.staging.end(), plan.devices.start) << bits;
    EXPECT_LE(plan.devices.end(), plan.jobs.start) << bits;
    EXPECT_LE(raw(plan.jobs.end()), (std::uint64_t{1} << bits) / 3 * 2) << bits;
    EXPECT_EQ(raw(plan.jobs.start) % kGiB, 0U) << bits;
    EXPECT_GE(plan.devices.bytes, 144 * kGiB) << bits;  // The largest chip's memory.
    EXPECT_GE(plan.jobs.bytes, 128 * kGiB) << bits;
  }
}

TEST(AddressSupply, GivesAChildItsParentsAddressesOnlyOnceTheOthersAreUsed) {
  const GmAddress start = AddressPlan::of_this_host().staging.start;
  AddressSupply supply({start, 6 * kMiB}, kMiB);
  std::vector<SparseMemory> memories;
  // In MiB from the start. Mapping fails where something is mapped already.
  const auto map_one = [&]() -> std::string {
    const std::optional<GmRange> range = supply.make_room(kMiB);
    if (!range) {
      return "none ";
    }
    memories.push_back(SparseMemory::anonymous("a test", kMiB, to_pointer(range->start)));
    supply.note_mapped(*range);
    return std::to_string((range->start - start) / kMiB) + " ";
  };
  EXPECT_EQ(map_one(), "0 ");
  EXPECT_EQ(map_one(), "2 ");
  const test::Result child = test::Process([&] {
                               for (int turn = 0; turn < 4; ++turn) {
                                 std::fputs(map_one().c_str(), stdout);
                               }
                               return 0;
                             }).finish();
  EXPECT_EQ(child.out, "4 0 2 none ") << child;
  EXPECT_EQ(map_one(), "4 ");
  EXPECT_EQ(map_one(), "none ");
}

}  // namespace
}  // namespace shmsim
