// Programs that go wrong if memory on another host is ordered less than on one.
#include <csignal>

#include "tests/support/scenario.h"

constexpr int kRounds = 100;
constexpr int kWords = 256 << 10;  // Several batches.

__aicore__ inline void await(__gm__ int32_t* flag, int round) {
  aclshmem_signal_wait_until(flag, ACLSHMEM_CMP_EQ, round);
}

VECTOR_KERNEL void put_and_tell(__gm__ int32_t* data, __gm__ int32_t* flag, int round, int told) {
  aclshmem_int32_put(data, data, kWords, 2);
  aclshmem_quiet();
  aclshmemx_signal_op(flag, round, ACLSHMEM_SIGNAL_SET, told);
}

VECTOR_KERNEL void hear_and_get(__gm__ int32_t* data, __gm__ int32_t* flag, int round) {
  await(flag, round);
  aclshmem_int32_get(data, data + kWords - kLineWords, kLineWords, 2);
}

// PE 0 writes to PE 2 and tells PE 1, which reads there.
void third_party(const Job& job) {
  int32_t* data = job.zeros(kWords);
  int32_t* flag = job.zeros(kLineWords);
  for (int round = 1; round <= kRounds; ++round) {
    if (job.pe == 0) {
      Job::write(data + kWords - kLineWords, round);
      put_and_tell<<<1, nullptr, job.stream>>>(data, flag, round, 1);
    } else if (job.pe == 1) {
      hear_and_get<<<1, nullptr, job.stream>>>(data, flag, round);
    }
    job.wait();
    require(job.pe != 1 || Job::read(data) == round, "seeing what was written before the flag");
    aclshmem_barrier_all();
  }
}

VECTOR_KERNEL void raise_and_look(uint64_t ffts, __gm__ int32_t* flag, __gm__ int32_t* saw) {
  util_set_ffts_config(ffts);
  for (int round = 1; round <= kRounds; ++round) {
    aclshmemx_barrier_all_vec();
    aclshmemx_signal_op(flag, round, ACLSHMEM_SIGNAL_SET, 1 - aclshmem_my_pe());
    aclshmem_quiet();
    if (aclshmem_int32_test(flag, ACLSHMEM_CMP_EQ, round) != 0) {
      aclshmemx_signal_op(saw + round * kLineWords, 1, ACLSHMEM_SIGNAL_SET, 0);
    }
  }
  aclshmemx_barrier_all_vec();
}

// Each of two PEs raises the other's flag and then looks at its own.
void both_look(const Job& job) {
  int32_t* flag = job.zeros(kLineWords);
  int32_t* saw = job.zeros((kRounds + 1) * kLineWords);
  raise_and_look<<<1, nullptr, job.stream>>>(util_get_ffts_config(), flag, saw);
  job.wait();
  for (int round = 1; job.pe == 0 && round <= kRounds; ++round) {
    require(Job::read(saw + round * kLineWords) == 1, "one of two seeing the other's flag");
  }
}

VECTOR_KERNEL void count_up(__gm__ int32_t* count) {
  for (int round = 0; round < kRounds; ++round) {
    aclshmemx_signal_op(count, 1, ACLSHMEM_SIGNAL_ADD, 0);
  }
}

void one_counter(const Job& job) {
  int32_t* count = job.zeros(kLineWords);
  count_up<<<2, nullptr, job.stream>>>(count);
  job.wait();
  aclshmem_barrier_all();
  std::printf("%d\n", Job::read(count));
}

VECTOR_KERNEL void await_on_peer(__gm__ int32_t* flag, int owner) {
  auto* there = static_cast<__gm__ int32_t*>(aclshmem_ptr(flag, owner));
  const int turns = aclshmem_n_pes() - 1;
  for (int turn = aclshmem_my_pe(); turn < kRounds; turn += turns) {
    do {
      dcci_cacheline(reinterpret_cast<__gm__ uint8_t*>(there));
    } while (*there != turn);
    aclshmemx_signal_op(flag, turn + 1, ACLSHMEM_SIGNAL_SET, owner);
  }
}

// The PEs pass a turn through a word of the last one's, which they poll in loops of their own.
void polls_elsewhere(const Job& job) {
  int32_t* flag = job.zeros(kLineWords);
  if (job.pe != job.pes - 1) {
    await_on_peer<<<1, nullptr, job.stream>>>(flag, job.pes - 1);
  }
  job.wait();
  aclshmem_barrier_all();
  std::printf("%d\n", Job::read(flag));
}

VECTOR_KERNEL void put_to_each(__gm__ int32_t* inbox, __gm__ int32_t* blocks) {
  const int peer = AscendC::GetBlockIdx();
  aclshmem_int32_put(inbox, blocks + peer / 2 * kWords, kWords, peer);
}

// Pairs of PEs get the same block, and the blocks differ only in a word here and there.
void nearly_the_same(const Job& job) {
  constexpr int kApart = 40000;
  int32_t* inbox = job.zeros(kWords);
  int32_t* blocks = job.zeros(job.pes / 2 * kWords);
  for (int at = 0; at < job.pes / 2 * kWords; ++at) {
    if (at % kWords % kApart == 0) {
      Job::write(blocks + at, at + 1);
    }
  }
  if (job.pe == 0) {
    put_to_each<<<job.pes, nullptr, job.stream>>>(inbox, blocks);
  }
  job.wait();
  aclshmem_barrier_all();
  for (int at = 0; at < kWords; at += kApart) {
    require(Job::read(inbox + at) == job.pe / 2 * kWords + at + 1, "getting the right block");
  }
}

// As Python's faulthandler does, when it is enabled after the device has started.
void own_fault_handler(const Job& job) {
  std::signal(SIGSEGV, [](int) { ::_exit(9); });
  one_counter(job);
}

void host_dereferences(const Job& job) {
  int32_t* word = job.zeros(kLineWords);
  if (job.pe == 0) {
    std::printf("%d\n", *static_cast<volatile int32_t*>(aclshmem_ptr(word, 1)));
  }
}

VECTOR_KERNEL void put_to_nobody(__gm__ int32_t* word) {
  aclshmem_int32_p(word, 1, aclshmem_n_pes());  // put_to_nobody
}

void fault_on_the_last(const Job& job) {
  int32_t* word = job.zeros(kLineWords);
  if (job.pe >= job.pes / 2) {
    put_to_nobody<<<1, nullptr, job.stream>>>(word);
  }
}

int main(int argc, char** argv) {
  return run_scenario(argc, argv,
                      {{"third_party", third_party},
                       {"both_look", both_look},
                       {"one_counter", one_counter},
                       {"polls_elsewhere", polls_elsewhere},
                       {"nearly_the_same", nearly_the_same},
                       {"own_fault_handler", own_fault_handler},
                       {"host_dereferences", host_dereferences},
                       {"fault_on_the_last", fault_on_the_last}});
}
