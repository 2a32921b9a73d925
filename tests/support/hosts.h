// Several hosts for a test: host-a, host-b and so on, on a network that nothing else can reach.
//
// Each has its own network, processes, IPC, name, /proc, /sys, /dev/shm and boot id, so they can
// share no memory. They see this machine's programs, but each has a scratch folder of its own, in
// which commands start. No privilege is needed where user namespaces are allowed.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tests/support/files.h"
#include "tests/support/process.h"

#define SKIP_WITHOUT_HOSTS() \
  if (const auto& refusal = ::shmsim::test::Hosts::refusal()) GTEST_SKIP() << *refusal

namespace shmsim::test {

class Hosts {
 public:
  static constexpr int kMost = 26;
  static constexpr int kPort = 8998;  // Free on a new host.
  static constexpr const char* kSecret = "SHMSIM_SECRET=known-to-the-hosts-of-a-test";

  // Why this machine cannot make hosts, if it cannot.
  static const std::optional<std::string>& refusal();

  explicit Hosts(int count);
  ~Hosts();  // Kills all that runs on them. Destroy their Process objects first.

  int count() const { return static_cast<int>(hosts_.size()); }
  static std::string name(int host);  // All hosts know it.
  static std::string ip(int host);    // Of its interface eth0.
  // The scratch folder has this one path on every host, and is also its TMPDIR.
  std::string scratch() const { return folder_ / "scratch"; }
  // Where the test finds what is in it.
  std::string scratch_of(int host) const { return folder_ / name(host); }

  // The same command on a host. Its process passes on the status, and the signals that can be
  // caught.
  Command on(int host, Command command) const;
  // For a forked child, which goes on as a process of the host.
  void enter(int host) const;

  // Consecutive PEs share a host, and the hosts' shares differ by one at most.
  int host_of(int pe, int pes) const { return pe * count() / pes; }
  // By PE, `shmsim run -n PES --pe PE --at ADDRESS OPTIONS -- PROGRAM` on its host.
  std::vector<Command> job(int pes, const Words& program, const Words& options = {}) const;
  std::vector<Process> start_job(int pes, const Words& program, const Words& options = {}) const;
  Result run_job(int pes, const Words& program, const Words& options = {}) const;

  // `MPIRUN --host ... -n RANKS PROGRAM` for either MPI's mpirun, with the ranks placed likewise.
  // It runs on a login node beside the hosts, and has a remote shell that enters them.
  Command mpi_job(const std::string& mpirun, int ranks, const Words& program) const;

  // The command names of what runs there now.
  Words processes(int host) const;

  // All its processes die, and their peers see their connections close.
  void kill(int host);
  // From now on its packets vanish, and nobody is told. Before `kill`, that is a loss of power.
  void cut(int host) const;

 private:
  [[noreturn]] void boot(int host) const;
  void write_remote_shell() const;
  void configure_switch(const std::string& lines) const;

  TemporaryDirectory folder_;
  Process switch_;
  std::vector<Process> hosts_;
};

// Waits for the launchers of one job. The output is theirs in order, and the status is that which
// `shmsim run -n` would give: 1, which all followers have, counts only if there is no other.
Result finish_job(std::vector<Process>& launchers);

}  // namespace shmsim::test
