// What shmsim does not simulate must stop the compiler, with a message that says so.
#include "tests/device/ascendc/compile_errors.h"

namespace shmsim::test {
namespace {

TEST(NotSimulated, AHeaderSaysSo) {
  expect_refusals("", {{"#include <lib/hcomm/hcomm.h>", "shmsim lacks the header"}}, "");
}

constexpr const char* kKernelStart = R"(
    #include "lib/matmul_intf.h"
    #include "simt_api/cooperative_groups.h"
    using namespace AscendC;
    constexpr AscendDeQuantConfig kOffset = {true};
    __global__ __vector__ void use() {
      LocalTensor<float> x;
)";

TEST(NotSimulated, ANameSaysSo) {
  expect_refusals(
      kKernelStart,
      {{"LoadData3DParamsV1<half> params;", "does not simulate LoadData3DParamsV1"},
       {"sizeof(cooperative_groups::thread_block_tile<64>);", "tiles of more than one warp"}},
      "}");
}

// These are found by a later pass of the compiler, which the errors above would keep from running.
TEST(NotSimulated, AFormOfACallSaysSo) {
  expect_refusals(
      kKernelStart,
      {{"GetTPipePtr()->InitSpmBuffer(64);", "does not simulate SPM buffers"},
       {"AscendDequant<float, float, float, kOffset, AscendQuantPolicy::PER_TOKEN>(x, x, x, x, "
        "{});",
        "the offset of AscendDequant is reserved"}},
      "}");
}

}  // namespace
}  // namespace shmsim::test
