// What the examples share: set-up, buffers and the check on the host, and two helpers for kernels.
// Each is started as `example NPES PE IPPORT [SIZE]`.
#pragma once

#include <cstdint>
#include <cstdio>
#include <vector>

#include "acl/acl.h"
#include "kernel_operator.h"
#include "require.h"
#include "shmem.h"

// A kernel that runs on vector cores only, one core for each block.
#define VECTOR_KERNEL [[bisheng::core_ratio(0, 1)]] __global__ __aicore__

// Setting a signal writes back its whole cache line, so two signals must never share one.
constexpr int kLineBytes = 64;

__aicore__ inline __gm__ int32_t* signal_at(__gm__ int32_t* signals, int index) {
  return signals + index * (kLineBytes / sizeof(int32_t));
}

struct Slice {
  int start;
  int count;
};

// Part `index` of `whole`, cut into parts that differ by at most one element. Some may be empty.
__host__ __aicore__ constexpr Slice slice(Slice whole, int index, int parts) {
  const int start = static_cast<int>(int64_t{whole.count} * index / parts);
  const int end = static_cast<int>(int64_t{whole.count} * (index + 1) / parts);
  return {whole.start + start, end - start};
}

// Element `i` of a PE's input. These are small integers, so their sums are exact in any order.
inline float sample(int pe, int i) { return static_cast<float>(1 + pe * 31 + i % 1021); }

template <typename Formula>
auto tabulate(int count, Formula formula) {
  std::vector<decltype(formula(0))> values(count);
  for (int i = 0; i < count; ++i) {
    values[i] = formula(i);
  }
  return values;
}

inline std::vector<float> samples(int pe, int count) {
  return tabulate(count, [&](int i) { return sample(pe, i); });
}

class Example {
 public:
  int pes = 0;
  int me = 0;
  int size = 0;
  aclrtStream stream = nullptr;

  Example(int argc, char** argv, int default_size, int engines = ACLSHMEM_DATA_OP_MTE) {
    require(argc == 4 || argc == 5, "usage: example NPES PE IPPORT [SIZE]");
    pes = std::atoi(argv[1]);
    me = std::atoi(argv[2]);
    size = argc == 5 ? std::atoi(argv[4]) : default_size;
    require(size > 0 && int64_t{size} * pes <= kMostElements, "SIZE times NPES is from 1 to 2^27");
    REQUIRE_OK(aclInit(nullptr));
    REQUIRE_OK(aclrtSetDevice(me));
    REQUIRE_OK(aclrtCreateStream(&stream));

    aclshmemx_init_attr_t attributes{};
    attributes.n_pes = pes;
    attributes.my_pe = me;
    std::snprintf(attributes.ip_port, sizeof attributes.ip_port, "%s", argv[3]);
    attributes.local_mem_size = 1 << 30;
    attributes.option_attr.data_op_engine_type = static_cast<data_op_engine_type_t>(engines);
    REQUIRE_OK(aclshmemx_init_attr(ACLSHMEMX_INIT_WITH_DEFAULT, &attributes));
  }

  // Collective: when it returns, the block is zeroed on every PE. Blocks are whole cache lines, so
  // that no two share one.
  template <typename T>
  T* symmetric(int count) {
    void* block = aclshmem_calloc((count * sizeof(T) + kLineBytes - 1) / kLineBytes, kLineBytes);
    require(block != nullptr, "aclshmem_calloc");
    symmetric_.push_back(block);
    return static_cast<T*>(block);
  }

  int32_t* signals(int count) { return symmetric<int32_t>(count * kLineBytes / sizeof(int32_t)); }

  // Device memory that only this PE can address.
  template <typename T>
  T* device(const std::vector<T>& values) {
    void* block = nullptr;
    REQUIRE_OK(aclrtMalloc(&block, values.size() * sizeof(T), ACL_MEM_MALLOC_HUGE_FIRST));
    private_.push_back(block);
    upload(static_cast<T*>(block), values);
    return static_cast<T*>(block);
  }

  template <typename T>
  static void upload(T* block, const std::vector<T>& values) {
    const size_t bytes = values.size() * sizeof(T);
    REQUIRE_OK(aclrtMemcpy(block, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE));
  }

  // Waits for this PE's kernels first.
  template <typename T>
  std::vector<T> download(const T* block, int count) const {
    REQUIRE_OK(aclrtSynchronizeStream(stream));
    std::vector<T> values(count);
    const size_t bytes = count * sizeof(T);
    if (bytes != 0) {
      REQUIRE_OK(aclrtMemcpy(values.data(), bytes, block, bytes, ACL_MEMCPY_DEVICE_TO_HOST));
    }
    return values;
  }

  // Compares element `i` of the block with `reference(i)`.
  template <typename Reference>
  void expect(const float* block, int count, Reference reference) {
    const std::vector<float> values = download(block, count);
    for (int i = 0; i < count && right_; ++i) {
      if (values[i] != reference(i)) {
        std::printf("PE %d: element %d is %g, not %g\n", me, i, values[i], reference(i));
        right_ = false;
      }
    }
    compared_ += count;
  }

  // Collective. Returns the program's status.
  int finish(const char* name) {
    for (void* block : symmetric_) {
      aclshmem_free(block);  // Starts with a barrier, so no peer still uses the block.
    }
    for (void* block : private_) {
      REQUIRE_OK(aclrtFree(block));
    }
    REQUIRE_OK(aclshmem_finalize());
    REQUIRE_OK(aclrtDestroyStream(stream));
    REQUIRE_OK(aclrtResetDevice(me));
    REQUIRE_OK(aclFinalize());
    std::printf("PE %d of %d: %s, %ld elements compared: %s\n", me, pes, name, compared_,
                right_ ? "ok" : "WRONG");
    return right_ ? EXIT_SUCCESS : EXIT_FAILURE;
  }

 private:
  static constexpr int kMostElements = 1 << 27;

  std::vector<void*> symmetric_;
  std::vector<void*> private_;
  long compared_ = 0;
  bool right_ = true;
};

// The sum of all PEs' element `i`.
inline float sum_of_samples(int pes, int i) {
  float sum = 0;
  for (int pe = 0; pe < pes; ++pe) {
    sum += sample(pe, i);
  }
  return sum;
}
