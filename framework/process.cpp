// A process that an interpreter runs: its script's lines, its threads, its signals and its end.
#include "device/os/process.h"

#include "device/host/host_threads.h"
#include "device/host/loop.h"
#include "shmsim/framework.h"

namespace shmsim::framework {

void introduce(const Interpreter& interpreter) {
  Site::find_script_callers = interpreter.find_callers;
  HostThreads::is_passive = interpreter.is_passive;
}

void count_as_rank(std::uint32_t rank, std::uint32_t ranks) {
  count_as(PeId{rank}, ranks, /*takes_over=*/false);
}

void interrupt_if_stuck(int signal) {
  if (machine_started()) {
    the<Loop>().interrupt_if_stuck(signal);
  }
}

int prepare_to_exit(int status) { return stop_machine(status); }

}  // namespace shmsim::framework
