// Counts the passes through a frame, and their system cycles, on the PE that SHMEM_CYCLE_PROF_PE
// names. On that PE both marks wait for all pipes.
#pragma once

#include "shmsim/shmem/calls.h"

#define SHMEMI_PROF_START(frame) shmsim::shmem::enter_frame(frame)
#define SHMEMI_PROF_END(frame) shmsim::shmem::leave_frame(frame)
