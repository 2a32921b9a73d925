// What the Hccl class of kernels is made of.
#pragma once

#include <stdint.h>

#include "shmsim/language.h"

namespace shmsim::hccl {

// As HcclCMDType numbers them.
enum class Kind : uint8_t {
  barrier = 0,
  broadcast = 1,
  all_reduce = 2,
  reduce = 3,
  all_gather = 6,
  reduce_scatter = 7,
  all_to_all_v = 8,
  all_to_all = 10,
  scatter = 12,
  all_gather_v = 16,
  reduce_scatter_v = 17,
};

// For each rank, in elements.
struct Spread {
  const uint64_t* counts;
  const uint64_t* offsets;
};

struct Request {
  Kind kind;
  uint32_t type;  // An HcclDataType.
  const void* from;
  const void* to;
  uint64_t count = 0;   // For one rank.
  uint64_t stride = 0;  // From one rank's elements to the next's; 0 if they adjoin.
  uint32_t op = 0;      // An HcclReduceOp.
  uint32_t root = 0;
  Spread sent = {};  // Where the ranks' shares differ.
  Spread received = {};
  bool skips_own_share = false;
};

// The start of an Mc2CcTiling.
struct CollectiveTiling {
  uint8_t skips_own_share;
  uint8_t skips_window_copy;
  uint8_t step_size;
  uint8_t reserved[13];
  char group[128];
  char algorithm[128];
  uint32_t kind;
  uint32_t op;
};

// Only the calls of a core that `leads` reach the server. The others just count their tasks.
struct Client {
  const void* context;
  bool leads;
};

__aicore__ int8_t prepare(Client client, const Request& request, uint32_t repeats);
__aicore__ void commit(Client client, int8_t handle);
__aicore__ void wait(Client client, int8_t handle);
__aicore__ int32_t query(Client client, int8_t handle);
__aicore__ void finalize(Client client);
__aicore__ uint8_t* window(const void* context, uint32_t rank, bool output);
[[noreturn]] __aicore__ void refuse(const char* why);

}  // namespace shmsim::hccl
