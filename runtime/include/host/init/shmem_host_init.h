// Joining and leaving a job. Calls that return an int return an aclshmem_error_code_t.
#pragma once

#include "host/shmem_host_def.h"

extern "C" {

// Collective, after aclrtSetDevice. The new instance becomes the current one.
int aclshmemx_init_attr(aclshmemx_bootstrap_t bootstrap_flags, aclshmemx_init_attr_t* attributes);
int aclshmemx_init_status();  // An aclshmemx_init_status_t.

// On PE 0. The program hands the ID to the other PEs.
int aclshmemx_get_uniqueid(aclshmemx_uniqueid_t* uid);
int aclshmemx_set_attr_uniqueid_args(int my_pe, int n_pes, int64_t local_mem_size,
                                     aclshmemx_uniqueid_t* uid, aclshmemx_init_attr_t* attributes);

// Collective. Instance 0 becomes the current one.
int aclshmem_finalize();
int aclshmemx_finalize(uint64_t instance_id);

// Ends every PE of the job with this status.
void aclshmem_global_exit(int status);

// The current instance, which the host's calls act on, is one for the whole process.
aclshmem_instance_ctx* aclshmemx_instance_ctx_get();
SHMSIM_HOST_TWIN int aclshmemx_instance_ctx_set(uint64_t instance_id);

void aclshmem_info_get_version(int* major, int* minor);
void aclshmem_info_get_name(char* name);  // Of up to ACLSHMEM_MAX_NAME_LEN bytes.

// These succeed, but as on the cards the rendezvous is not encrypted.
int32_t aclshmemx_set_conf_store_tls(bool enable, const char* tls_info, uint32_t tls_info_length);
int32_t aclshmemx_set_config_store_tls_key(const char* key, uint32_t key_length,
                                           const char* password, uint32_t password_length,
                                           aclshmem_decrypt_handler decrypt);

}  // extern "C"
