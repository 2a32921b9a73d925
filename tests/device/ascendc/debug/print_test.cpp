// What kernels print.
#include "tests/device/ascendc/device_array.h"

namespace shmsim::test {
namespace {

using namespace AscendC;

enum class Say { print, dump, dump_parts, fail_assertion };

__global__ __vector__ void say(int32_t* gm, Say what) {
  switch (what) {
    case Say::print: {
      printf("%d%% %5.2f %s ", int8_t{-3}, half(1.5), "text");
      __ubuf__ const char* format = "%lu %#x\nunfinished";
      PRINTF(format, 5000000000, 255);
      break;
    }
    case Say::dump: {
      const uint32_t sizes[] = {2, 3};
      DumpTensor(global(gm), 4, 5, ShapeInfo(2, sizes));
      break;
    }
    case Say::dump_parts: {
      const LocalTensor<int32_t> ub(TPosition::VECIN, 0, 16);
      DataCopy(ub, global(gm), 16);
      DumpAccChkPoint(ub, 1, 8, 2);
      asc_dump_gm(gm + 3, 2, 3);
      break;
    }
    case Say::fail_assertion:
      assert(gm == nullptr, "block %d", GetBlockIdx());
      break;
  }
}

Result run_say(Say what) {
  return run_alone([what](int32_t* gm) { say<<<1, 0, nullptr>>>(gm, what); });
}

TEST(Printing, FormatsByTheArgumentsTypes) {
  const Result result = run_say(Say::print);
  EXPECT_EQ(result.out, "[AIV Block 0/1] -3%  1.50 text 5000000000 0xff\nunfinished\n");
  EXPECT_EQ(result.err, "");
}

TEST(Printing, DumpsATensorInItsShape) {
  const Result result = run_say(Say::dump);
  EXPECT_TRUE(contains(result.out, "position=GM, dump_size=5\n[[0,1,2],\n[3,4,-]]\n")) << result;
}

TEST(Printing, DumpsPartsOfUbAndGm) {
  const Result result = run_say(Say::dump_parts);
  EXPECT_TRUE(contains(result.out, "position=UB, dump_size=2\n[8, 9]\n")) << result;
  EXPECT_TRUE(contains(result.out, "position=GM, dump_size=3\n[3, 4, 5]\n")) << result;
}

TEST(Printing, AFailedAssertionTrapsTheKernel) {
  const Result result = run_say(Say::fail_assertion);
  EXPECT_NE(result.status, 0) << result;
  EXPECT_TRUE(contains(result.out, "Assertion `gm == nullptr' failed. block 0\n")) << result;
}

}  // namespace
}  // namespace shmsim::test
