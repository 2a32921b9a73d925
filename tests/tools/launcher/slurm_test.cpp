// The launcher under a real Slurm: one node, in a network that has only loopback, or two test
// hosts.
#include <fmt/core.h>
#include <gtest/gtest.h>
#include <net/if.h>
#include <netinet/in.h>
#include <pwd.h>
#include <sys/ioctl.h>

#include <bit>
#include <cstring>

#include "tests/support/checked.h"
#include "tests/support/files.h"
#include "tests/support/hosts.h"
#include "tests/support/isolation.h"
#include "tests/support/jobs.h"
#include "tests/support/leftovers.h"

namespace shmsim::test {
namespace {

// {0} is a folder, {1} the user, {2} the controller and {3} the nodes. Only the test can reach the
// daemons.
constexpr std::string_view kConfiguration = R"(ClusterName=test
SlurmctldHost={2}
SlurmUser={1}
SlurmdUser={1}
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0
MailProg=/bin/true
StateSaveLocation={0}
SlurmdSpoolDir={0}
TmpFS={0}
SlurmctldPidFile={0}/controller.pid
SlurmdPidFile={0}/node.pid
NodeName={3} CPUs=8
PartitionName=all Nodes=ALL Default=YES
)";

// Slurm resolves with AI_ADDRCONFIG, which finds nothing on a host that has only 127.0.0.1.
void add_second_loopback_address() {
  const bootstrap::Descriptor socket(::socket(AF_INET, SOCK_DGRAM, 0));
  ifreq alias{{"lo:1"}, {}};
  alias.ifr_addr =
      std::bit_cast<sockaddr>(sockaddr_in{AF_INET, 0, {htonl(INADDR_LOOPBACK + 1)}, {}});
  checked(::ioctl(socket.get(), SIOCSIFADDR, &alias), "cannot add an address");
}

class Slurm : public testing::Test {
 protected:
  void SetUp() override {
    if (std::string_view(SLURMD).empty()) {
      GTEST_SKIP() << "Slurm is not installed";
    }
    if (const auto refusal = refusal_of(enter_private_network)) {
      GTEST_SKIP() << *refusal;
    }
  }

  // A step's daemon can outlive that of its node.
  void TearDown() override { Leftovers::kill_processes(); }

  // `shmsim` and `$PE`, which stands for a program and its arguments, are known to the script.
  Result run_in_cluster(const std::string& script) const {
    char host[256] = {};
    ::gethostname(host, sizeof host - 1);
    const std::string file = folder_.write(
        "slurm.conf", fmt::format(kConfiguration, folder_.path(), ::getpwuid(::geteuid())->pw_name,
                                  std::string(host, std::strcspn(host, ".")) + "(127.0.0.1)",
                                  "node NodeAddr=127.0.0.1"));
    return Process([&] {
             enter_private_network();
             add_second_loopback_address();
             ::setenv("SLURM_CONF", file.c_str(), 1);
             const Process controller({{SLURMCTLD, "-D"}});
             controller.wait_for("Running as primary controller");
             const Process node({{SLURMD, "-D", "-N", "node"}});
             node.wait_for("slurmd started");
             const Result result = run({{"sh", "-ec", script},
                                        {"PATH=" + build_path("bin") + ":" + std::getenv("PATH"),
                                         "PE=" STAND_IN " {npes} {pe} {ipport}"},
                                        folder_.path()});
             fmt::print("{}", result.out);
             fmt::print(stderr, "{}", result.err);
             return result.status;
           })
        .finish();
  }

  TemporaryDirectory folder_;
  Leftovers leftovers_;
};

TEST_F(Slurm, TheTasksOfAStepFormAJobWithEachKindOfPmi) {
  const Result result = run_in_cluster(R"(
      for kind in none pmi2 pmix; do srun -n 3 --mpi=$kind shmsim run -- $PE; done
      salloc -n 4 srun -n 2 --preserve-env shmsim run -- $PE)");
  EXPECT_EQ(result.status, 0) << result;
  EXPECT_EQ(count(result.out, "met at"), 3 * 3 + 2) << result;
}

TEST_F(Slurm, TheStepHasTheStatusOfTheTaskThatFailed) {
  const Result result = run_in_cluster("srun -n 3 shmsim run -- sh -c 'test {pe} != 1 || exit 7'");
  EXPECT_EQ(result.status, 7) << result;
}

TEST_F(Slurm, TheTasksOfAStepOnTwoNodesFormAJob) {
  SKIP_WITHOUT_HOSTS();
  const Hosts hosts(2);
  const std::string file = folder_.write(
      "slurm.conf",
      fmt::format(kConfiguration, hosts.scratch(), "root", "host-a", "host-a,host-b"));
  folder_.write("cgroup.conf", "CgroupPlugin=cgroup/v1\n");  // Else it looks for one; none is used.
  const auto on = [&](int host, const Words& words) {
    return hosts.on(host, {words, {"SLURM_CONF=" + file, Hosts::kSecret}});
  };
  if (!contains(run(on(0, {"cat", "/proc/self/setgroups"})).out, "allow")) {
    GTEST_SKIP() << "slurmd takes the root of a user namespace for the real one";
  }
  const Process controller(on(0, {SLURMCTLD, "-D"}));
  ASSERT_TRUE(controller.wait_for("Running as primary controller"));
  const Process nodes[] = {Process(on(0, {SLURMD, "-D"})), Process(on(1, {SLURMD, "-D"}))};
  ASSERT_TRUE(nodes[0].wait_for("slurmd started") && nodes[1].wait_for("slurmd started"));
  for (const char* kind : {"--mpi=none", "--mpi=pmi2", "--mpi=pmix"}) {
    const Result result = run(on(1, {"srun", "-N2", "-n3", kind, build_path("bin/shmsim"), "run",
                                     STAND_IN, "{npes}", "{pe}", "{ipport}"}));
    EXPECT_EQ(result.status, 0) << result;
    EXPECT_EQ(count(result.out, "met at tcp://host-a:"), 3) << result;
  }
}

TEST_F(Slurm, ABatchScriptIsNoTask) {
  const Result result = run_in_cluster(R"(
      sbatch -n 2 -o log --wrap 'shmsim run -- $PE; shmsim run -n 3 -- $PE; echo over'
      until grep -qs over log && ! squeue -h | grep -q .; do sleep 0.02; done
      cat log)");
  EXPECT_TRUE(contains(result.out, "-n is needed")) << result;
  EXPECT_EQ(count(result.out, "met at"), 3) << result;
}

}  // namespace
}  // namespace shmsim::test
