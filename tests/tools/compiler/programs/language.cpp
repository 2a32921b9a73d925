// Each kernel leaves four words, which are printed.
#include <stdio.h>
#include <string.h>

#include <array>
#include <utility>

#include "acl/acl.h"
#include "shmsim/ascendc/scalar_memory.h"

struct Table {
  int values[20];
};

template <typename T>
__global__ __vector__ void arguments(__gm__ T* words, char small, Table table, half h, double d) {
  words[0] = small;
  words[1] = table.values[19];
  words[2] = static_cast<T>(h);
  words[3] = static_cast<T>(d);
}
template __global__ __vector__ void arguments<int>(__gm__ int*, char, Table, half, double);

inline int side(long /*exact*/) { return 0; }
__aicore__ inline int side(int /*converted*/) { return 1; }
__aicore__ inline int space(__ubuf__ int* /*pointer*/) { return 2; }
__aicore__ constexpr int three() { return 3; }
constexpr int kThree = three();

__global__ __vector__ void twins(__gm__ int* words) {
  words[0] = side(0L);
  words[1] = [] { return side(0L); }();
  words[2] = space(nullptr);
  words[3] = kThree;
}

__global__ __vector__ void buffers(__gm__ int* words) {
  __ubuf__ int first[10];
  __ubuf__ int second[16];
  extern __ubuf__ int sized_at_launch[];
  words[0] = static_cast<int>(reinterpret_cast<uint64_t>(first));
  words[1] = static_cast<int>(reinterpret_cast<uint64_t>(second));
  words[2] = static_cast<int>(reinterpret_cast<uint64_t>(sized_at_launch));
  *reinterpret_cast<__ubuf__ int*>(uint64_t{0}) = 5;
  *(int*)second = 6;
  sized_at_launch[1] = 7;
  words[3] = first[0] + second[0] + sized_at_launch[1];
}

__global__ __vector__ void library(__gm__ int* words) {
  std::array<int, 4> values = {4, 1, 3, static_cast<int>(strlen("shmem"))};
  std::swap(values[0], values[1]);
  memcpy(words, values.data(), sizeof(values));
}

// AtomicAdd is only for dav-3510.
using shmsim::ascendc::AtomicKind;
using shmsim::ascendc::update;

__aicore__ inline void count_core(__gm__ int* words) {
  update(AtomicKind::add, words + (g_coreType == AscendC::AIC ? 0 : 1), 1);
}
__global__ __aicore__ void untyped(__gm__ int* words) { count_core(words); }
[[bisheng::core_ratio(0, 1)]] __aicore__ __global__ void by_ratio(__gm__ int* words) {
  count_core(words);
}
__global__ __mix__(1, 1) void mixed(__gm__ int* words) { count_core(words); }
extern "C" __global__ __aicore__ void in_body(__gm__ int* words) {
  KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY);
  count_core(words);
}

[[block_local]] int own = 5;

__global__ __vector__ void block_locals(__gm__ int* words) {
  own += static_cast<int>(block_idx) + 1;
  update(AtomicKind::add, words + block_idx, own);
  update(AtomicKind::max, words + 3, static_cast<int>(block_num));
}

__global__ __vector__ void doubles(__gm__ int* word) { *word *= 2; }

template <typename Launch>
void show(const char* name, Launch launch) {
  void* words = nullptr;
  int result[4] = {};
  aclrtMalloc(&words, sizeof(result), ACL_MEM_MALLOC_HUGE_FIRST);
  aclrtMemset(words, sizeof(result), 0, sizeof(result));
  launch(static_cast<int*>(words));
  aclrtSynchronizeDevice();
  aclrtMemcpy(result, sizeof(result), words, sizeof(result), ACL_MEMCPY_DEVICE_TO_HOST);
  aclrtFree(words);
  printf("%s: %d %d %d %d\n", name, result[0], result[1], result[2], result[3]);
}

int main() {
  aclrtSetDevice(0);
  Table table = {};
  table.values[19] = 9;
  show("arguments", [&](int* words) { arguments<<<1, nullptr, nullptr>>>(words, 7, table, 3, 2); });
  show("twins", [](int* words) { twins<<<1, 0, nullptr>>>(words); });
  show("buffers", [](int* words) { buffers<<<1, 64, nullptr>>>(words); });
  show("library", [](int* words) { library<<<1>>>(words); });
  show("untyped", [](int* words) { untyped<<<2>>>(words); });
  show("core_ratio", [](int* words) { by_ratio<<<2>>>(words); });
  show("mix", [](int* words) { mixed<<<2>>>(words); });
  show("in body", [](int* words) { in_body<<<2>>>(words); });
  show("block_local", [](int* words) { block_locals<<<3>>>(words); });

  int word = 21;
  void (*const plain)(int*) = doubles;
  plain(&word);
  printf("plain call: %d\n", word);
}
