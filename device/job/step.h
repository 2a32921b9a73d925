// Keeps the PEs of a plain run in step, as cards are.
//
// Real programs reuse flags from launch to launch, or fill their copy of a new block and launch a
// kernel that writes to their peers', with no barrier in between. On cards they win those races.
// Here the operating system may hold a process back for far longer than a kernel takes. So each PE
// publishes the simulated time of the earliest thing that it has left to do, and a kernel neither
// starts nor ends while a peer's is earlier. The earliest PE never waits.
//
// This takes no simulated time and orders nothing: --check still reports those races.
#pragma once

#include "device/job/board.h"

namespace shmsim {

// `time` is kNever if this PE has nothing to run.
void publish_next_work(Time time);

// As this PE attends to its bell: what it was rung for is now its work.
void take_unseen_writes();

// Hosts leave a meeting together, and then set up their next kernels. That counts as work until a
// PE deals with its peers again.
void expect_hosts(Board& board, Time time);
void note_host_ready();

// On a stream's fiber, as a kernel starts and as it ends.
void keep_in_step(Time time, bool kernel_has_ended);

}  // namespace shmsim
