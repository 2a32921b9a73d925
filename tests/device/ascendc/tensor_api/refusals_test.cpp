// The uses of the Tensor API that stop the compiler.
#include "tests/device/ascendc/compile_errors.h"

namespace shmsim::test {
namespace {

constexpr const char* kTensorKernelStart = R"(
    #include "tensor_api/tensor.h"
    using namespace AscendC;
    using namespace AscendC::Te;
    using L = Location;
    template <typename Memory, typename T, typename Pattern = NZLayoutPtn> __aicore__ auto t() {
      return MakeTensor(MakeMemPtr<Memory, T>(0), MakeFrameLayout<Pattern, T>(64, 64));
    }
    __global__ __cube__ void use() {
)";

TEST(TensorRefusals, NameTheRule) {
  expect_refusals(
      kTensorKernelStart,
      {{"Copy(MakeCopy(CopyGM2L1{}), t<L::GM, half>(), t<L::L1, half>());", "the target is first"},
       {"Copy(MakeCopy(CopyGM2L1{}), t<L::L1, half>(), t<L::GM, float>());", "change the type"},
       {"Copy(MakeCopy(CopyGM2L1{}), t<L::L1, fp4x2_e2m1_t>(), t<L::GM, fp4x2_e2m1_t, "
        "DNLayoutPtn>());",
        "joins these two layouts for this type"},
       {"Copy(MakeCopy(CopyL12L0B{}), t<L::L0B, half>(), t<L::L1, half>());", "L0B holds ZN"},
       {"Copy(MakeCopy(CopyL0C2GM{}), t<L::GM, int8_t>(), t<L::L0C, float>());", "without a scale"},
       {"Mmad(MakeMmad(MmadOperation{}), t<L::L0C, float>(), t<L::L0A, half>(), t<L::L0B, "
        "half>());",
        "Mmad needs its sizes"},
       {"t<L::L1, half>()[MakeCoord(0, 0)];", "reaches only GM and UB"},
       {"MakeLayout(MakeShape(MakeShape(2, 4), MakeShape(8, 16)));", "nested shape without"}},
      "}");
}

// The other tests are C++20, in which more of the library is constexpr.
TEST(TensorRefusals, SpareAssignmentsInCxx17) {
  const TemporaryDirectory folder;
  const std::string source = std::string(kTensorKernelStart) + R"(
      Shape<long, long> shape;
      shape = MakeShape(1, 2);
      shape = {3L, 4L};
      long rows = 0;
      Std::tie(rows, Std::ignore) = shape;
      auto tensor = t<L::L1, half>();
      tensor = t<L::L1, half>();
    })";
  const Result result =
      run({{build_path("bin/shmsim-c++"), "--npu-arch=dav-3510", "-std=c++17", "-c", "-o",
            folder / "kernel.o", folder.write("kernel.asc", source)}});
  EXPECT_EQ(result.status, 0) << result;
}

TEST(TensorRefusals, OnlyThe950HasIt) {
  expect_refusals(kTensorKernelStart,
                  {{"Copy(MakeCopy(CopyGM2L1{}), t<L::L1, half>(), t<L::GM, half>());",
                    "TensorApi>': dav-2201 lacks this call"}},
                  "}", "dav-2201");
}

}  // namespace
}  // namespace shmsim::test
