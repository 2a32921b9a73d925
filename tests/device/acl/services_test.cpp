// What SHMEM gets from ACL, as a job of one PE sees it.
#include <cstring>
#include <thread>

#include "shmem.h"
#include "tests/device/acl/fixture.h"
#include "tests/support/jobs.h"

namespace shmsim::test {
namespace {

std::int32_t* start_shmem(const FreePort& port) {
  aclshmemx_init_attr_t attributes{};
  attributes.n_pes = 1;
  attributes.local_mem_size = 2 << 20;
  std::strcpy(attributes.ip_port, port.ip_port().c_str());
  EXPECT_EQ(aclshmemx_init_attr(ACLSHMEMX_INIT_WITH_DEFAULT, &attributes), 0);
  return static_cast<std::int32_t*>(aclshmem_calloc(1, sizeof(std::int32_t)));
}

TEST_F(Acl, ShmemStartsAgainAfterAReset) {
  const FreePort port;
  expect_in_child([&] {
    for (const std::int32_t value : {3, 4}) {
      new_stream();
      std::int32_t* word = start_shmem(port);
      aclshmem_int32_p(word, value, 0);
      aclshmem_barrier_all();
      EXPECT_EQ(aclshmem_int32_g(word, 0), value);
      EXPECT_EQ(aclshmem_finalize(), 0);
      EXPECT_OK(aclrtResetDevice(0));
      EXPECT_OK(aclrtSetDevice(0));
    }
  });
}

TEST_F(Acl, WorkThatIsGivenUpLetsShmemFinalize) {
  const FreePort port;
  expect_in_child([&] {
    std::int32_t* word = start_shmem(port);
    aclrtStream stuck = new_stream();
    aclshmemx_signal_wait_until_on_stream(word, ACLSHMEM_CMP_EQ, 1, stuck);
    aclshmemx_barrier_all_on_stream(stuck);
    EXPECT_EQ(aclrtSynchronizeStreamWithTimeout(stuck, 1), 507046);
    EXPECT_OK(aclrtDestroyStreamForce(stuck));
    EXPECT_EQ(aclshmem_finalize(), 0);
  });
}

TEST_F(Acl, ShmemCallsThatUseTheDeviceNeedAContext) {
  const FreePort port;
  const Result result = in_child([&] {
    std::int32_t* word = start_shmem(port);
    std::thread([&] {
      aclshmem_my_pe();
      aclshmem_int32_p(word, 1, 0);
      aclshmem_int32_g(word, 0);
      aclshmem_barrier_all();
      aclshmem_calloc(1, 4);
    }).join();
  });
  EXPECT_EQ(result.status, 66) << result;
  for (const std::string call : {"int32_p", "int32_g", "barrier_all", "calloc"}) {
    EXPECT_TRUE(contains(result.err, call + " on a thread that has no context")) << result;
  }
  EXPECT_FALSE(contains(result.err, "my_pe on a thread")) << result;
}

}  // namespace
}  // namespace shmsim::test
