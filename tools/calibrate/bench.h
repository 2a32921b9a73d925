// What every workload needs: device memory, a stream, and the time that a launch takes on it.
#pragma once

#include <cstdint>

#include "acl/acl.h"
#include "examples/require.h"
#include "kernel_operator.h"
#include "shmem.h"

namespace calibrate {

using namespace AscendC;

constexpr uint32_t kKiB = 1024;
constexpr uint32_t kMiB = 1024 * kKiB;

template <HardEvent kEvent>
__aicore__ inline void order() {
  SetFlag<kEvent>(EVENT_ID7);
  WaitFlag<kEvent>(EVENT_ID7);
}

template <typename T>
__aicore__ inline GlobalTensor<T> tensor_at(GM_ADDR address) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
  return tensor;
}

__aicore__ inline uint32_t least(uint32_t left, uint32_t right) {
  return left < right ? left : right;
}

// Freeing it empties its part of L2, so each workload starts cold.
class Buffer {
 public:
  enum Kind { kPrivate, kSymmetric };

  explicit Buffer(size_t bytes, Kind kind = kPrivate) : kind_(kind) {
    if (kind == kSymmetric) {
      start_ = aclshmem_malloc(bytes);
    } else {
      aclrtMalloc(&start_, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
    }
    require(start_ != nullptr, "an allocation");
  }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() {
    if (kind_ == kSymmetric) {
      aclshmem_free(start_);
    } else {
      aclrtFree(start_);
    }
  }

  uint8_t* get() const { return static_cast<uint8_t*>(start_); }

 private:
  Kind kind_;
  void* start_ = nullptr;
};

__global__ __vector__ void occupy_stream() {
  constexpr int kTurns = 100000;
  for (volatile int turn = 0; turn < kTurns; turn = turn + 1) {
  }
}

struct Bench {
  aclrtStream stream = nullptr;
  uint32_t cube_cores = 0;
  int pe = 0;
  int pes = 1;

  uint32_t vector_cores() const { return 2 * cube_cores; }

  // Like the profiler's task duration, this leaves out the host: the launch is queued while the
  // stream is still busy.
  template <typename Launch>
  double microseconds_of(Launch launch) const {
    aclrtEvent start = nullptr;
    aclrtEvent end = nullptr;
    require(aclrtCreateEvent(&start) == ACL_SUCCESS && aclrtCreateEvent(&end) == ACL_SUCCESS,
            "creating events");
    occupy_stream<<<1, nullptr, stream>>>();
    if (pes > 1) {
      aclshmemx_barrier_all_on_stream(stream);
    }
    aclrtRecordEvent(start, stream);
    launch();
    aclrtRecordEvent(end, stream);
    float milliseconds = 0;
    require(aclrtSynchronizeStream(stream) == ACL_SUCCESS &&
                aclrtEventElapsedTime(&milliseconds, start, end) == ACL_SUCCESS,
            "a timed launch");
    aclrtDestroyEvent(start);
    aclrtDestroyEvent(end);
    return 1000.0 * milliseconds;
  }
};

inline Bench start(int pes, int pe, const char* address) {
  Bench bench{.pe = pe, .pes = pes};
  int64_t cube_cores = 0;
  require(aclInit(nullptr) == ACL_SUCCESS && aclrtSetDevice(pe) == ACL_SUCCESS &&
              aclrtCreateStream(&bench.stream) == ACL_SUCCESS &&
              aclrtGetDeviceInfo(pe, ACL_DEV_ATTR_CUBE_CORE_NUM, &cube_cores) == ACL_SUCCESS,
          "opening the device");
  bench.cube_cores = static_cast<uint32_t>(cube_cores);

  aclshmemx_init_attr_t attributes{};
  attributes.my_pe = pe;
  attributes.n_pes = pes;
  std::snprintf(attributes.ip_port, sizeof attributes.ip_port, "%s", address);
  attributes.local_mem_size = 64 * kMiB;
  attributes.option_attr.data_op_engine_type = static_cast<data_op_engine_type_t>(
      ACLSHMEM_DATA_OP_MTE | ACLSHMEM_DATA_OP_SDMA | ACLSHMEM_DATA_OP_ROCE);
  require(aclshmemx_init_attr(ACLSHMEMX_INIT_WITH_DEFAULT, &attributes) == ACLSHMEM_SUCCESS,
          "starting SHMEM");
  return bench;
}

inline int stop(const Bench& bench) {
  aclshmem_finalize();
  aclrtDestroyStream(bench.stream);
  aclrtResetDevice(bench.pe);
  return aclFinalize();
}

}  // namespace calibrate
