// Faults inside helpers, each reached in a known way. Usage: PES PE IP_PORT SCENARIO
#include <cstdio>
#include <cstdlib>
#include <map>
#include <string_view>

#include "acl/acl.h"
#include "kernel_operator.h"
#include "shmem.h"
#include "simt_api/asc_simt.h"

#define KERNEL [[bisheng::core_ratio(0, 1)]] __global__ __aicore__ void

using Words = __gm__ int32_t*;

constexpr int kWords = 128;

// The block is followed by memory that is in no allocation.
__aicore__ inline void overrun(Words block) {
  block[kWords] = 1;  // overrun
}

template <typename Word>
struct Stage {
  Word* block;

  __aicore__ void copy_out() {
    overrun(block);  // in_member
  }
  __attribute__((noinline)) __aicore__ void process() {
    const auto step = [&] {
      copy_out();  // in_lambda
    };
    step();  // in_process
  }
};

KERNEL layers(Words block) {
  Stage<int32_t> stage{block};
  stage.process();  // first_process
  for (int round = 0; round < 3; ++round) {
    stage.process();  // second_process
  }
  block[kWords] = 2;  // in_kernel
}

__attribute__((noinline)) __aicore__ void descend(Words block, int depth) {
  if (depth == 0) {
    return overrun(block);  // at_bottom
  }
  descend(block, depth - 1);
  descend(block, depth - 1);
}

KERNEL recursion(Words block) {
  void (*volatile pointer)(Words, int) = descend;
  pointer(block, 12);  // through_pointer
}

__aicore__ inline void four_times(Words block) {
  overrun(block), overrun(block), overrun(block), overrun(block);
}

KERNEL many_callers(Words block) {
  four_times(block);
  four_times(block);
}

__attribute__((noinline)) __simt_callee__ void meet_and_overrun(Words block, int by) {
  asc_syncthreads();
  block[kWords + by] = 1;  // thread_overrun
}

__simt_vf__ inline void thread(Words block) {
  if (threadIdx.x == 0) {
    meet_and_overrun(block, 0);  // first_thread
  } else {
    meet_and_overrun(block, 16);  // second_thread
  }
}

KERNEL threads(Words block) {
  asc_vf_call<thread>(dim3(2), block);  // start_threads
}

__aicore__ inline void put(Words block, int32_t value) {
  aclshmem_int32_p(block, value, 0);  // put
}

KERNEL race(Words block) {
  if (aclshmem_my_pe() == 0) {
    put(block, 1);  // put_of_first
  } else {
    put(block, 2);  // put_of_second
  }
}

__aicore__ inline void await(Words flag) {
  aclshmem_signal_wait_until(flag, ACLSHMEM_CMP_EQ, 1);  // await
}

KERNEL hang(Words block) {
  if (aclshmem_my_pe() == 0) {
    await(block);  // first_await
  } else {
    await(block);  // second_await
  }
}

__attribute__((always_inline)) inline void free_wrongly(int32_t* block) {
  if (aclrtFree(block) == 0) {  // free
    std::abort();
  }
}

int main(int /*count*/, char** arguments) {
  aclshmemx_init_attr_t attributes{};
  attributes.n_pes = std::atoi(arguments[1]);
  attributes.my_pe = std::atoi(arguments[2]);
  std::snprintf(attributes.ip_port, sizeof(attributes.ip_port), "%s", arguments[3]);
  attributes.local_mem_size = 16 << 20;
  aclrtStream stream = nullptr;
  if (aclInit(nullptr) != 0 || aclrtSetDevice(attributes.my_pe) != 0 ||
      aclrtCreateStream(&stream) != 0 ||
      aclshmemx_init_attr(ACLSHMEMX_INIT_WITH_DEFAULT, &attributes) != 0) {
    return 3;
  }
  auto* block = static_cast<int32_t*>(aclshmem_calloc(kWords, sizeof(int32_t)));
  const std::map<std::string_view, void (*)(Words)> kernels = {
      {"layers", layers},   {"recursion", recursion}, {"many_callers", many_callers},
      {"threads", threads}, {"race", race},           {"hang", hang}};
  if (kernels.contains(arguments[4])) {
    kernels.at(arguments[4])<<<1, nullptr, stream>>>(block);
  } else {
    free_wrongly(block);  // first_free
    free_wrongly(block);  // second_free
  }
  aclrtSynchronizeStream(stream);
  return aclshmem_finalize();
}
