// kernels TURNS: runs kernels that each have one plain bound, and prints each one's name and its
// time by ACL's events, in microseconds.
#include <cstdio>
#include <cstdlib>

#include "acl/acl.h"
#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t kTile = 8192;
constexpr uint32_t kTiles = 64;
constexpr uint32_t kBlocks = 4;

__aicore__ inline LocalTensor<float> tile(uint32_t number) {
  return {TPosition::VECCALC, number * kTile * static_cast<uint32_t>(sizeof(float)), kTile};
}

__global__ __vector__ void loads(__gm__ float* data, uint32_t turns) {
  GlobalTensor<float> global;
  global.SetGlobalBuffer(data + GetBlockIdx() * kTiles * kTile);
  for (uint32_t turn = 0; turn < turns; ++turn) {
    DataCopy(tile(0), global[turn % kTiles * kTile], kTile);  // 读入
  }
}

template <int kValue, typename Element>
__global__ __vector__ void computes(uint32_t turns) {
  for (uint32_t turn = 0; turn < turns; ++turn) {
    Duplicate(tile(0), Element{kValue}, kTile);
    Exp(tile(1), tile(2), kTile);
  }
}

__global__ __mix__(1, 2) void waits(uint32_t turns) {
  if ASCEND_IS_AIV {
    for (uint32_t turn = 0; GetBlockIdx() == 0 && turn < turns; ++turn) {
      Abs(tile(1), tile(2), kTile);
    }
    PipeBarrier<PIPE_ALL>();
    SyncAll();
  }
}

__global__ __vector__ void idles() {}

int main(int, char** argv) {
  const auto turns = static_cast<uint32_t>(std::atoi(argv[1]));
  void* data = nullptr;
  aclrtStream stream = nullptr;
  aclrtEvent start = nullptr;
  aclrtEvent end = nullptr;
  if (aclInit(nullptr) != 0 || aclrtSetDevice(0) != 0 || aclrtCreateStream(&stream) != 0 ||
      aclrtCreateEvent(&start) != 0 || aclrtCreateEvent(&end) != 0 ||
      aclrtMalloc(&data, sizeof(float) * kBlocks * kTiles * kTile, ACL_MEM_MALLOC_HUGE_FIRST) !=
          0) {
    return 1;
  }
  const auto time = [&](const char* name, auto launch) {
    float milliseconds = 0;
    aclrtRecordEvent(start, stream);
    launch();
    aclrtRecordEvent(end, stream);
    aclrtSynchronizeStream(stream);
    aclrtEventElapsedTime(&milliseconds, start, end);
    std::printf("%s %f\n", name, milliseconds * 1000);
  };
  time("loads", [&] { loads<<<kBlocks, nullptr, stream>>>(static_cast<float*>(data), turns); });
  time("computes", [&] { computes<1, float><<<kBlocks, nullptr, stream>>>(turns); });
  time("waits", [&] { waits<<<kBlocks, nullptr, stream>>>(turns); });
  time("idles", [&] { idles<<<kBlocks, nullptr, stream>>>(); });
  return 0;
}
