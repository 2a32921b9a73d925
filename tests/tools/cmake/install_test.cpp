#include <filesystem>

#include "tests/tools/cmake/installed.h"

namespace shmsim::test {
namespace {

TEST_F(Installed, PackageBuildsAndTestsAProjectWithMake) {
  succeed({"cmake", "-S", "package", "-B", "build", "-GUnix Makefiles",
           "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", "-DCMAKE_BUILD_TYPE=Debug",
           "-DCMAKE_PREFIX_PATH=" + folder() + "/moved tree"});
  succeed({"cmake", "--build", "build"});
  const std::string summary = succeed({"ctest", "--test-dir", "build", "--output-on-failure"});
  EXPECT_TRUE(contains(summary, "100% tests passed") && contains(summary, " out of 2")) << summary;
  expect_clangd_to_accept("package/ring.cpp");

  write("package/ring.cpp", "__global__ void kernel() { undeclared(); }");
  EXPECT_NE(
      execute({LLVM "/bin/clangd", "--check=package/ring.cpp", "--compile-commands-dir=build"})
          .status,
      0);
}

TEST_F(Installed, LanguageAscBuildsAProjectForCannAndRebuildsItAfterAnEdit) {
  for (const std::string generator : {"Ninja", "Unix Makefiles"}) {
    write("asc/kernels/offset.h", "constexpr int kOffset = 0;");
    in_environment("rm -rf build; cmake -S asc -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -G '" +
                   generator + "'; cmake --build build");
    EXPECT_EQ(succeed({"build/demo"}), "result 7087\n");  // 2 * 3510 + 3 + 64.
    write("asc/kernels/offset.h", "constexpr int kOffset = 100;");
    in_environment("cmake --build build");
    EXPECT_EQ(succeed({"build/demo"}), "result 7187\n");
  }
  for (const char* file : {"asc/kernels/arch.asc", "asc/kernels/threads.cpp", "asc/main.cpp"}) {
    expect_clangd_to_accept(file);
  }
}

TEST_F(Installed, HostCodeBuildsByEachWayThatBuildFilesHave) {
  for (const std::string command : {
           R"sh(eval "gcc package/hello.c $(pkg-config --cflags --libs shmsim)")sh",
           R"sh(gcc package/hello.c -I"$ASCEND_HOME_PATH/include" -lascendcl -lruntime)sh",
           R"sh(bisheng -Werror -std=c11 package/hello.c -L"$ASCEND_HOME_PATH/lib64" -lascendcl)sh",
       }) {
    EXPECT_TRUE(in_environment("rm -f a.out; " + command + "; ./a.out").starts_with("Ascend910B"))
        << command;
  }
}

TEST_F(Installed, FindingsStayInUserCodeWhenBuildFilesNameTheHeaders) {
  write_main();
  write("a.asc", R"(#include "shmem.h"
    __global__ __vector__ void kernel() { aclshmem_my_pe(); }
    void launch(int*) { kernel<<<1>>>(); })");
  EXPECT_TRUE(contains(in_environment(R"(bisheng -I"$ASCEND_HOME_PATH/include" a.asc main.cpp
                                         ! ./a.out 2>&1)"),
                       "a.asc:2:43: error: "));
}

TEST_F(Installed, EnvironmentSurvivesAnyNameAndASecondRun) {
  const std::string name = R"(it's "$HOME" `false` \)";
  succeed({"mv", "moved tree", name});
  const Words lines = lines_of(succeed({"env", "-u", "LD_LIBRARY_PATH", "bash", "-ec", R"sh(
    . "$0/lib/shmsim/cann/set_env.sh"
    once=$(export -p)
    eval "$(shmsim env)"
    [ "$once" = "$(export -p)" ]
    printenv ASCEND_HOME_PATH LD_LIBRARY_PATH
    command -v bisheng)sh",
                                        name}));
  const std::string home = folder() + "/" + name + "/lib/shmsim/cann";
  EXPECT_EQ(lines, (Words{home, home + "/lib64", home + "/bin/bisheng"}));

  succeed({"mv", name, "a:b"});
  const Result refused = execute({"a:b/bin/shmsim", "env"});
  EXPECT_NE(refused.status, 0);
  EXPECT_EQ(refused.out, "");
  EXPECT_TRUE(contains(refused.err, "colon")) << refused;
}

TEST_F(Installed, NothingLeadsBackToTheSourcesOrTheBuild) {
  EXPECT_EQ(succeed({"find", "moved tree", "-xtype", "l", "-o", "-lname", "/*"}), "");
  // Programs are checked by where they load from: their messages may name a source file.
  const Result found =
      execute({"grep", "-rIlF", "-e", source_path(""), "-e", build_path(""), "moved tree"});
  EXPECT_EQ(found.out, "");
  for (const char* command : {"moved tree/bin/shmsim", "moved tree/bin/shmsim-c++"}) {
    EXPECT_FALSE(contains(succeed({"ldd", command}), build_path(""))) << command;
  }
}

TEST_F(Installed, EachCommandGivesItsVersionAndExamples) {
  const std::string version = in_environment("pkg-config --modversion shmsim");
  EXPECT_EQ(in_environment("shmsim --version"), "shmsim " + version);
  EXPECT_TRUE(
      in_environment("shmsim-c++ --version").starts_with("shmsim-c++ " + lines_of(version).at(0)));
  for (const std::string command :
       {"shmsim-c++", "shmsim", "shmsim run", "shmsim chips", "shmsim report", "shmsim env"}) {
    EXPECT_TRUE(contains(in_environment(command + " --help"), "Examples:\n  ")) << command;
  }
}

using DebianPackage = Project;

TEST_F(DebianPackage, DependsOnWhatItRunsAndOnNothingThatOnlyBuildsIt) {
  if (std::filesystem::is_symlink(build_path("conda"))) {
    GTEST_SKIP() << "this build is not made from Debian's packages";
  }
  succeed({"cpack", "--config", build_path("CPackConfig.cmake"), "-B", folder()});
  const std::string depends = succeed({"sh", "-c", "dpkg-deb --field shmsim_*.deb Depends"});
  for (const char* needed :
       {"clang-19", "lld-19", "libstdc++-12-dev", "libprotobuf-lite", "libdw1"}) {
    EXPECT_TRUE(contains(depends, needed)) << depends;
  }
  EXPECT_EQ(count(depends, "-dev"), 2) << depends;  // The headers of C and of C++.

  succeed({"sh", "-c", "dpkg-deb --extract shmsim_*.deb root"});
  EXPECT_TRUE(succeed({"root/usr/lib/shmsim/cann/bin/shmsim", "--version"}).starts_with("shmsim "));
}

}  // namespace
}  // namespace shmsim::test
