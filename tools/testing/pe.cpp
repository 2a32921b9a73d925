#include <stdexcept>

#include "shmsim/testing.h"

namespace shmsim::testing {

void require(bool success, const char* call) {
  if (!success) {
    throw std::runtime_error(std::string(call) + " failed");
  }
}

Pe::Pe(aclshmemx_init_attr_t attributes) : id_(attributes.my_pe), count_(attributes.n_pes) {
  require(aclInit(nullptr) == ACL_SUCCESS, "aclInit");
  require(aclrtSetDevice(id_) == ACL_SUCCESS, "aclrtSetDevice");
  require(aclrtCreateStream(&stream_) == ACL_SUCCESS, "aclrtCreateStream");
  require(aclshmemx_init_attr(ACLSHMEMX_INIT_WITH_DEFAULT, &attributes) == ACLSHMEM_SUCCESS,
          "aclshmemx_init_attr");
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
