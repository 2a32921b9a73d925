// The job and its teams, as a kernel sees them.
#pragma once

#include "shmsim/shmem/calls.h"

// Each block starts in instance 0.
ACLSHMEM_DEVICE void aclshmemx_instance_ctx_set(uint64_t instance_id) {
  shmsim::shmem::select_instance(instance_id);
}

ACLSHMEM_DEVICE int aclshmem_my_pe() { return shmsim::shmem::my_pe(); }
ACLSHMEM_DEVICE int aclshmem_n_pes() { return shmsim::shmem::pe_count(); }

ACLSHMEM_DEVICE int aclshmem_team_my_pe(aclshmem_team_t team) {
  return shmsim::shmem::team_rank(team);
}
ACLSHMEM_DEVICE int aclshmem_team_n_pes(aclshmem_team_t team) {
  return shmsim::shmem::team_size(team);
}
ACLSHMEM_DEVICE int aclshmem_team_translate_pe(aclshmem_team_t from, int pe, aclshmem_team_t to) {
  return shmsim::shmem::translate_pe(from, pe, to);
}
// The world number of a member.
ACLSHMEM_DEVICE int aclshmem_team_pe_mapping(aclshmem_team_t team, int pe) {
  return shmsim::shmem::translate_pe(team, pe, ACLSHMEM_TEAM_WORLD);
}
