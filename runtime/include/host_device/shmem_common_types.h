// The constants and types that the host and kernels share.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "acl/acl_rt.h"
#include "host_device/shmem_common_macros.h"
#include "shmem_legacy_names.h"
#include "shmem_pool_sizes.h"

// On a host function that returns a status where its twin for kernels returns nothing.
#ifndef SHMSIM_HOST_TWIN
#define SHMSIM_HOST_TWIN
#endif

#define ACLSHMEM_HOST_API __attribute__((visibility("default")))
#define ACLSHMEM_GLOBAL __global__ __aicore__
#define ACLSHMEM_GLOBAL_VECTOR [[bisheng::core_ratio(0, 1)]] __global__ __aicore__
#define ACLSHMEM_DEVICE __aicore__ __inline__

#define ALIGN_TO(size, unit) (((size) + (unit) - 1) / (unit) * (unit))
#ifndef ALIGN_UP
#define ALIGN_UP(size, power_of_two) (((size) + ((power_of_two) - 1)) & ~((power_of_two) - 1))
#endif

#define ACLSHMEM_MAX_PES 16384
#define ACLSHMEM_MAX_TEAMS 2048
#define ACLSHMEM_MAX_AIV_PER_NPU 48
#define ACLSHMEM_MAX_LOCAL_SIZE (40UL << 30)
#define ACLSHMEM_PAGE_SIZE (2UL << 20)
#define ACLSHMEM_EXTRA_SIZE (6UL << 20)  // What a heap has beyond `local_mem_size`.
#define ACLSHMEM_SIGNAL_SIZE 8           // Yet a signal is an int32_t.
#define SCALAR_DATA_CACHELINE_SIZE 64
#define L2_CACHELINE_SIZE 512
#define ACLSHMEM_SYNCBIT_SIZE SCALAR_DATA_CACHELINE_SIZE
#define ACLSHMEM_SDMA_FLAG_LENGTH 64
#define ACLSHMEM_RDMA_MTE_STAGING_UB_SIZE 128U
#define ACLSHMEM_UDMA_MTE_STAGING_UB_SIZE 128U
#define ACLSHMEM_CYCLE_PROF_MAX_BLOCK 64
#define ACLSHMEM_CYCLE_PROF_FRAME_CNT 1024
#define TEAM_CONFIG_PADDING 48

constexpr uint64_t ACLSHMEM_HEAP_ALIGNMENT_SIZE = 1UL << 30;

enum aclshmem_team_index_t { ACLSHMEM_TEAM_INVALID = -1, ACLSHMEM_TEAM_WORLD = 0 };

enum data_op_engine_type_t {
  ACLSHMEM_DATA_OP_MTE = 1,
  ACLSHMEM_DATA_OP_SDMA = 2,
  ACLSHMEM_DATA_OP_ROCE = 4,
  ACLSHMEM_DATA_OP_UDMA = 8,
  ACLSHMEM_DATA_OP_MAX = 8,
};

enum aclshmem_mem_type_t { HOST_SIDE, DEVICE_SIDE };

enum aclshmem_signal_op_type_t { ACLSHMEM_SIGNAL_SET, ACLSHMEM_SIGNAL_ADD };

enum aclshmem_cmp_op_type_t {
  ACLSHMEM_CMP_EQ,
  ACLSHMEM_CMP_NE,
  ACLSHMEM_CMP_GT,
  ACLSHMEM_CMP_GE,
  ACLSHMEM_CMP_LT,
  ACLSHMEM_CMP_LE,
};

using aclshmem_team_t = int;
using aclshmemx_team_uniqueid_t = uint64_t;
using aclshmemx_sync_bit = int32_t[ACLSHMEM_SYNCBIT_SIZE / sizeof(int32_t)];

struct aclshmem_handle_t {
  aclshmem_team_t team_id;
};

struct aclshmem_team_config_t {
  int32_t version;
  int32_t num_contexts;
  aclshmemx_team_uniqueid_t uniqueid;
  char padding[TEAM_CONFIG_PADDING];
};

// `start` and `stride` count world PEs.
struct aclshmemx_team_t {
  int mype;
  int start;
  int stride;
  int size;
  int team_idx;
  aclshmem_team_config_t config;
  int32_t pe_mapping[2 * ACLSHMEM_MAX_PES];  // The world number of each member, from index 0.
};

// The part of UB, and the event id, that an engine's calls use unless they are given others.
struct aclshmem_ub_config_t {
  int64_t aclshmem_ub;
  uint32_t ub_size;
  uint32_t sync_id;
};
using aclshmem_mte_config_t = aclshmem_ub_config_t;
using aclshmem_sdma_config_t = aclshmem_ub_config_t;
using aclshmem_rdma_config_t = aclshmem_ub_config_t;
using aclshmem_udma_config_t = aclshmem_ub_config_t;

// How often one core has passed through each profiled frame, and the system cycles spent there.
struct aclshmem_prof_block_t {
  int64_t ccount[ACLSHMEM_CYCLE_PROF_FRAME_CNT];
  int64_t cycles[ACLSHMEM_CYCLE_PROF_FRAME_CNT];
};

struct aclshmem_prof_pe_t {
  int32_t pe_id;
  aclshmem_prof_block_t block_prof[ACLSHMEM_CYCLE_PROF_MAX_BLOCK];
};

// What an instance publishes about itself. The vendor's fields that locate its own barrier words
// and work queues are left out, so a program that depends on them does not compile.
struct aclshmem_device_host_state_t {
  int version;
  int mype;
  int npes;
  void* heap_base;
  void* host_heap_base;
  // Each PE's heap. All engines see it at one address.
  void** p2p_device_heap_base;
  void** rdma_device_heap_base;
  void** sdma_device_heap_base;
  void** p2p_host_heap_base;
  void** rdma_host_heap_base;
  void** sdma_host_heap_base;
  uint8_t topo_list[ACLSHMEM_MAX_PES];  // Sets of aclshmem_transport_t.
  size_t heap_size;
  aclshmemx_team_t* team_pools[ACLSHMEM_MAX_TEAMS];
  bool is_aclshmem_initialized;
  bool is_aclshmem_created;
  aclshmem_mte_config_t mte_config;
  aclshmem_sdma_config_t sdma_config;
  aclshmem_rdma_config_t rdma_config;
  aclshmem_udma_config_t udma_config;
  aclshmem_prof_pe_t* profs;  // Null unless SHMEM_CYCLE_PROF_PE is set.
};

struct aclshmem_host_state_t {
  void* default_stream;  // Where the host's puts, gets, waits and barriers run.
  int8_t default_event_id;
  uint32_t default_block_num;
  void* notify_arr[ACLSHMEM_MAX_AIV_PER_NPU];  // One for each core's SDMA queue.
};

struct aclshmem_instance_ctx {
  uint64_t id;
  void* instance;
};
