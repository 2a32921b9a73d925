#include "tests/support/jobs.h"

#include <algorithm>

#include "tests/support/files.h"
#include "tests/support/hosts.h"
#include "tests/support/spreading.h"

namespace shmsim::test {
namespace {

Words joined(std::initializer_list<Words> parts) {
  Words whole;
  for (const Words& part : parts) {
    whole.insert(whole.end(), part.begin(), part.end());
  }
  return whole;
}

}  // namespace

Words pe_program(const std::string& path, const Words& more) {
  return joined({{path, "{npes}", "{pe}", "{ipport}"}, more});
}

Command job(int pes, const Words& program, const Words& options) {
  return {joined(
      {{build_path("bin/shmsim"), "run", "-n", std::to_string(pes)}, options, {"--"}, program})};
}

Result run_job(int pes, const Words& program, const Words& options) {
  return spreads_jobs() && pes > 1 ? Hosts(2).run_job(pes, program, options)
                                   : run(job(pes, program, options));
}

std::vector<Process> start_by_hand(int pes, const Command& each, const FreePort& port) {
  std::vector<Process> processes;
  for (int pe = 0; pe < pes; ++pe) {
    Command command = each;
    std::ranges::replace(command.arguments, "{npes}", std::to_string(pes));
    std::ranges::replace(command.arguments, "{pe}", std::to_string(pe));
    std::ranges::replace(command.arguments, "{ipport}", port.ip_port());
    processes.emplace_back(command);
  }
  return processes;
}

std::vector<Result> run_by_hand(int pes, const Command& each) {
  const FreePort port;
  std::vector<Process> processes = start_by_hand(pes, each, port);
  return finish_all(processes);
}

std::vector<Result> finish_all(std::vector<Process>& processes) {
  std::vector<Result> results;
  for (Process& process : processes) {
    results.push_back(process.finish());
  }
  return results;
}

Command mpi_job(const std::string& mpirun, int ranks, const Words& program) {
  return {joined({{mpirun, "-n", std::to_string(ranks)}, program}),
          {"OMPI_ALLOW_RUN_AS_ROOT=1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1",
           "OMPI_MCA_rmaps_base_oversubscribe=1", "OMPI_MCA_hwloc_base_binding_policy=none",
           "OMPI_MCA_mpi_yield_when_idle=1", "OMPI_MCA_pml=ob1", "OMPI_MCA_btl=self,vader",
           "OMPI_MCA_oob_tcp_if_include=lo", "OMPI_MCA_plm=isolated", "HYDRA_IFACE=lo",
           "UCX_TLS=self,sm"}};
}

}  // namespace shmsim::test
