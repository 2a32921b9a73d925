// HCCL's collectives, sends and receives, as work on a stream.
#pragma once

#include "hccl/hccl_comm.h"

#ifdef __cplusplus
extern "C" {
#endif

HcclResult HcclAllReduce(void* from, void* to, uint64_t count, HcclDataType type, HcclReduceOp op,
                         HcclComm comm, aclrtStream stream);
HcclResult HcclReduce(void* from, void* to, uint64_t count, HcclDataType type, HcclReduceOp op,
                      uint32_t root, HcclComm comm, aclrtStream stream);
HcclResult HcclBroadcast(void* data, uint64_t count, HcclDataType type, uint32_t root,
                         HcclComm comm, aclrtStream stream);
HcclResult HcclScatter(void* from, void* to, uint64_t count, HcclDataType type, uint32_t root,
                       HcclComm comm, aclrtStream stream);
HcclResult HcclAllGather(void* from, void* to, uint64_t count, HcclDataType type, HcclComm comm,
                         aclrtStream stream);
HcclResult HcclReduceScatter(void* from, void* to, uint64_t count, HcclDataType type,
                             HcclReduceOp op, HcclComm comm, aclrtStream stream);
HcclResult HcclAlltoAll(const void* from, uint64_t sent_count, HcclDataType sent_type,
                        const void* to, uint64_t received_count, HcclDataType received_type,
                        HcclComm comm, aclrtStream stream);

// Counts and offsets are arrays of uint64_t on the host, in elements.
HcclResult HcclAllGatherV(void* from, uint64_t count, void* to, const void* counts,
                          const void* offsets, HcclDataType type, HcclComm comm,
                          aclrtStream stream);
HcclResult HcclReduceScatterV(void* from, const void* counts, const void* offsets, void* to,
                              uint64_t count, HcclDataType type, HcclReduceOp op, HcclComm comm,
                              aclrtStream stream);
HcclResult HcclAlltoAllV(const void* from, const void* sent_counts, const void* sent_offsets,
                         HcclDataType sent_type, const void* to, const void* received_counts,
                         const void* received_offsets, HcclDataType received_type, HcclComm comm,
                         aclrtStream stream);

// A send ends only once its receiver has taken the data.
HcclResult HcclSend(void* from, uint64_t count, HcclDataType type, uint32_t rank, HcclComm comm,
                    aclrtStream stream);
HcclResult HcclRecv(void* to, uint64_t count, HcclDataType type, uint32_t rank, HcclComm comm,
                    aclrtStream stream);
HcclResult HcclBatchSendRecv(HcclSendRecvItem* items, uint32_t count, HcclComm comm,
                             aclrtStream stream);

#ifdef __cplusplus
}
#endif
