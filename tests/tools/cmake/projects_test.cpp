// Projects of the kinds that the vendor's build systems make.
#include "tests/tools/cmake/installed.h"

namespace shmsim::test {
namespace {

TEST_F(Installed, KernelLibrariesLaunchByHeaderByChevronsAndByName) {
  in_environment("cmake -S library -B build -GNinja; cmake --build build");
  EXPECT_EQ(in_environment("shmsim run -n 1 --check -- build/demo"),
            "launched 34\nunknown 1\nnamed 69\nworkspace 16777216\n");
  EXPECT_EQ(in_environment("mkfifo down up admitted done; shmsim run -n 2 -- build/share {pe}"),
            "shared 42\n");
}

TEST_F(Installed, DeviceLinkerMakesABinaryAndRefusesOtherWork) {
  in_environment(R"sh(
    tools="$ASCEND_HOME_PATH/tools/ccec_compiler/bin"
    "$tools/ccec" -xcce --cce-aicore-only --cce-aicore-arch=dav-c220-vec -c library/workspace.cpp -o a.o
    "$tools/ld.lld" -m aicorelinux -Ttext=0 a.o --static -o linked.o --allow-multiple-definition
    nm -D linked.o | grep -q shmsim_kernel_measure)sh");
  EXPECT_TRUE(contains(
      in_environment(R"sh(! "$ASCEND_HOME_PATH/tools/ccec_compiler/bin/ld.lld" a.o 2>&1)sh"),
      "only with -m aicorelinux"));
}

TEST_F(Installed, CpuModeRunsAUnitTestInEachModeAndChecksIt) {
  in_environment("cmake -S cpu_mode -B build; cmake --build build");
  EXPECT_EQ(in_environment("SHMSIM_CHECK=1 build/unit_test 6"), "330000\n000033\n333333\n");
  const std::string overrun = in_environment("! SHMSIM_CHECK=1 build/unit_test 5 2>&1");
  EXPECT_TRUE(contains(overrun, "kernel.cpp:") && contains(overrun, "[out-of-bounds]")) << overrun;
}

TEST_F(Installed, OperatorPackageCompilesEachVariantAtItsFirstCall) {
  in_environment(R"sh(
    cmake -S operator -B build
    cmake --build build --target binary package
    build/custom_opp_*.run --install-path="$PWD/opp"
    g++ operator/caller.cpp -I"$ASCEND_HOME_PATH/include" -Iopp/vendors/mine/op_api/include \
      -Lopp/vendors/mine/op_api/lib -lcust_opapi -lnnopbase -o caller)sh");
  const auto call = [&](const std::string& command) {
    return in_environment("source opp/vendors/mine/bin/set_env.bash; " + command);
  };
  const std::string right = "5 6.5 0\n112 115 0\n8 115 9\n";
  EXPECT_EQ(call("shmsim run -n 1 --check -- ./caller"), right);

  for (const auto& [mistake, words] : {
           std::pair{"./caller key", "tiling has set the key 3"},
           {"./caller type", "no variant for x DT_INT16, y DT_FLOAT"},
           {"./caller workspace", "its workspace has 64 bytes, and needs 4096"},
           {"./caller instance", "ASCENDC_TPL_SEL does not list"},
           {"SHMSIM_CHIP=910C ./caller", "no AddConfig for ascend910_93"},
       }) {
    const std::string said = call(std::string("! ") + mistake + " 2>&1");
    EXPECT_TRUE(contains(said, words)) << said;
  }

  EXPECT_EQ(call("sed -i 's/0.5F/1.5F/' operator/op_kernel/scale_by.cpp; ./caller | head -1"),
            "6 7.5 0\n");
  EXPECT_TRUE(contains(call("echo 'int broken = ;' >> operator/op_kernel/scale_by.cpp; "
                            "! cmake --build build --target binary 2>&1"),
                       "the kernel of ScaleBy does not compile"));
}

TEST_F(Installed, MsopgenWritesPresetsForTheChip) {
  EXPECT_TRUE(contains(in_environment("msopgen gen -i x.json -c ai_core-Ascend910_9382 -out made; "
                                      "cat made/CMakePresets.json"),
                       R"("ASCEND_COMPUTE_UNIT": "ascend910_93")"));
}

}  // namespace
}  // namespace shmsim::test
