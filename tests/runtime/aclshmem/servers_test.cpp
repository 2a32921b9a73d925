// What cannot work between servers is an error in a plain run.
#include "device/settings/settings.h"
#include "tests/runtime/aclshmem/kernels.h"
#include "tests/support/expectations.h"
#include "tests/support/jobs.h"

namespace shmsim::test {
namespace {

testing::Job on_servers_of(const char* pes) {
  return testing::Job()
      .pes(3)
      .engines(ACLSHMEM_DATA_OP_ROCE)
      .set("SHMSIM_PES_PER_SERVER", pes)
      .check(false);
}

constexpr int kCopyLine = __LINE__ + 9;
ACLSHMEM_GLOBAL_VECTOR void touch_last_pe(__gm__ int32_t* block, int how) {
  if (aclshmem_my_pe() != 1) {
    return;
  }
  auto* far = static_cast<__gm__ int32_t*>(aclshmem_roce_ptr(block, 2));
  AscendC::GlobalTensor<int32_t> tensor;
  tensor.SetGlobalBuffer(far);
  if (how == 0) {
    AscendC::DataCopy(AscendC::LocalTensor<int32_t>(AscendC::TPosition::VECIN, 0, 8), tensor, 8);
  } else if (how == 1) {
    *block = *far;
  } else {
    *far = 1;
  }
}

TEST(Servers, OnlyAPeOnTheSameOneCanBeTouchedDirectly) {
  for (const int how : {0, 1, 2}) {
    const auto body = [&](testing::Pe& pe) {
      touch_last_pe<<<1, nullptr, pe.stream()>>>(pe.symmetric<int32_t>(8).data(), how);
    };
    on_servers_of("3").run(body);
    on_servers_of("2").expect_finding("unsupported", kCopyLine + 2 * how).run(body);
  }
}

// The parent sees only what a PE prints, and a warning would satisfy `expect_finding` too.
Result run_plainly(const std::function<void(int32_t*)>& body) {
  const FreePort port;
  std::vector<Process> pes;
  for (int pe = 0; pe < 3; ++pe) {
    pes.emplace_back([&] {
      setenv("SHMSIM_PES_PER_SERVER", "2", 1);
      reload_settings();
      aclshmemx_init_attr_t attributes{.my_pe = pe, .n_pes = 3, .local_mem_size = 2 << 20};
      attributes.option_attr.data_op_engine_type = ACLSHMEM_DATA_OP_ROCE;
      port.ip_port().copy(attributes.ip_port, sizeof attributes.ip_port - 1);
      aclrtSetDevice(pe);
      aclshmemx_init_attr(ACLSHMEMX_INIT_WITH_DEFAULT, &attributes);
      body(static_cast<int32_t*>(aclshmem_malloc(64)));
      aclrtSynchronizeStream(nullptr);
      std::exit(aclshmem_finalize());
      return 0;
    });
  }
  return finish_all(pes)[0];
}

ACLSHMEM_GLOBAL_VECTOR void put_to_first_pes(__gm__ int32_t* to, __gm__ int32_t* from, int pes) {
  for (int pe = 1; aclshmem_my_pe() == 0 && pe < pes; ++pe) {
    aclshmem_int32_put(to, from, 8, pe);
  }
}

TEST(Servers, AWarningForANearPeerDoesNotHideTheErrorForAFarOne) {
  for (const int pes : {2, 3}) {
    const Result result = run_plainly([&](int32_t* block) {
      void* own = nullptr;
      aclrtMalloc(&own, 64, ACL_MEM_MALLOC_NORMAL_ONLY);
      put_to_first_pes<<<1, nullptr, nullptr>>>(block, static_cast<int32_t*>(own), pes);
    });
    EXPECT_TRUE(says(result, {"warning", "[not-symmetric]"}));
    EXPECT_EQ(bool(says(result, {"error", "[not-symmetric]"})), pes == 3) << result;
    EXPECT_EQ(result.status, pes == 3 ? 66 : 0) << result;
  }
}

TEST(Servers, NoDirectBarrierSpansThem) {
  EXPECT_EQ(run_plainly([](int32_t*) { aclshmem_barrier_all(); }).status, 66);
}

TEST(HostTransfers, Of4GiBAreAnErrorAsCardsCutThemShort) {
  const Result result = run_plainly([](int32_t* block) {
    if (aclshmem_my_pe() == 0) {
      aclshmem_putmem(block, block, uint64_t{1} << 32, 1);
    }
  });
  EXPECT_TRUE(says(result, {"error", "4 GiB or more"}));
}

}  // namespace
}  // namespace shmsim::test
