// Keeps a PE of a plain run from getting a whole kernel ahead of a peer that has work to do.
//
// Real kernels reuse their flags and buffers from launch to launch with no barrier in between. On
// cards a peer has long read them by then. Here the operating system may hold its process back, and
// it would miss a value that was there at its simulated time. So each PE publishes the time of its
// earliest work, and a kernel neither starts nor ends while a peer has earlier work. The earliest
// PE never waits. This takes no simulated time and orders nothing.
#pragma once

#include <span>

#include "device/job/board.h"

namespace shmsim {

// `time` is kNever if this PE has nothing to run.
void publish_next_work(std::span<Board* const> boards, Time time);

// Before ringing a PE for a write, and as that PE attends to its bell.
void note_unseen_write(Slot& watcher, Time time);
void take_unseen_writes(std::span<Board* const> boards);

// On a fiber. It gives up after a while, as a peer may have been stopped.
void wait_for_stragglers(Time time);

}  // namespace shmsim
