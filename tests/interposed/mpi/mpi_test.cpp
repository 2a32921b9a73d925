#include <gtest/gtest.h>

#include "tests/support/files.h"
#include "tests/support/jobs.h"

namespace shmsim::test {
namespace {

struct Library {
  std::string name;
  std::string mpirun;
};

class Mpi : public ::testing::TestWithParam<Library> {
 protected:
  Command ranks(int count, const Words& program) const {
    return mpi_job(GetParam().mpirun, count, program);
  }

  Command launchers(int count, Words program) const {
    program.insert(program.begin(), {build_path("bin/shmsim"), "run", "--"});
    return ranks(count, program);
  }

  std::string built_for_it(const std::string& stem) const {
    return build_path(stem + GetParam().name);
  }
};

TEST_P(Mpi, BringsThePesTogether) {
  const Result result = run(ranks(3, {built_for_it("examples/hello_")}));
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(count(result.out, "of 3, greeted by"), 3) << result;
}

TEST_P(Mpi, IsLoadedAndStartedForAProgramThatDoesNot) {
  const std::string program = build_path("tests/interposed/mpi/mpi_unlinked");
  const Result result = run(launchers(2, {program, "{npes}", "{pe}"}));
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(result.out, "met\nmet\n");
  EXPECT_EQ(count(run(ranks(2, {program, "2", "0"})).out, "-1 MPI rank 1 of 2 gives my_pe 0"), 2);
}

TEST_P(Mpi, TwoJobsOfLaunchersDoNotCollide) {
  const Command command = launchers(3, pe_program(build_path("examples/all_gather")));
  std::vector<Process> jobs;
  const TemporaryDirectory folders[2];  // Two of Open MPI's mpirun can race to make one.
  for (const TemporaryDirectory& folder : folders) {
    Command own = command;
    own.environment.push_back("TMPDIR=" + folder.path());
    jobs.emplace_back(own);
  }
  for (const Result& result : finish_all(jobs)) {
    EXPECT_EQ(result.status, 0) << result;
    EXPECT_EQ(count(result.out, ": ok"), 3) << result;
  }
}

TEST_P(Mpi, AnErrorBecomesTheOuterJobsStatus) {
  const std::string program = build_path("tests/tools/launcher/launcher_stand_in");
  const Result result = run(launchers(2, pe_program(program, {"follow", "find-error"})));
  EXPECT_EQ(result.status, 66) << result;
}

TEST_P(Mpi, ALostPeerThatExitsWith0IsNoSuccess) {
  const std::string program = build_path("tests/tools/launcher/launcher_stand_in");
  const Result result = run(launchers(2, pe_program(program, {"lose-peer"})));
  EXPECT_EQ(result.status, 1) << result;
}

TEST_P(Mpi, OrdersTheHostsWhetherItIsLinkedAfterShmsimOrBefore) {
  for (const std::string program : {"mpi_waiter_", "mpi_unseen_"}) {
    Command command = ranks(2, {built_for_it("tests/interposed/mpi/" + program)});
    command.environment.push_back("SHMSIM_CHECK=1");
    const Result result = run(command);
    EXPECT_EQ(result.status, 0) << program << result;
  }
}

TEST_P(Mpi, AHostInABarrierIsPartOfADeadlock) {
  const std::string program = built_for_it("tests/interposed/mpi/mpi_waiter_");
  const Result right = run(ranks(2, {program}));
  EXPECT_EQ(right.status, 0) << right;
  const Result wrong = run(launchers(2, {program, "swap"}));
  // MPICH kills the other ranks of one that leaves without MPI_Finalize, and may report that
  // signal.
  EXPECT_TRUE(GetParam().name == "mpich" ? wrong.status > 0 : wrong.status == 66) << wrong;
  for (const char* part : {"[deadlock]", "MPI_Barrier", "waiter.cpp:"}) {
    EXPECT_TRUE(contains(wrong.err, part)) << wrong;
  }
  EXPECT_FALSE(contains(wrong.err, "shmsim: PE")) << wrong;  // The other rank is not blamed.
}

GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Mpi);
INSTANTIATE_TEST_SUITE_P(Installed, Mpi, ::testing::ValuesIn(std::vector<Library>{LIBRARIES}),
                         [](const auto& info) { return info.param.name; });

}  // namespace
}  // namespace shmsim::test
