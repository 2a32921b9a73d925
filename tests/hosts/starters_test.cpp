// Each way to start a job on several hosts, and what init refuses.
#include <sys/mount.h>

#include <filesystem>

#include "tests/hosts/two_hosts.h"
#include "tests/support/checked.h"

namespace shmsim::test {
namespace {

Words under_launcher(Words program, const Words& options = {}) {
  program.insert(program.begin(), "--");
  program.insert(program.begin(), options.begin(), options.end());
  program.insert(program.begin(), {build_path("bin/shmsim"), "run"});
  return program;
}

Words stand_in(const Words& deeds = {}) {
  return pe_program(build_path("tests/tools/launcher/launcher_stand_in"), deeds);
}

struct Library {
  std::string name;
  std::string mpirun;
};

class Mpirun : public TwoHosts, public ::testing::WithParamInterface<Library> {
 protected:
  Result run_ranks(int ranks, const Words& program) const {
    return run(hosts_->mpi_job(GetParam().mpirun, ranks, program));
  }

  const std::string hello_ = build_path("examples/hello_" + GetParam().name);
};

TEST_P(Mpirun, LaunchersAgreeOnPe0sAddressAndANewSecret) {
  const Words program = under_launcher(
      {"sh", "-c", "echo $SHMSIM_SECRET {ipport} $MASTER_ADDR:$MASTER_PORT $SHMSIM_RUN"});
  const Result result = run_ranks(3, program);
  ASSERT_EQ(result.status, 0) << result;
  const std::string line = lines_of(result.out).at(0);
  EXPECT_EQ(lines_of(result.out), Words(3, line));
  EXPECT_EQ(line.find(" tcp://" + Hosts::ip(0)), 32U) << line;
  EXPECT_EQ(count(line, Hosts::ip(0)), 2) << line;
  EXPECT_FALSE(contains(run_ranks(2, program).out, line.substr(0, 32)));
}

TEST_P(Mpirun, AnExampleChecksItsDataOnTwoHostsAndOnFour) {
  for (const int hosts : {2, 4}) {
    hosts_.emplace(hosts);
    const Result result =
        run_ranks(5, under_launcher(pe_program(build_path("examples/all_gather")), {"--check"}));
    EXPECT_EQ(result.status, 0) << result;
    EXPECT_EQ(count(result.out, ": ok"), 5) << result;
  }
}

TEST_P(Mpirun, TheCommunicatorFormsAJobWithOrWithoutLaunchers) {
  expect_greetings(run_ranks(3, {hello_}), 3);
  expect_greetings(run_ranks(3, under_launcher({hello_})), 3);
}

TEST_P(Mpirun, AUniqueIdFormsAJob) {
  expect_greetings(run_ranks(2, under_launcher({member_, "2", "{pe}", folder_ / "id"})), 2);
}

TEST_P(Mpirun, TheStatusIsThatOfTheCauseOnAnotherHost) {
  const Result result = run_ranks(2, under_launcher(stand_in({"follow", "find-error"})));
  EXPECT_EQ(result.status, 66) << result;
}

// MPICH does so only for a rank that has used its PMI, and must not take the launcher's use for
// that.
// The rank that waits is on the same host, as MPICH may spare those of others.
TEST_P(Mpirun, StillEndsTheJobOfAnMpiProgramThatDies) {
  const Result result = run_ranks(
      3, under_launcher({"bash", "-c",
                         "case {pe} in 0) exec sleep 1000;; 2) exit;; esac; [ $PMI_FD ] && "
                         "echo cmd=get_maxes >&$PMI_FD && read <&$PMI_FD; exit 3"}));
  EXPECT_GT(result.status, 0) << result;
}

GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(Mpirun);
INSTANTIATE_TEST_SUITE_P(Installed, Mpirun, ::testing::ValuesIn(std::vector<Library>{LIBRARIES}),
                         [](const auto& info) { return info.param.name; });

class Starters : public TwoHosts {
 protected:
  // With the variables that srun gives the tasks of a step.
  Result run_step(const std::string& nodes, const std::string& secret, const Words& options = {}) {
    std::vector<Process> tasks;
    for (const int task : {0, 1}) {
      tasks.emplace_back(hosts_->on(
          task,
          {under_launcher(stand_in(), options),
           {"SLURM_JOB_ID=7", "SLURM_STEP_ID=0", "SLURM_STEP_NUM_TASKS=2", "SLURM_STEP_NUM_NODES=2",
            fmt::format("SLURM_PROCID={}", task), "SLURM_STEP_NODELIST=" + nodes, secret}}));
    }
    return finish_job(tasks);
  }
};

TEST_F(Starters, TheTasksOfSrunMeetOnTheFirstNode) {
  EXPECT_EQ(count(run_step("host-a,host-b", Hosts::kSecret).out, "met at tcp://host-a:"), 2);
  EXPECT_EQ(count(run_step("192.0.[2,4].[1-2]", Hosts::kSecret).out, "tcp://192.0.2.1:"), 2);
  const Result given = run_step("unknown[1-2]", Hosts::kSecret, {"--at", "host-a:2000"});
  EXPECT_EQ(count(given.out, "met at tcp://host-a:2000"), 2) << given;
  const Result without = run_step("host-a,host-b", "SHMSIM_SECRET");
  EXPECT_EQ(count(without.err, "needs a secret; set SHMSIM_SECRET"), 2) << without;
}

TEST_F(Starters, AUniqueIdReachesOtherHostsOnlyIfTheVariablesSayThatThereAreAny) {
  const Words spread[] = {{"WORLD_SIZE=2", "LOCAL_WORLD_SIZE=1", "MASTER_ADDR=host-b"},
                          {"MASTER_ADDR=host-a"},
                          {"SLURM_STEP_NUM_NODES=2"},
                          {"SHMEM_UID_SOCK_IFNAME=eth0"}};
  where_ = folder_ / "id";
  for (const Words& variables : spread) {
    expect_greetings(run_members(variables, {}), 2);
    std::filesystem::remove(where_);
  }
  const Process first =
      start_member(0, {"WORLD_SIZE=2", "LOCAL_WORLD_SIZE=2", "MASTER_ADDR=host-a"});
  EXPECT_TRUE(says(start_member(1, {}).finish(), {"for loopback", "SHMEM_UID_SOCK_IFNAME"}));
}

// As Debian sets a host up.
TEST_F(Starters, Pe0MayKnowItsOwnNameAsLoopback) {
  const std::string names = folder_.write("hosts", "127.0.1.1 host-a\n");
  const Command remount{.arguments = {"true"}, .prepare = [&] {
                          checked(::mount(names.c_str(), "/etc/hosts", nullptr, MS_BIND, nullptr),
                                  "mount");
                        }};
  expect_quiet_success(run(hosts_->on(0, remount)));
  expect_greetings(run_members({Hosts::kSecret}, {Hosts::kSecret}), 2);
  where_ = folder_ / "id";
  expect_greetings(run_members({"SLURM_STEP_NUM_NODES=2"}, {}), 2);
}

TEST_F(Starters, ByHandEachLauncherStartsOnePe) {
  expect_greetings(hosts_->run_job(3, pe_program(member_)), 3);
}

TEST_F(Starters, AnotherBuildOrSettingIsRefusedNamingBothHosts) {
  const auto profile = [&](const char* name, const std::string& more) {
    return "SHMSIM_CHIP=" + folder_.write(name, "base = \"910B1\"\n" + more);
  };
  const std::string own = profile("own.toml", "");
  const std::pair<std::string, const char*> cases[] = {
      {"LD_PRELOAD=" + build_path("tests/support/libshmsim.so"), "the build of shmsim"},
      {profile("other.toml", "[l2]\nmib = 64\n"), "the chip"},
      {"SHMSIM_CHECK=1", "check=true"},
      {"SHMSIM_SKIP_CUBE=1", "skip-cube=true"},
  };
  for (const auto& [variable, text] : cases) {
    const Result result = run_members({Hosts::kSecret, own}, {Hosts::kSecret, own, variable});
    EXPECT_NE(result.status, 0);
    EXPECT_TRUE(
        says(result, {"disagree on", text, "PE 0 on host 'host-a'", "PE 1 on host 'host-b'"}));
  }
  expect_greetings(run_members({Hosts::kSecret, own}, {Hosts::kSecret, profile("copy.toml", "")}),
                   2);
}

}  // namespace
}  // namespace shmsim::test
