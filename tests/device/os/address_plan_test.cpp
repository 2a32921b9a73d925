#include "device/os/address_plan.h"

#include <gtest/gtest.h>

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

}  // namespace
}  // namespace shmsim
