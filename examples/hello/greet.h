// What each PE does in every bootstrap mode: join, pass its number to the right, and leave.
#pragma once

#include <cstdint>
#include <cstdio>

#include "../require.h"
#include "acl/acl.h"
#include "shmem.h"

constexpr uint64_t kHeapBytes = 16 << 20;

inline int greet(aclshmemx_bootstrap_t mode, aclshmemx_init_attr_t attributes) {
  REQUIRE_OK(aclInit(nullptr));
  REQUIRE_OK(aclrtSetDevice(attributes.my_pe));
  REQUIRE_OK(aclshmemx_init_attr(mode, &attributes));
  const int me = aclshmem_my_pe();
  const int pes = aclshmem_n_pes();

  auto* inbox = static_cast<int32_t*>(aclshmem_malloc(sizeof(int32_t)));
  require(inbox != nullptr, "aclshmem_malloc");
  aclshmem_int32_p(inbox, me, (me + 1) % pes);
  // The host's `p` only queues the store. The barrier completes it, and waits for the others'.
  aclshmem_barrier_all();
  const int32_t sender = aclshmem_int32_g(inbox, me);
  std::printf("Hello from PE %d of %d, greeted by PE %d\n", me, pes, sender);

  aclshmem_free(inbox);
  REQUIRE_OK(aclshmem_finalize());
  REQUIRE_OK(aclrtResetDevice(me));
  REQUIRE_OK(aclFinalize());
  return sender == (me + pes - 1) % pes ? EXIT_SUCCESS : EXIT_FAILURE;
}
