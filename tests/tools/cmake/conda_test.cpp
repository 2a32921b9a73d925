#include "tests/tools/cmake/installed.h"

namespace shmsim::test {
namespace {

class CondaActivation : public Installed {
 protected:
  // The variables after these steps, in a shell that began with some of them set and some not.
  std::string variables_after(const std::string& shell, const std::string& steps) const {
    return succeed({"env", "-i", "PATH=/usr/bin:/bin", "HOME=/home/me",
                    "LIBRARY_PATH=", "ASCEND_HOME_PATH=/it's \"$real\"", "LD_LIBRARY_PATH=/a b:/c",
                    "CONDA_PREFIX=" + folder() + "/moved tree", shell, "-euc",
                    R"(on() { . "$0/activate.sh"; }; off() { . "$0/deactivate.sh"; }; )" + steps +
                        "; env | sort",
                    source_path("tools/conda")});
  }
};

TEST_F(CondaActivation, DoesWhatShmsimEnvDoesAndIsUndone) {
  for (const std::string shell : {"sh", "bash"}) {
    const std::string active = variables_after(shell, "on");
    const std::string wanted =
        variables_after(shell, R"sh(eval "$("$CONDA_PREFIX/bin/shmsim" env)")sh");
    EXPECT_TRUE(contains(wanted, "cann/lib64:/a b:/c\n")) << wanted;
    for (const std::string& line : lines_of(wanted)) {
      EXPECT_TRUE(line.starts_with("PATH=") || line.starts_with("_=") ||
                  contains(active, line + "\n"))
          << line;
    }
    for (const char* steps : {"on; off", "on; on; off", "off"}) {
      EXPECT_EQ(variables_after(shell, steps), variables_after(shell, "true")) << steps;
    }
  }
}

// A copy of tools/dev, on a PATH that holds a few of the system's commands and no package manager.
class CondaSetUp : public Project {
 protected:
  void SetUp() override {
    succeed({"sh", "-ec", R"sh(mkdir bin tools; cp -r "$0/dev" "$0/conda" "$0/python" tools
      for name in awk dirname grep ln mkdir readlink rm; do ln -s "$(command -v $name)" bin; done)sh",
             source_path("tools")});
  }
  void add_manager(const std::string& name, int status = 0) const {
    write("bin/" + name,
          "#!/bin/sh\necho \"$@\"; mkdir -p \"$4/conda-meta\"; exit " + std::to_string(status));
    succeed({"chmod", "+x", "bin/" + name});
  }
  Result install(const std::string& choice = "conda") const {
    return execute({"env", "-i", "HOME=" + folder(), "PATH=" + folder() + "/bin",
                    "SHMSIM_PACKAGES=" + choice, "tools/dev", "packages", "build"});
  }
};

TEST_F(CondaSetUp, SaysHowToGetAManagerAndLeavesNothing) {
  const Result result = install();
  EXPECT_EQ(result.status, 1);
  EXPECT_TRUE(contains(result.err, "micromamba is one file")) << result;
  EXPECT_EQ(succeed({"ls", "-A"}), ".folder\nbin\ntools\n");
}

TEST_F(CondaSetUp, InstallsWhatABuildNeedsOnceAndAgainWhenTheListChanges) {
  add_manager("conda");
  const Result first = install();
  EXPECT_EQ(first.status, 0) << first;
  EXPECT_TRUE(first.out.starts_with("create ") && contains(first.out, " clangxx=19 ")) << first;
  EXPECT_FALSE(contains(first.out, "gdb")) << first;
  EXPECT_EQ(install().out, "");

  succeed({"sed", "-i", "s/- ninja/- ninja=9/", "tools/conda/environment.yml"});
  const Result again = install("");  // The choice is remembered.
  EXPECT_TRUE(again.out.starts_with("install ") && contains(again.out, " ninja=9 ")) << again;
}

TEST_F(CondaSetUp, TriesAgainAfterAFailure) {
  add_manager("mamba", 3);
  EXPECT_EQ(install().status, 3);
  add_manager("mamba");
  EXPECT_TRUE(install().out.starts_with("create "));
}

TEST_F(CondaSetUp, RefusesAnUnknownChoice) {
  const Result result = install("yum");
  EXPECT_EQ(result.status, 1);
  EXPECT_TRUE(contains(result.err, "SHMSIM_PACKAGES is 'yum'")) << result;
}

}  // namespace
}  // namespace shmsim::test
