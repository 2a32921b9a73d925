// Collectives that a kernel hands to a server outside its cores.

// Unit tests define this name to put a class of their own in place.
#ifndef LIB_HCCL_HCCL_H
#define LIB_HCCL_HCCL_H

#include "shmsim/ascendc/system.h"
#include "shmsim/hccl/calls.h"

namespace AscendC {

using HcclHandle = int8_t;
inline constexpr HcclHandle INVALID_HANDLE_ID = -1;
inline constexpr int32_t HCCL_FAILED = -1;
inline constexpr int32_t HCCL_SUCCESS = 0;
inline constexpr uint32_t HCCL_GROUP_ID_0 = 0;
inline constexpr uint32_t HCCL_MAX_RANK_NUM = 32;
inline constexpr uint32_t HCCL_MAX_RANK_NUM_V310 = 64;

// clang-format off
enum class HcclCMDType {
  HCCL_CMD_INVALID, HCCL_CMD_BROADCAST, HCCL_CMD_ALLREDUCE, HCCL_CMD_REDUCE, HCCL_CMD_SEND,
  HCCL_CMD_RECEIVE, HCCL_CMD_ALLGATHER, HCCL_CMD_REDUCE_SCATTER, HCCL_CMD_ALLTOALLV,
  HCCL_CMD_ALLTOALLVC, HCCL_CMD_ALLTOALL, HCCL_CMD_GATHER, HCCL_CMD_SCATTER,
  HCCL_CMD_BATCH_SEND_RECV, HCCL_CMD_BATCH_PUT, HCCL_CMD_BATCH_GET, HCCL_CMD_ALLGATHER_V,
  HCCL_CMD_REDUCE_SCATTER_V, HCCL_CMD_BATCH_WRITE, HCCL_CMD_HALF_ALLTOALLV = 20, HCCL_CMD_ALL,
};
enum HcclReduceOp {
  HCCL_REDUCE_SUM, HCCL_REDUCE_PROD, HCCL_REDUCE_MAX, HCCL_REDUCE_MIN, HCCL_REDUCE_RESERVED,
};
enum HcclDataType {
  HCCL_DATA_TYPE_INT8, HCCL_DATA_TYPE_INT16, HCCL_DATA_TYPE_INT32, HCCL_DATA_TYPE_FP16,
  HCCL_DATA_TYPE_FP32, HCCL_DATA_TYPE_INT64, HCCL_DATA_TYPE_UINT64, HCCL_DATA_TYPE_UINT8,
  HCCL_DATA_TYPE_UINT16, HCCL_DATA_TYPE_UINT32, HCCL_DATA_TYPE_FP64, HCCL_DATA_TYPE_BFP16,
  HCCL_DATA_TYPE_INT128, HCCL_DATA_TYPE_HIF8 = 14, HCCL_DATA_TYPE_FP8E4M3, HCCL_DATA_TYPE_FP8E5M2,
  HCCL_DATA_TYPE_FP8E8M0, HCCL_DATA_TYPE_MXFP8, HCCL_DATA_TYPE_RESERVED = 255,
};
enum class MC2_BUFFER_LOCATION {
  MC2_BUFFER_TYPE_DEFAULT, MC2_BUFFER_TYPE_OUTPUT, MC2_BUFFER_TYPE_WINDOW_IN,
  MC2_BUFFER_TYPE_WINDOW_OUT, MC2_BUFFER_TYPE_WORKSPACE, MC2_BUFFER_TYPE_INPUT,
  MC2_BUFFER_TYPE_COMMOUT, MC2_BUFFER_TYPE_END,
};
enum HcclServerType { HCCL_SERVER_TYPE_AICPU, HCCL_SERVER_TYPE_CCU = 5, HCCL_SERVER_TYPE_END };
enum class CoreType : uint8_t { DEFAULT, ON_AIV, ON_AIC };
enum class ScopeType : uint8_t { ALL, QUEUE, BLOCK, INVALID_TYPE };
// clang-format on

struct HcclServerConfig {
  CoreType type;
  int64_t blockId;
};
inline constexpr HcclServerConfig DEFAULT_CFG = {CoreType::DEFAULT, 0};

struct MemDetails {
  uint64_t size;
  uint64_t addr;
  uint32_t key;
};
struct IbVerbsData {
  MemDetails remoteInput, remoteOutput, localInput, localOutput;
  uint8_t res[24];
};

// The context of the 910B and the 950.
struct HcclCombineOpParam {
  uint64_t workSpace, workSpaceSize;
  uint32_t rankId, rankNum;
  uint64_t winSize;
#if SHMSIM_ARCH == 3510
  uint64_t windowsIn[HCCL_MAX_RANK_NUM_V310], windowsOut[HCCL_MAX_RANK_NUM_V310];
  uint8_t res[7816];
#else
  uint64_t windowsIn[HCCL_MAX_RANK_NUM], windowsOut[HCCL_MAX_RANK_NUM];
  uint8_t res[8328];
#endif
  uint8_t multiFlag;
  __gm__ IbVerbsData* data;
};

// That of the 910C.
namespace HcclContextDef {
struct HcclRankRelationResV2 {
  uint32_t remoteUsrRankId, remoteWorldRank;
  uint64_t windowsIn, windowsOut, windowsExp;
};
struct RemoteResPtr {
  HcclRankRelationResV2* nextHostPtr;
  HcclRankRelationResV2* nextDevicePtr;
};
struct HcclOpResParam {
  uint64_t workSpace, workSpaceSize;
  uint32_t rankId, rankNum;
  uint64_t winSize, localWindowsIn, localWindowsOut;
  char hcomId[128];
  uint64_t winExpSize, localWindowsExp;
  uint32_t rWinStart;  // From here to a RemoteResPtr for each rank.
};
}  // namespace HcclContextDef

#define SHMSIM_HCCL_LACKS(result, name, ...)                                       \
  template <__VA_ARGS__, typename... Arguments>                                    \
  __aicore__ result name(Arguments...) {                                           \
    static_assert(serverType == HCCL_SERVER_TYPE_END && sizeof...(Arguments) == 0, \
                  "shmsim lacks 'AscendC::Hccl::" #name "'");                      \
    return result();                                                               \
  }

template <HcclServerType serverType = HCCL_SERVER_TYPE_AICPU, const auto& config = DEFAULT_CFG>
class Hccl {
  using Kind = shmsim::hccl::Kind;

 public:
  __aicore__ void Init(GM_ADDR context, __gm__ void* tiling = nullptr) {
    context_ = context;
    tiling_ = static_cast<const uint8_t*>(tiling);
  }
  __aicore__ void InitV2(GM_ADDR context, const void* tiling) {
    Init(context, const_cast<void*>(tiling));
  }
  __aicore__ int32_t SetCcTiling(__gm__ void* tiling) {
    if (tiling_ == nullptr || tiling == nullptr) {
      return HCCL_FAILED;
    }
    const auto& given = *static_cast<const shmsim::hccl::CollectiveTiling*>(tiling);
    if (given.step_size != 0) {
      shmsim::hccl::refuse("asks for a step size, and shmsim lacks collectives in steps");
    }
    const uint32_t bit = 1U << given.kind % 32;
    configured_ |= bit;
    skip_own_share_ = given.skips_own_share != 0 ? skip_own_share_ | bit : skip_own_share_ & ~bit;
    return HCCL_SUCCESS;
  }
  __aicore__ int32_t SetCcTilingV2(uint64_t offset) {
    return SetCcTiling(const_cast<uint8_t*>(tiling_) + offset);
  }

  template <bool commit = false>
  __aicore__ HcclHandle AllReduce(GM_ADDR from, GM_ADDR to, uint64_t count, HcclDataType type,
                                  HcclReduceOp op, uint8_t repeats = 1) {
    return Prepare({Kind::all_reduce, type, from, to, count, 0, op}, repeats, commit);
  }
  template <bool commit = false>
  __aicore__ HcclHandle AllGather(GM_ADDR from, GM_ADDR to, uint64_t count, HcclDataType type,
                                  uint64_t stride, uint8_t repeats = 1) {
    return Prepare({Kind::all_gather, type, from, to, count, stride}, repeats, commit);
  }
  template <bool commit = false>
  __aicore__ HcclHandle ReduceScatter(GM_ADDR from, GM_ADDR to, uint64_t count, HcclDataType type,
                                      HcclReduceOp op, uint64_t stride, uint8_t repeats = 1) {
    return Prepare({Kind::reduce_scatter, type, from, to, count, stride, op}, repeats, commit);
  }
  template <bool commit = false>
  __aicore__ HcclHandle AlltoAll(GM_ADDR from, GM_ADDR to, uint64_t count, HcclDataType type,
                                 uint64_t stride = 0, uint8_t repeats = 1) {
    return Prepare({Kind::all_to_all, type, from, to, count, stride}, repeats, commit);
  }
  template <bool commit = false>
  __aicore__ HcclHandle AlltoAllV(GM_ADDR from, void* sent_counts, void* sent_offsets,
                                  HcclDataType sent_type, GM_ADDR to, void* received_counts,
                                  void* received_offsets, HcclDataType received_type,
                                  uint8_t repeats = 1) {
    if (sent_type != received_type) {
      shmsim::hccl::refuse("gives AlltoAllV two different data types");
    }
    shmsim::hccl::Request request{Kind::all_to_all_v, sent_type, from, to};
    request.sent = {static_cast<uint64_t*>(sent_counts), static_cast<uint64_t*>(sent_offsets)};
    request.received = {static_cast<uint64_t*>(received_counts),
                        static_cast<uint64_t*>(received_offsets)};
    return Prepare(request, repeats, commit);
  }

  __aicore__ void Commit(HcclHandle handle) { shmsim::hccl::commit(AsClient(), handle); }
  __aicore__ int32_t Wait(HcclHandle handle) {
    shmsim::hccl::wait(AsClient(), handle);
    return HCCL_SUCCESS;
  }
  __aicore__ int32_t Query(HcclHandle handle) { return shmsim::hccl::query(AsClient(), handle); }
  template <bool sync = true>
  __aicore__ void Finalize() {
    shmsim::hccl::finalize(AsClient());
  }

  __aicore__ GM_ADDR GetWindowsInAddr(uint32_t rank) {
    return shmsim::hccl::window(context_, rank, false);
  }
  __aicore__ GM_ADDR GetWindowsOutAddr(uint32_t rank) {
    return shmsim::hccl::window(context_, rank, true);
  }
  __aicore__ uint32_t GetRankId() { return ((__gm__ HcclCombineOpParam*)context_)->rankId; }
  __aicore__ uint32_t GetRankDim() { return ((__gm__ HcclCombineOpParam*)context_)->rankNum; }

  SHMSIM_HCCL_LACKS(HcclHandle, BatchWrite, bool = false)
  SHMSIM_HCCL_LACKS(HcclHandle, AlltoAllvWrite, bool = false)
  SHMSIM_HCCL_LACKS(int32_t, Iterate, bool = true)
  SHMSIM_HCCL_LACKS(void, QueueBarrier, ScopeType = ScopeType::ALL)
  SHMSIM_HCCL_LACKS(void, InterHcclGroupSync, int = 0)
  SHMSIM_HCCL_LACKS(uint16_t, GetQueueNum, int = 0)

 private:
  __aicore__ shmsim::hccl::Client AsClient() const {
    const bool is_of_type = config.type == CoreType::DEFAULT ||
                            (config.type == CoreType::ON_AIC) == (g_coreType == AIC);
    return {context_, is_of_type && GetBlockIdx() == config.blockId};
  }

  __aicore__ HcclHandle Prepare(shmsim::hccl::Request request, uint8_t repeats, bool commit) {
    const uint32_t bit = 1U << static_cast<uint32_t>(request.kind);
    if (tiling_ != nullptr && (configured_ & bit) == 0) {
      shmsim::hccl::refuse("prepares a collective for which it has set no Mc2CcTiling");
    }
    request.skips_own_share = (skip_own_share_ & bit) != 0;
    const HcclHandle handle = shmsim::hccl::prepare(AsClient(), request, repeats);
    for (uint32_t turn = 0; commit && turn < repeats; ++turn) {
      Commit(handle);
    }
    return handle;
  }

  GM_ADDR context_ = nullptr;
  const uint8_t* tiling_ = nullptr;
  uint32_t configured_ = 0;  // A bit for each Kind, as in the next.
  uint32_t skip_own_share_ = 0;
};

#undef SHMSIM_HCCL_LACKS

}  // namespace AscendC

#endif  // LIB_HCCL_HCCL_H
