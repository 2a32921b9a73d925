// debuggee PES PE IPPORT KERNEL. A comment such as "at: waits" names a line for the tests.
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "acl/acl.h"
#include "kernel_operator.h"
#include "shmem.h"

using namespace AscendC;

constexpr int kCount = 16;

template <typename T>
__aicore__ T first_of(LocalTensor<T> tile, int offset) {
  __ubuf__ T* elements = reinterpret_cast<__ubuf__ T*>(tile.GetPhyAddr());
  const T first = elements[offset];
  return first;  // at: first
}

__aicore__ void await_turn(__gm__ int32_t* turn, int wanted) {
  LocalTensor<int32_t> mine(TPosition::VECCALC, 0, 2);
  mine.SetValue(0, wanted);
  mine.SetValue(1, -wanted);
  aclshmem_signal_wait_until(turn, ACLSHMEM_CMP_GE, wanted);  // at: waits
}

__global__ __vector__ void inspect(__gm__ float* input, int count, __gm__ int32_t* turn) {
  const int core = GetBlockIdx();  // at: starts
  if (core != 2) {
    return await_turn(turn, core + 1);  // at: awaits
  }
  GlobalTensor<float> source;
  source.SetGlobalBuffer(input, count);
  LocalTensor<float> tile(TPosition::VECCALC, 64, count);
  LocalTensor<half> halves(TPosition::VECCALC, 256, count);
  LocalTensor<bfloat16_t> brains(TPosition::VECCALC, 512, count);
  LocalTensor<int8_t> bytes(TPosition::VECCALC, 768, count);
  DataCopy(tile, source, count);
  PipeBarrier<PIPE_ALL>();
  Cast(halves, tile, RoundMode::CAST_NONE, count);
  Cast(brains, tile, RoundMode::CAST_RINT, count);
  PipeBarrier<PIPE_ALL>();
  Cast(bytes, halves, RoundMode::CAST_FLOOR, count);
  PipeBarrier<PIPE_ALL>();
  const LocalTensor<fp8_e4m3fn_t> eighths = bytes.ReinterpretCast<fp8_e4m3fn_t>();
  const LocalTensor<int4b_t> nibbles = bytes.ReinterpretCast<int4b_t>();
  const half small = first_of(halves, 1);  // at: calls
  const bfloat16_t brain = brains.GetValue(2);
  DumpTensor(tile, 7, 3);
  aclshmemx_signal_op(turn, GetBlockNum(), ACLSHMEM_SIGNAL_SET, aclshmem_my_pe());  // at: signals
}

__global__ __mix__(1, 1) void mixed() {
  if ASCEND_IS_AIC {
    CrossCoreWaitFlag(0);  // at: cube waits
  } else {
    for (int turn = 0; turn < 10'000; ++turn) {  // Lets the cube core get there first.
      PipeBarrier<PIPE_ALL>();
    }
    CrossCoreSetFlag<2, PIPE_MTE3>(0);  // at: vector sets
  }
}

__global__ __vector__ void meet(__gm__ int32_t* turn) {
  aclshmemx_signal_op(turn, 1, ACLSHMEM_SIGNAL_SET, 1 - aclshmem_my_pe());
  aclshmem_signal_wait_until(turn, ACLSHMEM_CMP_EQ, 1);
}

__global__ __vector__ void asserts() {
  assert(aclshmem_my_pe() != 1 || GetBlockIdx() != 2);  // at: asserts
}

__global__ __vector__ void traps() {
  Trap();  // at: traps
}

__global__ __vector__ void races(__gm__ int32_t* word) {
  aclshmem_int32_p(word, GetBlockIdx() + 1, aclshmem_my_pe());  // at: races
}

__global__ __vector__ void hangs(__gm__ int32_t* turn) { await_turn(turn, 5); }

int main(int, char** argv) {
  aclshmemx_init_attr_t job{};
  job.n_pes = std::atoi(argv[1]);
  job.my_pe = std::atoi(argv[2]);
  std::snprintf(job.ip_port, sizeof job.ip_port, "%s", argv[3]);
  job.local_mem_size = 1 << 24;
  // These would run out while a PE stands at a breakpoint.
  job.option_attr.shm_init_timeout = job.option_attr.control_operation_timeout = 1;
  constexpr int kMilliseconds = 1000;
  if (aclrtSetDevice(job.my_pe) != 0 ||
      aclshmemx_init_attr(ACLSHMEMX_INIT_WITH_DEFAULT, &job) != 0) {
    return 1;
  }
  float values[kCount];
  for (int index = 0; index < kCount; ++index) {
    values[index] = static_cast<float>(index) - 0.5F;
  }
  auto* input = static_cast<float*>(aclshmem_malloc(sizeof values));
  auto* turn = static_cast<int32_t*>(aclshmem_calloc(16, sizeof(int32_t)));
  aclrtMemcpy(input, sizeof values, values, sizeof values, ACL_MEMCPY_HOST_TO_DEVICE);

  const auto is = [&](const char* kernel) { return std::strcmp(argv[4], kernel) == 0; };
  if (is("inspect")) {
    inspect<<<3, nullptr, nullptr>>>(input, kCount, turn);
  } else if (is("mixed")) {
    mixed<<<1, nullptr, nullptr>>>();
  } else if (is("meet")) {
    meet<<<1, nullptr, nullptr>>>(turn);
  } else if (is("asserts")) {
    asserts<<<3, nullptr, nullptr>>>();
  } else if (is("traps")) {
    traps<<<1, nullptr, nullptr>>>();
  } else if (is("races")) {
    races<<<2, nullptr, nullptr>>>(turn);
  } else {
    hangs<<<2, nullptr, nullptr>>>(turn);
  }
  if (aclrtSynchronizeDeviceWithTimeout(is("meet") ? kMilliseconds : -1) != 0) {  // at: host waits
    std::printf("PE %d: %s\n", job.my_pe, aclGetRecentErrMsg());
  }
  return aclshmem_finalize();
}
