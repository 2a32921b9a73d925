#include "tests/tools/project.h"

namespace shmsim::test {
namespace {

using Subproject = Project;

// Building shmsim a second time would take minutes, so this reads the commands that would run.
TEST_F(Subproject, SharesNoFlagsOrTestsWithItsParent) {
  succeed({"cmake", "-S", source_path("tests/tools/cmake/projects/package"), "-B", "build",
           "-GNinja", "-DSHMSIM_URL=unused", "-DFETCHCONTENT_SOURCE_DIR_SHMSIM=" + source_path(""),
           "-DCMAKE_CXX_FLAGS=-DPARENT", "-DCMAKE_CXX_VISIBILITY_PRESET=hidden"});
  EXPECT_TRUE(contains(read("build/CMakeCache.txt"), "\nCMAKE_BUILD_TYPE:STRING=\n"));
  EXPECT_TRUE(contains(succeed({"ctest", "--test-dir", "build", "-N"}), "Total Tests: 2"));

  int theirs = 0;
  int ours = 0;
  for (const std::string& command : lines_of(succeed({"ninja", "-C", "build", "-t", "commands"}))) {
    if (contains(command, " -c ") && contains(command, "projects/package/")) {
      ++theirs;
      EXPECT_FALSE(contains(command, "-Wall") || contains(command, " -O")) << command;
    } else if (contains(command, " -c ")) {
      ++ours;
      EXPECT_TRUE(contains(command, "-O2")) << command;
      EXPECT_FALSE(contains(command, "PARENT")) << command;
      // Only the module for TLS asks for that itself.
      EXPECT_EQ(contains(command, "visibility=hidden"), contains(command, "shmsim_tls.dir"))
          << command;
    }
  }
  EXPECT_EQ(theirs, 2);
  EXPECT_GT(ours, 0);
}

}  // namespace
}  // namespace shmsim::test
