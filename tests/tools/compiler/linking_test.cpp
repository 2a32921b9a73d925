#include "tests/tools/project.h"

namespace shmsim::test {
namespace {

using Linking = Project;

TEST_F(Linking, SharesDeviceFunctionsAndVariablesBetweenFilesOfAnArchive) {
  write_main();
  write("a.asc", R"(
    __gm__ int base = 40;
    __aicore__ int core_type() { return g_coreType; })");
  write("b.asc", R"(
    extern __gm__ int base;
    __aicore__ int core_type();
    __global__ __cube__ void on_cube(int* words) { words[0] = base++ + core_type(); }
    __global__ __vector__ void on_vector(int* words) { words[1] = base + core_type(); }
    void launch(int* words) { on_cube<<<1>>>(words); on_vector<<<1>>>(words); })");
  build({"-dc", "-O0", "-g", "a.asc"});
  build({"-dc", "-O2", "b.asc"});
  build({"-lib", "a.o", "b.o", "-o", "libkernels.a"});
  build({"main.cpp", "-L.", "-lkernels", "-o", "app"});
  EXPECT_EQ(output(), "41 43");
}

TEST_F(Linking, KeepsTheInlineFunctionsOfTwoLibrariesApartAndTakesHostCodeFromGcc) {
  write_main();
  write("library.asc", R"(
    __aicore__ inline int number() { return NUMBER; }
    template <typename T> __global__ __vector__ void kernel(T* word) { *word = number(); }
    void NAME(int* word) { kernel<<<1>>>(word); })");
  write("both.cpp", R"(
    void one(int*); void two(int*);
    void launch(int* words) { one(words); two(words + 1); })");
  build({"-O0", "-shared", "-DNAME=one", "-DNUMBER=1", "library.asc", "-o", "libone.so"});
  build({"-O0", "-shared", "-DNAME=two", "-DNUMBER=2", "library.asc", "-o", "libtwo.so"});
  const Result host = execute({"g++", "-c", "-I" + source_path("device/include"), "main.cpp"});
  ASSERT_EQ(host.status, 0) << host;
  build({"main.o", "both.cpp", "-L.", "-lone", "-ltwo", "-Wl,-rpath,$ORIGIN", "-o", "app"});
  EXPECT_EQ(output(), "1 2");
}

}  // namespace
}  // namespace shmsim::test
