#include "kernel_operator.h"
#include "shmem.h"
#include "shmsim/testing.h"

__aicore__ inline int right_neighbour() { return (aclshmem_my_pe() + 1) % aclshmem_n_pes(); }

__global__ __vector__ void pass_on(__gm__ int* inbox) {
  __ubuf__ int tile[8];
  tile[0] = FIRST + aclshmem_my_pe();
  AscendC::SetFlag<AscendC::HardEvent::S_MTE3>(EVENT_ID0);
  AscendC::WaitFlag<AscendC::HardEvent::S_MTE3>(EVENT_ID0);
  aclshmem_int32_put_nbi(inbox, tile, 1, right_neighbour());
  aclshmem_quiet();
}

SHMSIM_TEST(Ring, PassesANumberOn, pes(3)) {
  // The function of this name that kernels call returns nothing.
  ASSERT_EQ(aclshmemx_set_mte_config(1024, 1024, 0), 0);
  auto inbox = pe.symmetric<int>(1);
  pass_on<<<1, nullptr, pe.stream()>>>(inbox.data());
  pe.wait_all();
  EXPECT_EQ(inbox.read().front(), FIRST + pe.left());
}
