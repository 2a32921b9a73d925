// The products, copies and atomics that stop the vendor's compiler on a chip that lacks them.
#include "tests/device/ascendc/compile_errors.h"

namespace shmsim::test {
namespace {

constexpr const char* kCubeKernelStart = R"(
    #include "kernel_operator.h"
    using namespace AscendC;
    template <typename T> __aicore__ LocalTensor<T> t() { return {}; }
    __global__ __aicore__ void use(__gm__ int* word) {
      GlobalTensor<float> gm;
)";

TEST(LackingTypes, StopTheCompilerOn2201) {
  expect_refusals(
      kCubeKernelStart,
      {{"Mmad(t<float>(), t<half>(), t<bfloat16_t>(), {});", "MmadOfPair, _Float16, __bf16>"},
       {"Mmad(t<int>(), t<uint8_t>(), t<uint8_t>(), {});", "MmadOfPair, unsigned char>"},
       {"Mmad(t<half>(), t<half>(), t<half>(), {});", "MmadInto, _Float16, _Float16>"},
       {"MmadMx(t<float>(), t<fp8_e5m2_t>(), t<fp8_e5m2_t>(), {});", "MmadMxOfPair>"},
       {"Fixpipe(gm, t<float>(), FixpipeParamsArch3510<>());", "FixpipeParamsArch3510>"},
       {"DataCopy(t<float>(), gm, Dn2NzParams());", "DataCopyFromDn>"},
       {"DataCopy<float, true>(t<float>(), gm, Nd2NzParams());", "DataCopyWithSmallC0>"},
       {"DataCopyPad<float, PaddingMode::Compact>(gm, t<float>(), DataCopyExtParams());",
        "CompactPaddingMode>"},
       {"AtomicAdd(word, 1);", "AtomicAdd>"}},
      "}", "dav-2201");
}

TEST(LackingTypes, StopTheCompilerOn3510) {
  expect_refusals(
      kCubeKernelStart,
      {{"Mmad(t<int>(), t<int4b_t>(), t<int4b_t>(), {});", "MmadOfPair, shmsim::StoredNumber"},
       {"Mmad(t<float>(), t<int8_t>(), t<int8_t>(), {});", "MmadInto, signed char, float>"},
       {"MmadMx(t<float>(), t<half>(), t<half>(), {});", "MmadMxOfPair, _Float16>"},
       {"MmadWithSparse(t<int>(), t<int8_t>(), t<int8_t>(), {});", "MmadWithSparseOfPair>"},
       {"AtomicExch(word, 1);", "AtomicExch, int>"},
       {"AtomicCas(word, 1, 2);", "AtomicCas, int>"}},
      "}");
}

}  // namespace
}  // namespace shmsim::test
