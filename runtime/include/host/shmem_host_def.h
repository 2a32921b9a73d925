// Status codes, and what a PE needs to join a job.
#pragma once

#include <limits.h>
#include <stdint.h>
#include <stdlib.h>

#include "host_device/shmem_common_types.h"

#define ACLSHMEM_MAJOR_VERSION 1
#define ACLSHMEM_MINOR_VERSION 1
#define ACLSHMEM_VENDOR_MAJOR_VER 1
#define ACLSHMEM_VENDOR_MINOR_VER 1
#define ACLSHMEM_VENDOR_PATCH_VER 1
#define ACLSHMEM_MAX_NAME_LEN 256
#define ACLSHMEM_MAX_IP_PORT_LEN 64

constexpr uint16_t ACLSHMEM_UNIQUE_ID_INNER_LEN = 124;
constexpr int DEFAULT_TIMEOUT = 120;  // Seconds.

using Result = int32_t;

enum aclshmem_error_code_t : int {
  ACLSHMEM_SUCCESS = 0,
  ACLSHMEM_INVALID_PARAM = -1,
  ACLSHMEM_INVALID_VALUE = -2,
  ACLSHMEM_SMEM_ERROR = -3,
  ACLSHMEM_INNER_ERROR = -4,
  ACLSHMEM_NOT_INITED = -5,
  ACLSHMEM_BOOTSTRAP_ERROR = -6,
  ACLSHMEM_TIMEOUT_ERROR = -7,
  ACLSHMEM_MALLOC_FAILED = -8,
  ACLSHMEM_DL_FUNC_FAILED = -9,
  ACLSHMEM_INNER_TIMEOUT = -10,
  ACLSHMEM_UNDER_API_UNLOAD = -11,
  ACLSHMEM_NOT_SUPPORTED = -100,
};

enum aclshmemx_bootstrap_t : unsigned int {
  ACLSHMEMX_INIT_WITH_DEFAULT = 1,   // At `ip_port`, or else by the unique ID in `comm_args`.
  ACLSHMEMX_INIT_WITH_MPI = 2,       // `comm_args` is an MPI_Comm*, or null for the world.
  ACLSHMEMX_INIT_WITH_UNIQUEID = 8,  // `comm_args` is an aclshmemx_uniqueid_t*.
  ACLSHMEMX_INIT_MAX = 1U << 31,
};

enum aclshmemx_init_status_t {
  ACLSHMEM_STATUS_NOT_INITIALIZED,
  ACLSHMEM_STATUS_SHM_CREATED,
  ACLSHMEM_STATUS_IS_INITIALIZED,
  ACLSHMEM_STATUS_INVALID = INT_MAX,
};

// The bits are not those of data_op_engine_type_t.
enum aclshmem_transport_t : uint8_t {
  ACLSHMEM_TRANSPORT_MTE = 1,
  ACLSHMEM_TRANSPORT_ROCE = 2,
  ACLSHMEM_TRANSPORT_SDMA = 4,
  ACLSHMEM_TRANSPORT_UDMA = 8,
};

// Timeouts are in seconds.
struct aclshmem_init_optional_attr_t {
  int version;
  data_op_engine_type_t data_op_engine_type;
  uint32_t shm_init_timeout;
  uint32_t shm_create_timeout;
  uint32_t control_operation_timeout;
  int32_t sockFd = 0;  // If positive, a socket that PE 0 has already bound to `ip_port`.
};

struct aclshmemx_init_attr_t {
  int my_pe;
  int n_pes;
  char ip_port[ACLSHMEM_MAX_IP_PORT_LEN] = {};  // "tcp://host:port" or "tcp6://[host]:port".
  uint64_t local_mem_size;                      // A multiple of 2 MiB.
  aclshmem_init_optional_attr_t option_attr = {(1 << 16) + sizeof(aclshmem_init_optional_attr_t),
                                               ACLSHMEM_DATA_OP_MTE, DEFAULT_TIMEOUT,
                                               DEFAULT_TIMEOUT, DEFAULT_TIMEOUT};
  void* comm_args = nullptr;
  uint64_t instance_id = 0;
};

struct aclshmemx_uniqueid_t {
  int32_t version;
  int my_pe;
  int n_pes;
  char internal[ACLSHMEM_UNIQUE_ID_INNER_LEN];
};

constexpr int32_t ACLSHMEM_UNIQUEID_VERSION = (1 << 16) + sizeof(aclshmemx_uniqueid_t);
#define ACLSHMEM_UNIQUEID_INITIALIZER   \
  {                                     \
    ACLSHMEM_UNIQUEID_VERSION, 0, 0, {} \
  }

using aclshmem_decrypt_handler = int (*)(const char* cipher_text, size_t cipher_length,
                                         char* plain_text, size_t& plain_length);
