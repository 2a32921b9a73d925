// The examples that take any number of PEs, and in which each PE checks its data.
#pragma once

#include <string>
#include <vector>

namespace shmsim::test {

inline std::vector<std::string> collective_examples() {
  return {"all_gather",     "all_gather_matmul", "all_gather_sdma", "all_reduce",
          "all_to_all",     "broadcast",         "hccl_all_gather", "moe",
          "reduce_scatter", "ring_put"};
}

}  // namespace shmsim::test
