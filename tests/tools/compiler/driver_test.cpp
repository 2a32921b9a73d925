#include "tests/tools/project.h"

namespace shmsim::test {
namespace {

using Driver = Project;

TEST_F(Driver, TakesTheVendorsFlagsFromAResponseFile) {
  write_main();
  write("my kernel.cce",
        "\xEF\xBB\xBF// \xE6\xA0\xB8\r\n"
        R"(
    #if defined(__NPU_DEVICE__) && (defined(HOST) || !defined(DEVICE) || __NPU_ARCH__ != 3510)
    #error wrong macros on the device
    #elif defined(__NPU_HOST__) && (!defined(HOST) || defined(DEVICE) || defined(__NPU_ARCH__))
    #error wrong macros on the host
    #endif
    __global__ __vector__ void kernel(int* words, int big) { words[0] = big + 1; words[1] = BOTH; }
    void launch(int* words) { kernel<<<1>>>(words, 2147483647); })");
  write("flags", R"(-xasc --cce-aicore-arch=dav-c310 -Xhost-start -ftrapv -DHOST -Xhost-end
    -Xaicore-start -DDEVICE -Xaicore-end -D BOTH=7 -mllvm -cce-aicore-stack-size=0x8000
    --cce-fatobj-link -Wall -Wextra -Werror -s "my kernel.cce" main.cpp -lshmem -lascendcl -lruntime)");
  build({"@flags", "-o", "app"});
  EXPECT_EQ(output(), "-2147483648 7");
}

TEST_F(Driver, TellsInputsFromValuesAsClangDoes) {
  write_main();
  write("a.so.d/k.so.cpp", R"(
    __global__ __vector__ void kernel(int* words) { words[0] = ONE; words[1] = TWO; }
    void launch(int* words) { kernel<<<1>>>(words); })");
  write("-dashed.cpp", "");
  build({"-xasc",
         "--param",
         "ssp-buffer-size=4",
         "-B",
         "a.so.d",
         "-iprefix",
         "x",
         "-Qunused-arguments",
         "--define-macro",
         "ONE=1",
         "--define-macro=TWO=2",
         "-l",
         "shmem",
         "--run-mode",
         "npu",
         "--language",
         "none",
         "a.so.d/k.so.cpp",
         "--output",
         "app",
         "--",
         "main.cpp",
         "-dashed.cpp"});
  EXPECT_EQ(output(), "1 2");
}

TEST_F(Driver, KeepsThePreprocessorFlagsOfEachSideToIt) {
  write("device.h", "#define SIDE 1");
  write("host.h", "#define SIDE 2");
  write("device/where.h", "#define WHERE 1");
  write("host/where.h", "#define WHERE 2");
  write("a.asc", R"(
    #include <where.h>
    #ifdef __NPU_DEVICE__
    static_assert(SIDE == 1 && WHERE == 1 && KEPT == 1 && !__FINITE_MATH_ONLY__);
    #else
    static_assert(SIDE == 2 && WHERE == 2 && KEPT == 2 && __FINITE_MATH_ONLY__);
    #endif
    __global__ __vector__ void kernel() {})");
  write("flags",
        "\xEF\xBB\xBF-DKEPT=1 -Xaicore-start -include device.h -isystem device -Xclang -x\r\n"
        "-Xaicore-end -Xhost-start -include host.h -I host -UKEPT -DKEPT=2 -ffast-math\r\n"
        "-Xhost-end\r\n");
  build({"@flags", "-c", "a.asc"});
}

TEST_F(Driver, TakesAResponseFileThatNoCommandLineCouldHold) {
  write("a.cpp", "static_assert(sizeof(TEXT) == 200005);");
  write("flags", "'-DTEXT=\"$ \\\\n " + std::string(200000, 'x') + "\"'");
  build({"@flags", "-fsyntax-only", "a.cpp"});
}

TEST_F(Driver, ListsHeadersOfEveryPassAsDependencies) {
  write("cube.h", "");
  write("a.asc", "#if __DAV_CUBE__\n#include \"cube.h\"\n#endif\n__global__ void kernel() {}");
  build({"-MMD", "-c", "a.asc"});
  EXPECT_TRUE(contains(read("a.d"), "cube.h")) << read("a.d");
  EXPECT_TRUE(contains(compile({"-E", "a.asc"}).out, "void kernel() {}"));
}

TEST_F(Driver, PrefersItsOwnShmemHeaderToOpenMpis) {
  write("mpi/mpi.h", "");
  write("mpi/pshmem.h", "");
  write("mpi/shmem.h", "#error the wrong header");
  write("a.cpp", "#include <mpi.h>\n#include <shmem.h>");
  build({"-Impi", "-E", "a.cpp"});
}

TEST_F(Driver, ReportsEachProblemOnce) {
  const struct {
    const char* source;
    const char* message;
  } cases[] = {
      {"__global__ void k() { missing(); }", "a.asc:1:23: error: use of undeclared"},
      {"__global__ void k() { int idle; if ASCEND_IS_AIV {} }", "warning: unused variable"},
      {"#ifdef __DAV_CUBE__\n#error cube\n#endif\n__global__ void k() {}", "error: cube"},
      {"__global__ int k();", "error: a kernel must return void"},
      {"__global__ void k(int* p) { *p = *(__cbuf__ int*)32; }", "error: scalar code can read"},
      {"__aicore__ void f(); __global__ void k() { f(); }", "error: device function 'f' is not"},
  };
  for (const auto& [source, message] : cases) {
    write("a.asc", source);
    const Result result = compile({"-Wall", "-c", "a.asc"});
    EXPECT_EQ(count(result.err, message), 1) << result;
    EXPECT_EQ(result.status != 0, contains(message, "error")) << result;
  }
}

TEST_F(Driver, NamesWhatIsWrongWithItsArguments) {
  write("a.asc", "");
  const std::pair<Words, const char*> cases[] = {
      {{"--npu-arch=dav-1001", "a.asc"}, "'dav-1001' is not simulated"},
      {{"a.asc", "-o"}, "'-o' needs a value"},
      {{"-Xhost-start", "a.asc"}, "never ended"},
      {{"--enable-simt", "--npu-arch=dav-2201", "a.asc"}, "needs --npu-arch=dav-3510"},
  };
  for (const auto& [arguments, message] : cases) {
    const Result result = compile(arguments);
    EXPECT_EQ(result.status, 2) << result;
    EXPECT_TRUE(contains(result.err, message)) << result;
  }
  EXPECT_TRUE(compile({"--version"}).out.starts_with("shmsim-c++ "));
}

// Diverged lanes must meet again without the optimiser's help too.
TEST_F(Driver, BuildsPureSimtKernelsWithoutOptimisation) {
  write_main();
  write("a.asc", R"(
    #include "simt_api/device_functions.h"
    __aicore__ int last_of(const int* tile) { return tile[63]; }
    __global__ void kernel(int* words) {
      __ubuf__ int tile[64];
      for (unsigned turn = 0; turn < threadIdx.x % 4; ++turn) asc_any(1);
      tile[threadIdx.x] = __popc(asc_activemask());
      asc_syncthreads();
      asc_atomic_add(words, last_of(tile));
      asc_atomic_max(words + 1, 10 * blockIdx.y + blockIdx.x);
    }
    void launch(int* words) { kernel<<<dim3(2, 3), 64, 0, nullptr>>>(words); })");
  build({"--enable-simt", "-O0", "a.asc", "main.cpp", "-o", "app"});
  EXPECT_EQ(output(), std::to_string(6 * 64 * 32) + " 21");
}

}  // namespace
}  // namespace shmsim::test
