// The tasks of this process's streams, for a framework's profiler.
#include <algorithm>

#include "device/acl/stream.h"
#include "framework/work.h"
#include "shmsim/framework.h"

namespace shmsim::framework {
namespace {

std::vector<Task>& recorded_tasks() { return machine_state<std::vector<Task>>(); }

void record(const Command& command, std::uint32_t stream, Time start, Time end) {
  std::vector<Task>& tasks = recorded_tasks();
  if (end == start || command.name == std::string_view("aclrtStreamWaitEvent")) {
    return;
  }
  if (command.name != kSequelName) {
    tasks.push_back({command.name, stream, start.time_since_epoch(), end - start});
  } else if (const auto first =
                 std::ranges::find(tasks.rbegin(), tasks.rend(), stream, &Task::stream);
             first != tasks.rend()) {
    first->duration += end - start;
  }
}

}  // namespace

void start_recording() {
  on_machine(SHMSIM_HOST_CALL, [](Host&) { machine_state<acl::CommandListener>().hear = record; });
}

std::vector<Task> stop_recording() {
  return on_machine(SHMSIM_HOST_CALL, [](Host&) {
    machine_state<acl::CommandListener>().hear = nullptr;
    return std::exchange(recorded_tasks(), {});
  });
}

}  // namespace shmsim::framework
