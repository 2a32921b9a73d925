// A type that the chip lacks stops the compiler, but only in code that the chip would run.
#include <gtest/gtest.h>

#include <string>

#include "tests/support/files.h"
#include "tests/support/process.h"

namespace shmsim::test {
namespace {

struct LackingCall {
  const char* code;
  const char* call_and_types;
};

constexpr const char* kOperands = R"(#include "kernel_operator.h"
using namespace AscendC;
template <typename T> __aicore__ LocalTensor<T> x() { return {}; }
)";

// One run of the compiler serves all the cases of an arch, each on a line of its own. The `fine`
// code comes last, and must add no error.
void expect_lacking(const std::string& arch, const std::string& locals,
                    std::initializer_list<LackingCall> cases, const std::string& fine) {
  std::string source = kOperands + ("__global__ __vector__ void use() { " + locals + '\n');
  for (const LackingCall& each : cases) {
    source += std::string(each.code) + '\n';
  }
  const TemporaryDirectory folder;
  const Result result = run({{build_path("bin/shmsim-c++"), "--npu-arch=" + arch, "-ferror-limit=0",
                              "-fno-caret-diagnostics", "-c", "-o", folder / "kernel.o",
                              folder.write("kernel.asc", source + "}\n" + fine)}});
  EXPECT_NE(result.status, 0);
  int line = 5;
  for (const LackingCall& each : cases) {
    EXPECT_TRUE(contains(result.err, std::string(each.call_and_types) + ">': " + arch + " lacks"))
        << each.code << result;
    EXPECT_TRUE(contains(result.err, "kernel.asc:" + std::to_string(line++) + ':')) << each.code;
  }
  std::size_t errors = 0;
  for (std::size_t at = 0; (at = result.err.find(": error: ", at + 1)) != std::string::npos;) {
    ++errors;
  }
  EXPECT_EQ(errors, cases.size()) << result;
}

TEST(LackingVectorTypes, StopTheCompilerOn2201) {
  expect_lacking(
      "dav-2201", "",
      {{"Add(x<bfloat16_t>(), x<bfloat16_t>(), x<bfloat16_t>(), 8);", "Add, __bf16"},
       {"Div(x<int>(), x<int>(), x<int>(), 64, 1, {});", "Div, int"},
       {"Muls(x<unsigned>(), x<unsigned>(), 2U, 8);", "Muls, unsigned int"},
       {"Abs(x<int>(), x<int>(), 8);", "Abs, int"},
       {"Not(x<int>(), x<int>(), 8);", "Not, int"},
       {"And(x<int>(), x<int>(), x<int>(), 64, 1, {});", "AndWithMask, int"},
       {"Duplicate(x<uint8_t>(), 0, 32);", "Duplicate, unsigned char"},
       {"MulAddDst(x<half>(), x<float>(), x<float>(), 8);", "MulAddDst, float, _Float16"},
       {"x<long>() = x<long>() * x<long>();", "Mul, long"},
       {"AscendQuant(x<int8_t>(), x<bfloat16_t>(), 1.0F, 0.0F, 8U);", "AscendQuant, __bf16"},
       {"Neg(x<float>(), x<float>(), 8);", "Neg"},
       {"Adds(x<float>(), 1.0F, x<float>(), 8);", "ScalarFirstOrFromTensor"}},
      R"(
      template <typename T> __aicore__ void never_used() { Exp(x<T>(), x<T>(), 8); }
      template <typename T> __aicore__ void widened() {
        if constexpr (sizeof(T) == 4) Sub(x<T>(), x<T>(), x<T>(), 8);
      }
      __global__ __vector__ void fine(int key) {
        widened<bfloat16_t>();
        Or(x<int>(), x<int>(), x<int>(), 16);
        if (key == 950) Scatter(x<float>(), x<float>(), x<uint32_t>(), 0, 8);
      #if __NPU_ARCH__ != 2201
        Max(x<long>(), x<long>(), x<long>(), 8);
      #endif
      })");
}

TEST(LackingVectorTypes, StopTheCompilerOn3510) {
  expect_lacking(
      "dav-3510",
      "Reg::RegTensor<bfloat16_t> b; Reg::RegTensor<float> f; Reg::RegTensor<int8_t> c; "
      "Reg::RegTensor<uint16_t> u; Reg::MaskReg m;",
      {{"Exp(x<bfloat16_t>(), x<bfloat16_t>(), 8);", "Exp, __bf16"},
       {"Add(x<long>(), x<long>(), x<long>(), 32, 1, {});", "CallWithMask, long"},
       {"Reg::Sqrt(b, b, m);", "Sqrt, __bf16"},
       {"Reg::Mul(c, c, c, m);", "Mul, signed char"},
       {"Reg::Xor(f, f, f, m);", "Xor, float"},
       {"Reg::Cast(c, f, m);", "Cast, float, signed char"},
       {"Reg::Reduce<ReduceType::SUM>(u, u, m);", "ReduceSum, unsigned short, unsigned short"},
       {"Reg::Gather(f, (__ubuf__ float*)0, u, m);", "Gather, float, unsigned short"},
       {"Reg::Sub<float, Reg::MaskMergeMode::MERGING>(f, f, f, m);", "Sub, 1, float, float"}},
      "__global__ __vector__ void fine() { Add(x<long>(), x<long>(), x<long>(), 32); }");
}

}  // namespace
}  // namespace shmsim::test
