// Programs that watch when, and in what pieces, a write of a peer arrives.
#include "tests/support/scenario.h"

using AscendC::HardEvent;

constexpr int kWords = 256;

VECTOR_KERNEL void meet_late(__gm__ int32_t* ready, __gm__ int32_t* ticks) {
  if (aclshmem_my_pe() == 0) {
    for (const int64_t start = AscendC::GetSystemCycle();
         AscendC::GetSystemCycle() < start + 50'000;) {
    }
    aclshmemx_signal_op(ready, 1, ACLSHMEM_SIGNAL_SET, 1);
  } else {
    aclshmem_signal_wait_until(ready, ACLSHMEM_CMP_EQ, 1);
  }
  *ticks = static_cast<int32_t>(AscendC::GetSystemCycle());
}

// The word says which PE the host holds back until the other has nothing left to do.
void wait_ends_with_the_write(const Job& job) {
  int32_t* ready = job.zeros(kLineWords);
  int32_t* ticks = job.zeros(kLineWords);
  int32_t* process = job.zeros(kLineWords);
  Job::write(process, ::getpid());
  aclshmem_barrier_all();
  const pid_t peer = aclshmem_int32_g(process, 1 - job.pe);
  if (job.word == (job.pe == 0 ? "writer" : "waiter")) {
    wait_until_asleep(peer);
  }
  meet_late<<<1, nullptr, job.stream>>>(ready, ticks);
  job.wait();
  aclshmem_barrier_all();
  if (job.pe == 1) {
    std::printf("%d\n", Job::read(ticks) - aclshmem_int32_g(ticks, 0));
  }
}

// Flags inside the data: a reader that sees a block's last word must see all of it.
VECTOR_KERNEL void stream_blocks(__gm__ int32_t* slot, __gm__ int32_t* torn, int rounds) {
  constexpr int kBlockWords = 128;
  const AscendC::LocalTensor<int32_t> tile(AscendC::TPosition::VECIN, 0, kBlockWords);
  AscendC::GlobalTensor<int32_t> shared;
  shared.SetGlobalBuffer(static_cast<__gm__ int32_t*>(aclshmem_ptr(slot, 1)), kBlockWords);
  for (int round = 1; round <= rounds && aclshmem_my_pe() == 0; ++round) {
    AscendC::Duplicate(tile, round, kBlockWords);
    order<HardEvent::V_MTE3>();
    AscendC::DataCopy(shared, tile, kBlockWords);
    AscendC::PipeBarrier<PIPE_ALL>();
  }
  for (int seen = 0; seen < rounds && aclshmem_my_pe() == 1;) {
    AscendC::DataCopy(tile, shared, kBlockWords);
    order<HardEvent::MTE2_S>();
    seen = tile.GetValue(kBlockWords - 1);
    if (tile.GetValue(0) != seen || tile.GetValue(kBlockWords / 2) != seen) {
      *torn = 1;
    }
  }
}

void whole_blocks(const Job& job) {
  int32_t* slot = job.zeros(kWords);
  int32_t* torn = job.zeros(kLineWords);
  stream_blocks<<<1, nullptr, job.stream>>>(slot, torn, 50'000);
  job.wait();
  require(Job::read(torn) == 0, "whole blocks");
}

int main(int argc, char** argv) {
  return run_scenario(
      argc, argv,
      {{"wait_ends_with_the_write", wait_ends_with_the_write}, {"whole_blocks", whole_blocks}});
}
