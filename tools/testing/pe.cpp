#include <fmt/core.h>

#include "shmemi_host_def.h"
#include "shmsim/testing.h"
#include "tools/testing/pe_process.h"

namespace shmsim::testing {

[[gnu::noinline]] void require(bool success, const char* call) {
  if (!success) {
    const char* why = aclGetRecentErrMsg();
    throw FailureAt(
        Site::returning_to(__builtin_return_address(0)),
        why != nullptr ? fmt::format("{} failed: {}", call, why) : fmt::format("{} failed", call));
  }
}

Pe::Pe(aclshmemx_init_attr_t attributes) : id_(attributes.my_pe), count_(attributes.n_pes) {
  require(aclInit(nullptr) == ACL_SUCCESS, "aclInit");
  require(aclrtSetDevice(id_) == ACL_SUCCESS, "aclrtSetDevice");
  require(aclrtCreateStream(&stream_) == ACL_SUCCESS, "aclrtCreateStream");
  require(aclshmemx_init_attr(ACLSHMEMX_INIT_WITH_DEFAULT, &attributes) == ACLSHMEM_SUCCESS,
          "aclshmemx_init_attr");
  spans_servers_ =
      (g_state.topo_list[0] & g_state.topo_list[count_ - 1] & ACLSHMEM_TRANSPORT_MTE) == 0;
}

void Pe::meet_by_hosts() {
  require(aclrtSynchronizeStream(g_state_host.default_stream) == ACL_SUCCESS,
          "the library's stream");
  require(aclshmemi_control_barrier_all() == ACLSHMEM_SUCCESS, "the hosts' barrier");
}

void Pe::finish() {
  wait_all();
  for (void* block : symmetric_) {
    aclshmem_free(block);
  }
  for (void* block : private_) {
    require(aclrtFree(block) == ACL_SUCCESS, "aclrtFree");
  }
  require(aclshmem_finalize() == ACLSHMEM_SUCCESS, "aclshmem_finalize");
  require(aclrtDestroyStream(stream_) == ACL_SUCCESS, "aclrtDestroyStream");
  require(aclFinalize() == ACL_SUCCESS, "aclFinalize");
}

}  // namespace shmsim::testing
