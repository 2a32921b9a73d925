// Teams. A handle means something only on the PE that got it, and a query about
// ACLSHMEM_TEAM_INVALID gives -1. Puts, gets and atomics always take world numbers.
#pragma once

#include "host/shmem_host_def.h"

extern "C" {

int aclshmem_my_pe();
int aclshmem_n_pes();

// `start` and `stride` count the parent's members. A PE outside the new team succeeds too, and
// gets ACLSHMEM_TEAM_INVALID. Splitting waits for nobody.
int aclshmem_team_split_strided(aclshmem_team_t parent, int start, int stride, int size,
                                aclshmem_team_t* team);
// Lays the parent out in rows of `x_range`, and gives the caller's row and column.
int aclshmem_team_split_2d(aclshmem_team_t parent, int x_range, aclshmem_team_t* x_team,
                           aclshmem_team_t* y_team);
void aclshmem_team_destroy(aclshmem_team_t team);

int aclshmem_team_my_pe(aclshmem_team_t team);
int aclshmem_team_n_pes(aclshmem_team_t team);
int aclshmem_team_translate_pe(aclshmem_team_t from, int pe, aclshmem_team_t to);
int aclshmem_team_get_config(aclshmem_team_t team, aclshmem_team_config_t* config);

}  // extern "C"
