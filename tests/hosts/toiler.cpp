// toiler NPES PE IPPORT INIT_TIMEOUT: passes numbers round a ring, until PE 0 finds a file `stop`.
#include <unistd.h>

#include "examples/example.h"

constexpr int kCount = 4096;

VECTOR_KERNEL void pass(__gm__ int32_t* inbox, __gm__ int32_t* block, __gm__ int32_t* arrived,
                        int round) {
  const int right = (aclshmem_my_pe() + 1) % aclshmem_n_pes();
  aclshmem_int32_put_nbi(inbox, block, kCount, right);
  aclshmem_quiet();
  aclshmemx_signal_op(arrived, round, ACLSHMEM_SIGNAL_SET, right);
  aclshmem_signal_wait_until(arrived, ACLSHMEM_CMP_EQ, round);
}

int main(int, char** argv) {
  ::setlinebuf(stdout);
  std::printf("%d has started\n", ::getpid());
  aclshmemx_init_attr_t attributes{};
  const int pes = attributes.n_pes = std::atoi(argv[1]);
  const int me = attributes.my_pe = std::atoi(argv[2]);
  std::snprintf(attributes.ip_port, sizeof attributes.ip_port, "%s", argv[3]);
  attributes.option_attr.shm_init_timeout = std::atoi(argv[4]);
  attributes.local_mem_size = 16 << 20;
  aclrtStream stream = nullptr;
  REQUIRE_OK(aclInit(nullptr));
  REQUIRE_OK(aclrtSetDevice(me));
  REQUIRE_OK(aclrtCreateStream(&stream));
  REQUIRE_OK(aclshmemx_init_attr(ACLSHMEMX_INIT_WITH_DEFAULT, &attributes));
  std::puts("joined");

  const auto words = [](int count) { return static_cast<int32_t*>(aclshmem_calloc(count, 4)); };
  int32_t* inbox = words(kCount);
  int32_t* block = words(kCount);
  int32_t* arrived = words(kLineBytes);
  int32_t* stop = words(kLineBytes);
  for (int round = 1; aclshmem_int32_g(stop, 0) == 0; ++round) {
    Example::upload(block, std::vector<int32_t>(kCount, round * pes + me));
    pass<<<1, nullptr, stream>>>(inbox, block, arrived, round);
    REQUIRE_OK(aclrtSynchronizeStream(stream));
    require(aclshmem_int32_g(inbox + round % kCount, me) == round * pes + (me + pes - 1) % pes,
            "the neighbour's number");
    aclshmem_barrier_all();
    if (me == 0 && ::access("stop", F_OK) == 0) {
      aclshmem_int32_p(stop, 1, 0);
    }
    aclshmem_barrier_all();
  }
  REQUIRE_OK(aclshmem_finalize());
  std::puts("finished");
}
