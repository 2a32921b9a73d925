// on_hosts HOSTS PES [OPTION...] -- PROGRAM [ARGUMENT...]
//
// `shmsim run` over test hosts. The first works in this folder, so its output files stay; the
// others work in scratch folders. The output comes once the job has ended, in the order of the PEs.
#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "tests/support/hosts.h"

int main(int argc, char** argv) try {
  using namespace shmsim::test;
  const Words words(argv, argv + argc);
  const auto dashes = std::ranges::find(words, "--");
  if (dashes - words.begin() < 3 || words.end() - dashes < 2) {
    std::fputs("usage: on_hosts HOSTS PES [OPTION...] -- PROGRAM [ARGUMENT...]\n", stderr);
    return 2;
  }
  Words program(dashes + 1, words.end());
  if (contains(program[0], "/")) {
    program[0] = std::filesystem::absolute(program[0]);
  }
  const std::filesystem::path here = std::filesystem::current_path();
  const Hosts hosts(std::stoi(words[1]));
  const int pes = std::stoi(words[2]);
  std::vector<Process> launchers;
  for (Command command : hosts.job(pes, program, Words(words.begin() + 3, dashes))) {
    command.deadline = std::chrono::hours(24);
    if (hosts.host_of(static_cast<int>(launchers.size()), pes) == 0) {
      command.prepare = [&here, enter = command.prepare] {
        enter();
        std::filesystem::current_path(here);
      };
    }
    launchers.emplace_back(command);
  }
  const Result result = finish_job(launchers);
  std::fwrite(result.out.data(), 1, result.out.size(), stdout);
  std::fwrite(result.err.data(), 1, result.err.size(), stderr);
  return result.status;
} catch (const std::exception& error) {
  std::fprintf(stderr, "on_hosts: %s\n", error.what());
  return 1;
}
