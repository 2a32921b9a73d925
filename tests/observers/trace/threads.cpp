// threads PES PE ADDRESS WORDS: SIMT threads of PE 0 copy words to the next PE, and count them.
#include <cstdlib>
#include <cstring>

#include "acl/acl.h"
#include "kernel_operator.h"
#include "shmem.h"
#include "simt_api/asc_simt.h"

constexpr uint32_t kBlocks = 4;
constexpr uint32_t kThreads = 512;

__simt_vf__ inline void send_words(__gm__ int32_t* to, __gm__ int32_t* from, __gm__ int32_t* count,
                                   __ubuf__ int32_t* own_count, uint32_t first, uint32_t words) {
  for (uint32_t word = first + threadIdx.x; word < words; word += kBlocks * kThreads) {
    const int32_t value = from[word];
    to[word] = value;
    asc_atomic_add(count, 1);
    asc_atomic_add(own_count, 1);
  }
}

__global__ __vector__ void send(__gm__ int32_t* data, __gm__ int32_t* count, uint32_t words) {
  auto* to = static_cast<__gm__ int32_t*>(aclshmem_ptr(data, 1));
  const auto first = static_cast<uint32_t>(AscendC::GetBlockIdx()) * kThreads;
  __ubuf__ int32_t own_count[1];
  own_count[0] = 0;
  asc_vf_call<send_words>(dim3(kThreads), to, data, count, own_count, first, words);
}

int main(int, char** argv) {
  aclshmemx_init_attr_t job{};
  job.n_pes = std::atoi(argv[1]);
  job.my_pe = std::atoi(argv[2]);
  std::strncpy(job.ip_port, argv[3], sizeof job.ip_port - 1);
  job.local_mem_size = 1 << 24;
  const auto words = static_cast<uint32_t>(std::atoi(argv[4]));
  if (aclrtSetDevice(job.my_pe) != 0 ||
      aclshmemx_init_attr(ACLSHMEMX_INIT_WITH_DEFAULT, &job) != 0) {
    return 1;
  }
  auto* data = static_cast<int32_t*>(aclshmem_calloc(words, sizeof(int32_t)));
  auto* count = static_cast<int32_t*>(aclshmem_calloc(1, sizeof(int32_t)));
  if (job.my_pe == 0) {
    send<<<kBlocks, nullptr, nullptr>>>(data, count, words);
  }
  aclrtSynchronizeDevice();
  return aclshmem_finalize();
}
