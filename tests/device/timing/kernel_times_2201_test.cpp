#include "tests/device/timing/kernel_time.h"

namespace shmsim::test {
namespace {

// The library counts seven steps for these five instructions, as two of them are slow.
TEST(LibraryTime, IsThatOfItsInstructionsWithTheStartOfEach) {
  for (const uint32_t count : {64U, kFloats}) {
    const double written_out = ticks_of<often<sigmoid_of_tensors>>(count);
    const double library = ticks_of<often<sigmoid_of_library>>(count);
    EXPECT_GT(library, 0.95 * written_out) << count;
    EXPECT_LT(library, 7.0 / 5 * written_out) << count;
  }
}

}  // namespace
}  // namespace shmsim::test
