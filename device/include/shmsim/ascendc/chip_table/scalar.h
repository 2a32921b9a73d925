// What the scalar unit does by itself: its atomics, synchronisation and system calls.
#pragma once

#include "shmsim/ascendc/chip_table/table.h"

namespace shmsim::chip_table {

SHMSIM_INSTRUCTION(AtomicAdd, any, {k3510, i32 | i64 | f32})
SHMSIM_INSTRUCTION(AtomicMax, any, {k3510, i32 | i64 | f32})
SHMSIM_INSTRUCTION(AtomicMin, any, {k3510, i32 | i64 | f32})
SHMSIM_INSTRUCTION(AtomicExch, any, {k3510, u32 | u64})
SHMSIM_INSTRUCTION(AtomicCas, any, {k3510, u32 | u64})
SHMSIM_INSTRUCTION(ReadGmByPassDCache, any, {k2201 | k3510, i8 | i16 | i32 | i64})
SHMSIM_INSTRUCTION(WriteGmByPassDCache, any, {k2201 | k3510, i8 | i16 | i32 | i64})

// The modes of these three are pipes.
#define SHMSIM_PIPE_NAMES \
  "PIPE_S PIPE_V PIPE_M PIPE_MTE1 PIPE_MTE2 PIPE_MTE3 PIPE_ALL - - - PIPE_FIX "
inline constexpr Modes kQueuedPipes = mode(PIPE_V) | mode(PIPE_M) | mode(PIPE_MTE1) |
                                      mode(PIPE_MTE2) | mode(PIPE_MTE3) | mode(PIPE_FIX);
SHMSIM_INSTRUCTION_AS(PipeBarrier, "PipeBarrier", any, SHMSIM_PIPE_NAMES,
                      {kAllChips, kAnyType, kAnyType, kQueuedPipes | mode(PIPE_ALL)})
SHMSIM_INSTRUCTION_AS(CrossCoreSetFlag, "CrossCoreSetFlag", any, SHMSIM_PIPE_NAMES,
                      {k2201 | k3510, kAnyType, kAnyType, kQueuedPipes})
SHMSIM_INSTRUCTION_AS(CrossCoreSetFlagInMode4, "CrossCoreSetFlag in mode 4", any, SHMSIM_PIPE_NAMES,
                      {k3510, kAnyType, kAnyType, kQueuedPipes | mode(PIPE_S)})
#undef SHMSIM_PIPE_NAMES
SHMSIM_INSTRUCTION(CrossCoreWaitFlag, any, {k2201 | k3510})
SHMSIM_INSTRUCTION_AS(SyncAllInHardware, "SyncAll without a workspace", any, "", {k2201 | k3510})
SHMSIM_INSTRUCTION_AS(SyncAllOfOnePipe, "SyncAll with a SyncAllConfig", any, "", {k3510})
SHMSIM_INSTRUCTION(GroupBarrier, any, {k2201 | k3510})
SHMSIM_INSTRUCTION(DataSyncBarrier, any, {k2201 | k3510})
SHMSIM_INSTRUCTION(Mutex, any, {k3510})

SHMSIM_INSTRUCTION(GetRuntimeUBSize, any, {k3510})
SHMSIM_INSTRUCTION(Nop, any, {k3510})

}  // namespace shmsim::chip_table
