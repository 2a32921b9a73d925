// Latency and bandwidth of puts and gets from one core of PE 0 to the last PE, by MTE and by SDMA.
// The kernel reads the chip's counter, so under shmsim the table is in simulated time: it shows the
// cost model, and is the same on every machine. SIZE is the largest transfer, in floats.
#include "example.h"

constexpr int kRepeats = 4;
constexpr double kTicksPerMicrosecond = 50;  // On A2 and A3.
constexpr uint32_t kStagingBytes = 16 << 10;

enum Method { kMtePut, kMteGet, kSdmaPut, kSdmaGet, kMethods };

__aicore__ inline void transfer(int method, __gm__ float* to, __gm__ float* from, int count,
                                int peer) {
  auto* staging = reinterpret_cast<__ubuf__ float*>(uint64_t{0});
  if (method == kMtePut) {
    aclshmemx_mte_put_nbi(to, from, staging, kStagingBytes, count, peer, EVENT_ID0);
  } else if (method == kMteGet) {
    aclshmemx_mte_get_nbi(to, from, staging, kStagingBytes, count, peer, EVENT_ID0);
  } else if (method == kSdmaPut) {
    aclshmemx_sdma_put_nbi(to, from, staging, kStagingBytes, count, peer, EVENT_ID0);
  } else {
    aclshmemx_sdma_get_nbi(to, from, staging, kStagingBytes, count, peer, EVENT_ID0);
  }
  // Without these the clock would only time the issuing of the transfer.
  if (method == kMtePut || method == kMteGet) {
    aclshmemx_mte_quiet();
  } else {
    aclshmemx_sdma_quiet(staging, kStagingBytes, EVENT_ID0);
  }
}

// Each engine puts the input into a remote buffer of its own, and gets it back into `echoes`.
VECTOR_KERNEL void measure(__gm__ int64_t* ticks, __gm__ float* echoes, __gm__ float* remote,
                           __gm__ float* input, int count) {
  const int peer = aclshmem_n_pes() - 1;
  for (int method = 0; method < kMethods; ++method) {
    const int offset = method / 2 * count;
    const bool put = method == kMtePut || method == kSdmaPut;
    const int64_t start = AscendC::GetSystemCycle();
    for (int repeat = 0; repeat < kRepeats; ++repeat) {
      transfer(method, (put ? remote : echoes) + offset, put ? input : remote + offset, count,
               peer);
    }
    ticks[method] = AscendC::GetSystemCycle() - start;
  }
}

int main(int argc, char** argv) {
  Example job(argc, argv, 1 << 20, ACLSHMEM_DATA_OP_MTE | ACLSHMEM_DATA_OP_SDMA);
  float* input = job.device(samples(job.me, job.size));
  float* echoes = job.device(std::vector<float>(2 * job.size));
  int64_t* ticks = job.device(std::vector<int64_t>(kMethods));
  float* remote = job.symmetric<float>(2 * job.size);

  if (job.me == 0) {
    std::printf("%10s %17s %17s %17s %17s\n", "", "MTE put", "MTE get", "SDMA put", "SDMA get");
    std::printf("%10s", "bytes");
    for (int method = 0; method < kMethods; ++method) {
      std::printf(" %9s %7s", "us", "GB/s");
    }
    for (int count = 1; count <= job.size; count *= 2) {
      measure<<<1, nullptr, job.stream>>>(ticks, echoes, remote, input, count);
      const size_t bytes = count * sizeof(float);
      std::printf("\n%10zu", bytes);
      for (const int64_t total : job.download(ticks, kMethods)) {
        const double microseconds = total / kTicksPerMicrosecond / kRepeats;
        std::printf(" %9.2f %7.2f", microseconds, bytes / microseconds / 1e3);
      }
      job.expect(echoes, 2 * count, [&](int i) { return sample(0, i % count); });
    }
    std::printf("\n");
  }
  return job.finish("benchmark");
}
