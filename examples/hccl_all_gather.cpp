// An all-gather through HCCL's windows, without SHMEM. Each rank writes its block into every peer's
// input window, raises a flag in the peer's output window, and then collects what has arrived.
#include <netdb.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstdio>
#include <numeric>
#include <string>
#include <thread>
#include <vector>

#include "hccl/hccl.h"
#include "kernel_operator.h"
#include "kernel_tiling/kernel_tiling.h"
#include "require.h"

constexpr uint32_t kCount = 1024;  // Of int32_t, from each rank.
constexpr uint32_t kFlagWords = 8;
constexpr uint32_t kFlagStride =
    128;  // Words; flags of different writers share no block of 512 bytes.

__aicore__ inline AscendC::GlobalTensor<int32_t> words_at(GM_ADDR address, uint32_t first) {
  AscendC::GlobalTensor<int32_t> tensor;
  tensor.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t*>(address) + first);
  return tensor;
}

// Core i deals with rank i. Windows start as zeros and keep their contents, so `round` counts
// from 1.
__global__ __vector__ void all_gather(GM_ADDR context, GM_ADDR in, GM_ADDR out, int32_t round) {
  using namespace AscendC;
  Hccl<> hccl;
  hccl.InitV2(context, nullptr);
  const uint32_t self = hccl.GetRankId();
  const uint32_t peer = GetBlockIdx();
  const LocalTensor<int32_t> data(TPosition::VECCALC, 0, kCount);
  const LocalTensor<int32_t> flag(TPosition::VECCALC, kCount * sizeof(int32_t), kFlagWords);

  DataCopy(data, words_at(in, 0), kCount);
  Duplicate(flag, round, kFlagWords);
  PipeBarrier<PIPE_ALL>();
  DataCopy(words_at(hccl.GetWindowsInAddr(peer), self * kCount), data, kCount);
  PipeBarrier<PIPE_ALL>();  // The flag must not overtake the data.
  DataCopy(words_at(hccl.GetWindowsOutAddr(peer), self * kFlagStride), flag, kFlagWords);
  do {
    PipeBarrier<PIPE_ALL>();
    DataCopy(flag, words_at(hccl.GetWindowsOutAddr(self), peer * kFlagStride), kFlagWords);
    PipeBarrier<PIPE_ALL>();
  } while (flag.GetValue(0) != round);
  DataCopy(data, words_at(hccl.GetWindowsInAddr(self), peer * kCount), kCount);
  PipeBarrier<PIPE_ALL>();
  DataCopy(words_at(out, peer * kCount), data, kCount);
}

// "tcp://HOST:PORT", where an IPv6 address has brackets.
static addrinfo* resolve(const std::string& ip_port) {
  const size_t start = ip_port.find_first_not_of("/[", ip_port.find('/'));
  const size_t colon = ip_port.rfind(':');
  const std::string host = ip_port.substr(start, std::min(colon, ip_port.find(']')) - start);
  addrinfo wanted{};
  wanted.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  require(getaddrinfo(host.c_str(), &ip_port[colon + 1], &wanted, &found) == 0, "finding rank 0");
  return found;
}

// Real programs send it by MPI or torch.distributed. This uses the job's address.
static HcclRootInfo share_root_info(int ranks, int rank, const std::string& ip_port) {
  addrinfo* address = resolve(ip_port);
  const int door = socket(address->ai_family, SOCK_STREAM, 0);
  HcclRootInfo root;
  if (rank == 0) {
    REQUIRE_OK(HcclGetRootInfo(&root));
    const int yes = 1;
    setsockopt(door, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    require(bind(door, address->ai_addr, address->ai_addrlen) == 0 && listen(door, ranks) == 0,
            "listening");
    for (int peer = 1; peer < ranks; ++peer) {
      const int line = accept(door, nullptr, nullptr);
      require(write(line, &root, sizeof root) == sizeof root, "sending the root information");
      close(line);
    }
  } else {
    while (connect(door, address->ai_addr, address->ai_addrlen) != 0) {
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    require(recv(door, &root, sizeof root, MSG_WAITALL) == sizeof root,
            "receiving the root information");
  }
  close(door);
  freeaddrinfo(address);
  return root;
}

int main(int count, char** words) {
  if (count < 4) {
    std::fprintf(stderr, "usage: %s NPES PE IPPORT\n", words[0]);
    return 2;
  }
  const int ranks = std::stoi(words[1]);
  const int rank = std::stoi(words[2]);
  const HcclRootInfo root = share_root_info(ranks, rank, words[3]);
  aclrtStream stream = nullptr;
  HcclComm comm = nullptr;
  void* context = nullptr;
  REQUIRE_OK(aclInit(nullptr));
  REQUIRE_OK(aclrtSetDevice(0));
  REQUIRE_OK(aclrtCreateStream(&stream));
  REQUIRE_OK(HcclCommInitRootInfo(ranks, &root, rank, &comm));
  Mc2InitTiling tiling{};
  REQUIRE_OK(HcclAllocComResourceByTiling(comm, stream, &tiling, &context));

  const size_t bytes = kCount * sizeof(int32_t);
  uint8_t* in = nullptr;
  uint8_t* out = nullptr;
  REQUIRE_OK(aclrtMalloc((void**)&in, bytes, ACL_MEM_MALLOC_HUGE_FIRST));
  REQUIRE_OK(aclrtMalloc((void**)&out, ranks * bytes, ACL_MEM_MALLOC_HUGE_FIRST));
  std::vector<int32_t> expected(ranks * kCount);
  std::vector<int32_t> gathered(expected.size());
  for (int32_t round = 1; round <= 2; ++round) {
    std::iota(expected.begin(), expected.end(), round);
    REQUIRE_OK(aclrtMemcpy(in, bytes, &expected[rank * kCount], bytes, ACL_MEMCPY_HOST_TO_DEVICE));
    all_gather<<<ranks, nullptr, stream>>>(static_cast<uint8_t*>(context), in, out, round);
    // No rank may write the next round into a window that is still being read.
    REQUIRE_OK(HcclBarrier(comm, stream));
    REQUIRE_OK(aclrtSynchronizeStream(stream));
    REQUIRE_OK(
        aclrtMemcpy(gathered.data(), ranks * bytes, out, ranks * bytes, ACL_MEMCPY_DEVICE_TO_HOST));
    require(gathered == expected, "the comparison with the host");
  }
  std::printf("PE %d: ok\n", rank);
  REQUIRE_OK(HcclCommDestroy(comm));
  return 0;
}
