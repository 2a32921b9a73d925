// A card's stacks, its UB and its launch bounds, at each level of optimisation.
#include "tests/support/expectations.h"
#include "tests/tools/project.h"

namespace shmsim::test {
namespace {

// The program at -O0 is built with both flags that free UB.
Result run_limits(const std::string& level, Words arguments, Words environment = {}) {
  arguments.insert(arguments.begin(), build_path("tests/tools/compiler/compiler_limits_" + level));
  return run({.arguments = std::move(arguments), .environment = std::move(environment)});
}

std::string line_of(const char* mark) {
  return marked_line("tests/tools/compiler/programs/limits.cpp", mark);
}

void expect_result(const Result& result, const char* printed) {
  expect_quiet_success(result);
  EXPECT_EQ(result.out, printed);
}

void expect_finding(const Result& result, const Words& parts) {
  EXPECT_EQ(result.status, 66) << result;
  EXPECT_TRUE(says(result, parts));
}

class Limits : public testing::TestWithParam<std::string> {
 protected:
  static Result limits(Words arguments) { return run_limits(GetParam(), std::move(arguments)); }
};
INSTANTIATE_TEST_SUITE_P(Level, Limits, testing::Values("O0", "O2"));

TEST_P(Limits, ACoresStackEndsAtItsLastByte) {
  expect_result(limits({"exact", "0"}), "1");
  const Result result = limits({"exact", "1"});
  expect_finding(result, {line_of("table"), "its stack of 32768 bytes", "at least 32769"});
  EXPECT_TRUE(says(result, {"aicore_stack_size", "ACL_RT_DEV_LIMIT_SIMD_STACK_SIZE"}));
  expect_result(limits({"huge", "131071", "131072"}), "1");
}

TEST_P(Limits, OnlyTheObjectsInScopeAreOnTheStack) {
  expect_result(limits({"nested", "0"}), "5");
  expect_finding(limits({"nested", "1"}), {line_of("table"), "at least 40000"});
  expect_result(limits({"weightless", "1"}), "2");
}

TEST_P(Limits, EachRecursiveCallTakesAFrame) {
  expect_result(limits({"recursion", "2048"}), "2048");
  expect_finding(limits({"recursion", "2049"}), {line_of("recursion"), "overflowed its stack"});
  expect_result(limits({"recursion", "8192", "131072"}), "8192");
}

TEST_P(Limits, EachThreadHasAStackOfItsOwn) {
  expect_result(limits({"threads", "0"}), "3");
  const Result result = limits({"threads", "1"});
  expect_finding(result, {line_of("table"), "thread's stack of 1152 bytes", "at least 1408"});
  EXPECT_TRUE(says(result, {"simt_stack_size", "ACL_RT_DEV_LIMIT_SIMT_STACK_SIZE"}));
  expect_result(limits({"threads", "1", "1408"}), "4");
}

TEST_P(Limits, AFunctionRunsNoMoreThreadsThanItIsCompiledFor) {
  expect_result(limits({"by_default", "1024"}), "1");
  expect_finding(limits({"by_default", "1025"}), {line_of("by default"), "at most 1024"});
  expect_result(limits({"by_bounds", "500"}), "1");
  expect_finding(limits({"by_bounds", "501"}), {line_of("by bounds"), "2004", "at most 2000"});
  expect_result(limits({"by_registers", "512"}), "1");
  expect_finding(limits({"by_registers", "513"}), {line_of("by registers"), "at most 512"});
}

TEST_P(Limits, ForgottenVariablesAreNotZero) {
  const Result result = limits({"forgotten", "1"});
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.out, "1111");
  EXPECT_EQ(contains(result.err, "[uninitialized]"), std::string(GetParam()) == "O2") << result;
}

TEST(ReservedUb, IsOutOfBoundsUnlessTheFlagsFreeIt) {
  expect_result(run_limits("O2", {"buffer_ub", "248"}), "1");
  expect_finding(run_limits("O2", {"buffer_ub", "249"}),
                 {line_of("buffer"), "253952", "--cce-disable-vf-stack-reserved-ubuf"});
  expect_finding(run_limits("O2", {"scalar_ub", "1"}, {"DYNAMIC_KIB=249"}), {"launch", "253952"});
  for (const auto& [kernel, mark] :
       {std::pair("scalar_ub", "touch"), {"copied_ub", "copy"}, {"allocated_ub", "allocate"}}) {
    expect_result(run_limits("O2", {kernel, "248"}), "1");
    const Result result = run_limits("O2", {kernel, "256"});
    EXPECT_EQ(result.status, 0) << result;
    EXPECT_TRUE(says(result, {line_of(mark), "warning", "spilled registers"}));
  }
  expect_finding(run_limits("O2", {"scalar_ub", "257"}), {line_of("touch"), "error"});
  expect_finding(run_limits("O2", {"allocated_ub", "257"}), {line_of("allocate"), "error"});
  expect_result(run_limits("O0", {"buffer_ub", "256"}), "1");
  expect_result(run_limits("O0", {"scalar_ub", "256"}, {"DYNAMIC_KIB=256"}), "1");
  expect_result(run_limits("O0", {"copied_ub", "256"}), "1");
}

TEST(ReservedUb, LeavesRoomForTheCacheOfThreads) {
  expect_result(run_limits("O2", {"mixed_ub", "216"}, {"DYNAMIC_KIB=216"}), "1");
  expect_finding(run_limits("O2", {"mixed_ub", "217"}), {line_of("touch"), "data cache"});
  expect_finding(run_limits("O2", {"mixed_ub", "1"}, {"DYNAMIC_KIB=217"}), {"launch", "221184"});
  expect_result(run_limits("O0", {"mixed_ub", "224"}, {"DYNAMIC_KIB=224"}), "1");
}

using OtherLimits = Project;

TEST_F(OtherLimits, ALargerStackServesOnlyUnoptimisedKernelsOnDav2201) {
  write("a.asc", R"(
    #include "acl/acl.h"
    __global__ __vector__ void kernel(int index) { volatile char table[40000]; table[index] = 1; }
    int main() {
      aclrtDeviceSetLimit(ACL_RT_DEV_LIMIT_SIMD_STACK_SIZE, 65536);
      aclrtSetDevice(0);
      kernel<<<1>>>(0);
      return aclrtSynchronizeDevice();
    })");
  build({"a.asc", "-o", "app"});
  expect_end(execute({folder() + "/app"}), 66, "only for a kernel that is built with -O0");
  build({"a.asc", "-O0", "-o", "app"});
  expect_quiet_success(execute({folder() + "/app"}));
  build({"a.asc", "-mllvm", "-cce-aicore-stack-size=0x10000", "-o", "app"});
  expect_quiet_success(execute({folder() + "/app"}));
}

TEST_F(OtherLimits, APureSimtKernelLosesTheUbThatItDoesNotDeclare) {
  write("a.asc", R"(
    #include <stdlib.h>
    #include "acl/acl.h"
    __global__ __launch_bounds__(64) void kernel(int kibibytes) {
      extern __ubuf__ char all[];
      all[1024 * kibibytes - 1] = 1;
    }
    int main(int, char** words) {
      aclrtSetDevice(0);
      kernel<<<1, atoi(words[1]), 1024 * atoi(words[2]), nullptr>>>(atoi(words[3]));
      return aclrtSynchronizeDevice();
    })");
  build({"--enable-simt", "a.asc", "-o", "app"});
  const std::string app = folder() + "/app";
  expect_quiet_success(execute({app, "64", "0", "120"}));
  expect_finding(execute({app, "64", "0", "121"}), {"a.asc:6:", "data cache"});
  expect_quiet_success(execute({app, "64", "200", "200"}));
  expect_finding(execute({app, "65", "0", "1"}), {"a.asc:10:", "at most 64"});
}

// One run of the compiler serves all the lines, each of which must be refused.
void expect_each_refused(const Result& result, std::initializer_list<const char*> messages) {
  EXPECT_EQ(result.status, 1) << result;
  int line = 1;
  for (const char* message : messages) {
    EXPECT_TRUE(says(result, {"a.asc:" + std::to_string(++line) + ":", "error", message}));
  }
}

TEST_F(OtherLimits, TheCompilerRefusesWhatACardLacks) {
  write("a.asc", R"(#include <algorithm>
    __global__ void s(int* p) { std::fill(p, p + std::min(*p, 4), 0); }
    struct S { __aicore__ virtual int f() { return 1; } }; __global__ void a(int* p) { *p = S().f(); }
    __global__ void b(int** p) { *p = new int; }
    __global__ void c(void** p) { *p = malloc(4); }
    __global__ void d(int i) { volatile char big[1 << 24]; big[i] = 1; }
    __global__ __launch_bounds__(2049) void e() {}
    __global__ __maxnreg__(0) void f() {}
    __global__ __maxnreg__(16) __launch_bounds__(32) void g() {})");
  expect_each_refused(compile({"--enable-simt", "-c", "a.asc"}),
                      {"algorithm std::fill", "virtual functions", "no heap", "no heap",
                       "16777216 bytes of stack", "from 1 to 2048", "from 1 to 128", "both"});

  write("a.asc", R"(#include <vector>
    __global__ void a(int* p) { std::vector<int> v; v.push_back(*p); })");
  expect_each_refused(compile({"-c", "a.asc"}), {"'push_back'"});
}

TEST_F(OtherLimits, SomeCallsNeedTheLibrarysUb) {
  write("a.asc", R"(#include "kernel_operator.h"
    __aicore__ void a(AscendC::LocalTensor<float> x) { Add(x, x, x, 64, 1, AscendC::BinaryRepeatParams()); }
    __global__ __vector__ void kernel() {
      AscendC::LocalTensor<float> x(AscendC::TPosition::VECIN, 0, 64);
      Add(x, x, x, 64);
      a(x);
      *reinterpret_cast<__ubuf__ char*>(ASC_UB_SIZE) = 1;
    }
    #include "acl/acl.h"
    int main() { aclrtSetDevice(0); kernel<<<1>>>(); return aclrtSynchronizeDevice(); })");
  build({"--npu-arch=dav-3510", "a.asc", "-o", "app"});
  expect_finding(execute({folder() + "/app"}), {"a.asc:7:", "error", "at offset 253952"});

  const Result result =
      compile({"--npu-arch=dav-3510", "--cce-disable-asc-reserved-ubuf", "-c", "a.asc"});
  expect_each_refused(result, {"this form of Add"});
  EXPECT_EQ(count(result.err, "error:"), 1) << result;
}

}  // namespace
}  // namespace shmsim::test
