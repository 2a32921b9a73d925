// Communicators.
#pragma once

#include "acl/acl.h"
#include "hccl/hccl_types.h"

#ifdef __cplusplus
extern "C" {
#endif

HcclResult HcclGetRootInfo(HcclRootInfo* root);
HcclResult HcclCommInitRootInfo(uint32_t ranks, const HcclRootInfo* root, uint32_t rank,
                                HcclComm* comm);
void HcclCommConfigInit(HcclCommConfig* config);
HcclResult HcclCommInitRootInfoConfig(uint32_t ranks, const HcclRootInfo* root, uint32_t rank,
                                      const HcclCommConfig* config, HcclComm* comm);
HcclResult HcclCommDestroy(HcclComm comm);

HcclResult HcclGetRankSize(HcclComm comm, uint32_t* ranks);
HcclResult HcclGetRankId(HcclComm comm, uint32_t* rank);
HcclResult HcclGetCommName(HcclComm comm, char* name);
HcclResult HcclCommGetHandleWithName(const char* name, HcclComm* comm);
HcclResult HcomGetCommHandleByGroup(const char* name, HcclComm* comm);
// What a kernel gives to the Hccl class, or reads its windows from.
HcclResult HcclAllocComResourceByTiling(HcclComm comm, void* stream, void* tiling, void** context);

HcclResult HcclBarrier(HcclComm comm, aclrtStream stream);

#ifdef __cplusplus
}
#endif
