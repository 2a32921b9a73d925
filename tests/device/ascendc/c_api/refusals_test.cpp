// What the compiler refuses of the C API.
#include "tests/device/ascendc/compile_errors.h"

namespace shmsim::test {
namespace {

constexpr const char* kCKernelStart = R"(
    #include "c_api/asc_simd.h"
    __global__ __vector__ void use(__gm__ float* gm) {
      __ubuf__ float x[64];
      __ubuf__ int32_t whole[64];
)";

TEST(CRefusals, On2201) {
  expect_refusals(kCKernelStart,
                  {{"asc_div(whole, whole, whole, 8);", "Div, int>': dav-2201 lacks this call for"},
                   {"asc_atomic_add(gm, 1);", "CallOf3510>': dav-2201 lacks this call"},
                   {"asc_abs_sync(x, x, 1, 1, 1, 8, 8);", "only the form with a count or a size"}},
                  "}", "dav-2201");
}

TEST(CRefusals, On3510) {
  expect_refusals(
      kCKernelStart,
      {{"asc_add(x, x, x, 8);", "CallOf2201>': dav-3510 lacks this call"},
       {"vector_int64_t v; asc_add(v, v, v, {});", "LanesOfBits, long>': dav-3510 lacks"}},
      "}");
  expect_refusals(kCKernelStart,
                  {{"asc_update_addr_reg_b32(64);", "sets an address register outside the body"}},
                  "}");
}

}  // namespace
}  // namespace shmsim::test
