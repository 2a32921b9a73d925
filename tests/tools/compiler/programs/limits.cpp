// Kernels near a card's limits. Usage: limits KERNEL NUMBER [STACK_BYTES]
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "acl/acl.h"
#include "shmsim/ascendc/data_copy.h"
#include "shmsim/ascendc/pipe.h"
#include "simt_api/common_functions.h"
#include "simt_api/device_sync_functions.h"

template <int kBytes>
__aicore__ int with_table(int index) {
  char table[kBytes];  // table
  table[index] = 1;
  return table[index];
}

// ---- A core's stack ----

__global__ __vector__ void exact(__gm__ int* out, int extra) {
  *out = extra == 0 ? with_table<32768>(extra) : with_table<32769>(extra);
}

__global__ __vector__ void huge(__gm__ int* out, int index) { *out = with_table<131072>(index); }

struct Operator {
  __aicore__ int run(int nests) {
    tile[nests] = 1;
    return nests != 0 ? with_table<20000>(nests) : tile[nests];
  }
  char tile[20000];
};

__global__ __vector__ void nested(__gm__ int* out, int nests) {
  {
    Operator first;
    *out = first.run(nests);
  }
  for (int turn = 0; turn < 3; ++turn) {
    Operator later;
    *out += later.run(0);
  }
  *out += with_table<30000>(nests);
}

__aicore__ int depth_of(int levels) {
  return levels == 0 ? 0 : depth_of(levels - 1) + 1;  // recursion
}

__global__ __vector__ void recursion(__gm__ int* out, int levels) { *out = depth_of(levels); }

// None of these needs a card's stack to be larger than it is.
__global__ __vector__ void weightless(__gm__ int* out, int index) {
  const int constants[10000] = {1, 2};
  int by_constants[10000];
  AscendC::LocalTensor<float> tensors[1000];
  by_constants[7] = constants[index];
  tensors[index] = tensors[index + 1];
  *out = by_constants[7];
}

// ---- SIMT threads ----

__simt_vf__ void waits_with_table(__gm__ int* out, int extra) {
  char own[600];
  char in_registers[128];
  own[threadIdx.x] = in_registers[threadIdx.x] = 1;
  const auto wait = [&] {
    char more[552];
    more[threadIdx.x] = own[threadIdx.x];
    asc_syncthreads();
    return more[threadIdx.x] + (extra != 0 ? with_table<256>(extra) : 0);
  };
  *out = wait() + in_registers[threadIdx.x];
}

__global__ __vector__ void threads(__gm__ int* out, int extra) {
  char of_the_core[20000];
  of_the_core[extra] = 0;
  asc_vf_call<waits_with_table>(dim3(64), out, extra);
  *out += with_table<12000>(of_the_core[extra]);
}

__simt_vf__ void unbounded(__gm__ int* out) { *out = 1; }
template <int kMost>
__simt_vf__ __launch_bounds__(kMost) void bounded(__gm__ int* out) {
  *out = 1;
}
__simt_vf__ __maxnreg__(40) void with_registers(__gm__ int* out) { *out = 1; }

__global__ __vector__ void by_default(__gm__ int* out, int count) {
  asc_vf_call<unbounded>(dim3(count), out);  // by default
}
__global__ __vector__ void by_bounds(__gm__ int* out, int count) {
  asc_vf_call<bounded<2000>>(dim3(count, 2, 2), out);  // by bounds
}
__global__ __vector__ void by_registers(__gm__ int* out, int count) {
  asc_vf_call<with_registers>(dim3(count), out);  // by registers
}

// ---- UB ----

__aicore__ void touch(__gm__ int* out, int kibibytes) {
  __ubuf__ int* last = reinterpret_cast<__ubuf__ int*>(uint64_t{1024} * kibibytes) - 1;
  *last = 1;  // touch
  *out = *last;
}

__global__ __vector__ void scalar_ub(__gm__ int* out, int kibibytes) { touch(out, kibibytes); }

__global__ __vector__ void copied_ub(__gm__ int* out, int kibibytes) {
  AscendC::GlobalTensor<int> from;
  from.SetGlobalBuffer(out);
  const AscendC::LocalTensor<int> to(AscendC::TPosition::VECIN, 1024 * kibibytes - 32, 8);
  AscendC::DataCopy(to, from, 8);  // copy
  *out = 1;
}

__global__ __vector__ void buffer_ub(__gm__ int* out, int kibibytes) {
  AscendC::TPipe pipe;
  AscendC::TBuf<AscendC::TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, 1024 * kibibytes);  // buffer
  *out = 1;
}

__global__ __vector__ void allocated_ub(__gm__ int* out, int kibibytes) {
  AscendC::LocalMemAllocator<AscendC::Hardware::UB> allocator;
  const auto words = allocator.Alloc<int>(256 * kibibytes);  // allocate
  words.SetValue(256 * kibibytes - 1, 1);
  *out = words.GetValue(256 * kibibytes - 1);
}

__global__ __vector__ void mixed_ub(__gm__ int* out, int kibibytes) {
  touch(out, kibibytes);
  asc_vf_call<unbounded>(dim3(1), out);
}

// ---- Uninitialised variables ----

struct Sums {
  __aicore__ Sums() {}
  float member;
};

__global__ __vector__ void forgotten(__gm__ int* out, int index) {
  float sum;
  int counts[4];
  Sums sums;
  uint64_t address;
  sum += 1;
  ++counts[0];
  *out = (sum != sum) + 10 * (counts[index] != 0) + 100 * (sums.member != sums.member) +
         1000 * (address == 0);
}

using Kernel = void (*)(int*, int);

template <Kernel kKernel>
void launch(void* out, int number, int dynamic_ub) {
  kKernel<<<1, dynamic_ub, nullptr>>>(static_cast<int*>(out), number);
}

#define KERNEL(name) {#name, launch<name>}
const struct {
  const char* name;
  void (*launch)(void*, int, int);
} kKernels[] = {KERNEL(exact),        KERNEL(huge),      KERNEL(nested),      KERNEL(recursion),
                KERNEL(weightless),   KERNEL(threads),   KERNEL(by_default),  KERNEL(by_bounds),
                KERNEL(by_registers), KERNEL(scalar_ub), KERNEL(copied_ub),   KERNEL(buffer_ub),
                KERNEL(mixed_ub),     KERNEL(forgotten), KERNEL(allocated_ub)};

int main(int count, char** words) {
  const int number = atoi(words[2]);
  if (count > 3) {
    aclrtDeviceSetLimit(strcmp(words[1], "threads") == 0 ? ACL_RT_DEV_LIMIT_SIMT_STACK_SIZE
                                                         : ACL_RT_DEV_LIMIT_SIMD_STACK_SIZE,
                        atoi(words[3]));
  }
  const char* declared = getenv("DYNAMIC_KIB");
  const int dynamic_ub = declared != nullptr ? 1024 * atoi(declared) : 0;
  void* out = nullptr;
  aclrtSetDevice(0);
  aclrtMalloc(&out, 64, ACL_MEM_MALLOC_HUGE_FIRST);
  for (const auto& kernel : kKernels) {
    if (strcmp(kernel.name, words[1]) == 0) {
      kernel.launch(out, number, dynamic_ub);
    }
  }
  int result = 0;
  aclrtSynchronizeDevice();
  aclrtMemcpy(&result, sizeof(result), out, sizeof(result), ACL_MEMCPY_DEVICE_TO_HOST);
  printf("%d", result);
}
