// What tiling code asks about a communicator, by its name.
#pragma once

#include "graph/types.h"
#include "hccl/hccl_comm.h"

namespace ge {

class HcomTopoInfo {
 public:
  enum class TopoLevel { L0, L1, MAX };
  static constexpr uint32_t COMM_MESH = 1;
  struct TopoLevelDesc {
    uint32_t comm_sets;
    uint32_t rank_size;
  };
  struct TopoInfo {
    int64_t rank_size;
    TopoLevelDesc topo_level_descs[2];
  };

  static HcomTopoInfo& Instance() {
    static HcomTopoInfo info;
    return info;
  }

  graphStatus GetGroupRankSize(const char* group, int64_t& ranks) const {
    HcclComm comm = nullptr;
    uint32_t count = 0;
    if (HcomGetCommHandleByGroup(group, &comm) != HCCL_SUCCESS ||
        HcclGetRankSize(comm, &count) != HCCL_SUCCESS) {
      return GRAPH_FAILED;
    }
    ranks = count;
    return GRAPH_SUCCESS;
  }
  // All ranks are one mesh.
  bool TryGetGroupTopoInfo(const char* group, TopoInfo& info) const {
    info = {};
    const bool is_known = GetGroupRankSize(group, info.rank_size) == GRAPH_SUCCESS;
    info.topo_level_descs[0] = {COMM_MESH, static_cast<uint32_t>(info.rank_size)};
    return is_known;
  }
};

}  // namespace ge
