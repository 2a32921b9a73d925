// The one way in which a job ends.
//
// Whoever first knows a cause writes it on the board, and it never changes. Every PE that ends
// after that only follows, and tells the launcher so. After a verdict the PEs stop at once, with
// its status. After a failure or a death they go on, so that each may say its own last words, until
// nobody can move or their time is up.
#pragma once

#include "device/job/membership.h"

namespace shmsim {

// Makes a verdict the cause, and returns whether it is the first. If a PE has failed before, this
// one stops here.
bool claim_ending(int status);
[[noreturn]] void end_job(int status);
void stop_if_job_is_over();
// This PE has asked something of an island that is lost. It returns if the PE is stopping already.
void stop_for_loss(Membership& job, IslandId island);

// ---- From any thread ----
// This process is exiting, for whatever reason. Safe in a signal handler.
void note_own_exit(int status);
// A peer's process has ended without leaving the job. If it exited with status 0, the others go on,
// and a wait for it becomes a deadlock that names it.
void note_end_of(Membership& job, PeId peer);
// The island's gateway has written an ending on the board, or else has died.
void note_word_of_gateway(Membership& job);

}  // namespace shmsim
