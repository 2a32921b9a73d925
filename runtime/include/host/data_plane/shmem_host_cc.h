// Barriers from the host. They complete the host's own puts and gets by MTE, and wait for no stream
// of the program's.
#pragma once

#include "acl/acl.h"
#include "host/shmem_host_def.h"

extern "C" {

void aclshmem_barrier(aclshmem_team_t team);
void aclshmem_barrier_all();
void aclshmem_sync(aclshmem_team_t team);
void aclshmem_sync_all();

// These only queue the barrier. A null stream is ACL's default one.
void aclshmemx_barrier_on_stream(aclshmem_team_t team, aclrtStream stream);
void aclshmemx_barrier_all_on_stream(aclrtStream stream);

}  // extern "C"
