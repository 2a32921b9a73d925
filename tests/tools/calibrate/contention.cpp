// Cores and PEs that compete for something, and the times that they see.
// Usage: contention NPES PE IPPORT incast|any|prefetch
#include <chrono>
#include <string_view>
#include <vector>

#include "tools/calibrate/transfers.h"

namespace calibrate {

constexpr uint32_t kShare = 256 * kKiB;
constexpr uint32_t kSenders = 16;  // Cores per PE: enough to ask more of the port than it has.
constexpr uint32_t kLineWords = 8;

__aicore__ inline void record(GM_ADDR results, uint32_t line, int64_t value) {
  const GlobalTensor<int64_t> word = tensor_at<int64_t>(results)[line * kLineWords];
  *word.GetPhyAddr(0) = value;
  DataCacheCleanAndInvalid<int64_t, CacheLine::SINGLE_CACHE_LINE>(word);
}

__aicore__ inline void send_share(GM_ADDR inbox, uint32_t bytes) {
  GM_ADDR share = inbox + (aclshmem_my_pe() * kSenders + GetBlockIdx()) * kShare;
  aclshmemx_mte_put_nbi(share, share, staging(), kStagingBytes, bytes, 0, EVENT_ID0);
  aclshmem_quiet();
}

__global__ __vector__ void incast(GM_ADDR inbox, GM_ADDR results) {
  const int64_t start = GetSystemCycle();
  if (aclshmem_my_pe() != 0) {
    send_share(inbox, kShare);
  }
  record(results, GetBlockIdx(), GetSystemCycle() - start);
}

// Later PEs send less, so PE 0 should hear from them first. It records whom it heard, and when.
__global__ __vector__ void wait_for_any(GM_ADDR inbox, GM_ADDR signals, GM_ADDR results) {
  const int pes = aclshmem_n_pes();
  auto* const flags = reinterpret_cast<__gm__ int32_t*>(signals);
  if (const int pe = aclshmem_my_pe(); pe != 0) {
    send_share(inbox, kShare / pes * (pes - pe));
    aclshmemx_signal_op(flags + pe, 1, ACLSHMEM_SIGNAL_ADD, 0);
    return;
  }
  auto* const heard = reinterpret_cast<__gm__ int*>(inbox);
  const int64_t start = GetSystemCycle();
  for (int turn = 0; turn < pes - 1; ++turn) {
    const size_t sender = aclshmem_int32_wait_until_any(flags, pes, heard, ACLSHMEM_CMP_EQ, 1);
    heard[sender] = 1;
    record(results, 2 * turn, static_cast<int64_t>(sender));
    record(results, 2 * turn + 1, GetSystemCycle() - start);
  }
}

// Each core prefetches its part of one block, and then reads its part of another or of the same.
__global__ __vector__ void prefetch_and_read(GM_ADDR warmed, GM_ADDR read, GM_ADDR results) {
  constexpr uint32_t kCopy = 32 * kKiB;
  SyncAll();  // Or the cores that start first have the prefetcher to themselves.
  const int64_t start = GetSystemCycle();
  aclshmemx_cmo_nbi(warmed + GetBlockIdx() * kMiB, kMiB, ACLSHMEMCMOTYPE::CMO_TYPE_PREFETCH,
                    staging(), kStagingBytes, EVENT_ID0);
  aclshmemx_sdma_quiet(staging(), kStagingBytes, EVENT_ID0);
  const int64_t prefetched = GetSystemCycle();
  for (uint32_t done = 0; done < kMiB; done += kCopy) {
    DataCopy(LocalTensor<uint8_t>(TPosition::VECIN, 0, kCopy),
             tensor_at<uint8_t>(read)[GetBlockIdx() * kMiB + done], kCopy);
    order<HardEvent::MTE2_S>();
  }
  record(results, 2 * GetBlockIdx() + 1, GetSystemCycle() - prefetched);
  record(results, 2 * GetBlockIdx(), prefetched - start);
}

// One line: the PE, the nanoseconds on the host's clock, and the kernel's results.
template <typename Launch>
void report(const Bench& bench, uint32_t count, Launch launch) {
  std::vector<int64_t> words(count * kLineWords);
  const size_t bytes = words.size() * sizeof(int64_t);
  const Buffer results(bytes);
  aclrtMemset(results.get(), bytes, 0, bytes);
  aclshmem_barrier_all();
  const auto start = std::chrono::steady_clock::now();
  launch(results.get());
  require(aclrtSynchronizeStream(bench.stream) == ACL_SUCCESS, "the kernel");
  const std::chrono::nanoseconds elapsed = std::chrono::steady_clock::now() - start;
  aclrtMemcpy(words.data(), bytes, results.get(), bytes, ACL_MEMCPY_DEVICE_TO_HOST);
  std::printf("%d %ld", bench.pe, elapsed.count());
  for (uint32_t line = 0; line < count; ++line) {
    std::printf(" %ld", words[line * kLineWords]);
  }
  std::printf("\n");
}

void compete(const Bench& bench, std::string_view mode) {
  constexpr uint32_t kCores = 40;
  const size_t inbox_bytes = size_t{kShare} * kSenders * bench.pes;
  const Buffer inbox(inbox_bytes, Buffer::kSymmetric);
  const Buffer signals(kKiB, Buffer::kSymmetric);
  aclrtMemset(inbox.get(), inbox_bytes, 0, inbox_bytes);
  aclrtMemset(signals.get(), kKiB, 0, kKiB);
  if (mode == "incast") {
    report(bench, kSenders, [&](uint8_t* results) {
      incast<<<kSenders, nullptr, bench.stream>>>(inbox.get(), results);
    });
  } else if (mode == "any") {
    report(bench, 2 * (bench.pes - 1), [&](uint8_t* results) {
      wait_for_any<<<1, nullptr, bench.stream>>>(inbox.get(), signals.get(), results);
    });
  } else {
    for (const uint32_t offset : {kCores * kMiB, 0U}) {
      const Buffer block(2 * kCores * kMiB);
      report(bench, 2 * kCores, [&](uint8_t* results) {
        prefetch_and_read<<<kCores, nullptr, bench.stream>>>(block.get() + offset, block.get(),
                                                             results);
      });
    }
  }
}

}  // namespace calibrate

int main(int argc, char** argv) {
  using namespace calibrate;
  require(argc == 5, "reading the arguments");
  const Bench bench = start(std::atoi(argv[1]), std::atoi(argv[2]), argv[3]);
  compete(bench, argv[4]);
  return stop(bench);
}
