// on_hosts HOSTS PES [OPTION...] -- PROGRAM [ARGUMENT...]
// on_hosts HOSTS RANKS --mpirun MPIRUN -- [OPTION...] PROGRAM [ARGUMENT...]
//
// `shmsim run`, or an mpirun, over test hosts. Under the first, host-a works in this folder, so its
// output files stay; all else works in scratch folders. The output comes once the job has ended.
#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "tests/support/hosts.h"

namespace shmsim::test {
namespace {

std::vector<Command> launchers(const Hosts& hosts, int pes, const Words& program,
                               const Words& options) {
  std::vector<Command> commands = hosts.job(pes, program, options);
  for (int pe = 0; pe < pes && hosts.host_of(pe, pes) == 0; ++pe) {
    commands[pe].prepare = [here = std::filesystem::current_path(), enter = commands[pe].prepare] {
      enter();
      std::filesystem::current_path(here);
    };
  }
  return commands;
}

Result run_on_hosts(int count, int pes, const Words& options, Words program) {
  if (contains(program[0], "/")) {
    program[0] = std::filesystem::absolute(program[0]);
  }
  const Hosts hosts(count);
  std::vector<Process> processes;
  for (Command command : options.size() == 2 && options[0] == "--mpirun"
                             ? std::vector{hosts.mpi_job(options[1], pes, program)}
                             : launchers(hosts, pes, program, options)) {
    command.deadline = std::chrono::hours(24);
    processes.emplace_back(command);
  }
  return finish_job(processes);
}

}  // namespace
}  // namespace shmsim::test

int main(int argc, char** argv) try {
  using namespace shmsim::test;
  const Words words(argv, argv + argc);
  const auto dashes = std::ranges::find(words, "--");
  if (dashes - words.begin() < 3 || words.end() - dashes < 2) {
    std::fputs("usage: on_hosts HOSTS PES [OPTION... | --mpirun MPIRUN] -- PROGRAM [ARGUMENT...]\n",
               stderr);
    return 2;
  }
  const Result result =
      run_on_hosts(std::stoi(words[1]), std::stoi(words[2]), Words(words.begin() + 3, dashes),
                   Words(dashes + 1, words.end()));
  std::fwrite(result.out.data(), 1, result.out.size(), stdout);
  std::fwrite(result.err.data(), 1, result.err.size(), stderr);
  return result.status;
} catch (const std::exception& error) {
  std::fprintf(stderr, "on_hosts: %s\n", error.what());
  return 1;
}
