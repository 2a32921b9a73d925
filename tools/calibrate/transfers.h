// One core's transfers between the first PE and the last, and its prefetches.
#pragma once

#include "tools/calibrate/bench.h"

namespace calibrate {

enum class Way : uint32_t { kMteGet, kSdmaGet, kSdmaPut, kRoceGet, kRocePut };

struct Transfers {
  Way way;
  uint32_t bytes;
  uint32_t count;
  bool await_each;
};

constexpr uint32_t kStagingBytes = 4 * kKiB;

__aicore__ inline __ubuf__ uint8_t* staging() {
  return reinterpret_cast<__ubuf__ uint8_t*>(uint64_t{0});
}

__aicore__ inline void start_transfer(Way way, GM_ADDR to, GM_ADDR from, uint32_t bytes, int peer) {
  switch (way) {
    case Way::kMteGet:
      return aclshmemx_mte_get_nbi(to, from, staging(), kStagingBytes, bytes, peer, EVENT_ID0);
    case Way::kSdmaGet:
      return aclshmemx_sdma_get_nbi(to, from, staging(), kStagingBytes, bytes, peer, EVENT_ID0);
    case Way::kSdmaPut:
      return aclshmemx_sdma_put_nbi(to, from, staging(), kStagingBytes, bytes, peer, EVENT_ID0);
    case Way::kRoceGet:
      return aclshmemx_roce_get_nbi(to, from, staging(), bytes, peer, EVENT_ID0);
    case Way::kRocePut:
      return aclshmemx_roce_put_nbi(to, from, staging(), bytes, peer, EVENT_ID0);
  }
}

__aicore__ inline void await_transfers(Way way, int peer) {
  if (way == Way::kMteGet) {
    order<HardEvent::MTE3_MTE2>();
  } else if (way == Way::kSdmaGet || way == Way::kSdmaPut) {
    aclshmemx_sdma_quiet(staging(), kStagingBytes, EVENT_ID0);
  } else {
    aclshmemx_roce_quiet(peer, staging(), EVENT_ID0);
  }
}

__global__ __vector__ void transfer(GM_ADDR to, GM_ADDR from, Transfers plan) {
  const int peer = aclshmem_n_pes() - 1;
  for (uint32_t done = 1; done <= plan.count && aclshmem_my_pe() == 0; ++done) {
    start_transfer(plan.way, to, from, plan.bytes, peer);
    if (plan.await_each || done == plan.count) {
      await_transfers(plan.way, peer);
    }
  }
}

// The mean time of one.
inline double transfers(const Bench& bench, Transfers plan) {
  const Buffer to(plan.bytes, Buffer::kSymmetric);
  const Buffer from(plan.bytes, Buffer::kSymmetric);
  return bench.microseconds_of([&] {
    transfer<<<1, nullptr, bench.stream>>>(to.get(), from.get(), plan);
  }) / plan.count;
}

inline double awaited_reads(const Bench& bench, Way way, uint32_t bytes) {
  return transfers(bench, {way, bytes, 8 * kMiB / bytes, true});
}

inline double queued_blocks(const Bench& bench, Way way) {
  return transfers(bench, {way, 2 * kMiB, 64, false});
}

// 64 and 32 MiB, by one core or by one each.
__global__ __vector__ void prefetch_two(GM_ADDR start) {
  for (uint32_t part = GetBlockIdx(); part < 2; part += GetBlockNum()) {
    aclshmemx_cmo_nbi(start + part * 64 * kMiB, (64 * kMiB) >> part,
                      ACLSHMEMCMOTYPE::CMO_TYPE_PREFETCH, staging(), kStagingBytes, EVENT_ID0);
  }
  aclshmemx_sdma_quiet(staging(), kStagingBytes, EVENT_ID0);
}

inline double prefetch(const Bench& bench, uint32_t cores, bool resident) {
  const Buffer weights(96 * kMiB);
  const auto launch = [&] { prefetch_two<<<cores, nullptr, bench.stream>>>(weights.get()); };
  if (resident) {
    launch();
  }
  return bench.microseconds_of(launch);
}

}  // namespace calibrate
