// CANN SHMEM. The calls for kernels appear only in files that shmsim-c++ compiles as Ascend C.
#pragma once

#include "host/data_plane/shmem_host_cc.h"
#include "host/data_plane/shmem_host_p2p_sync.h"
#include "host/data_plane/shmem_host_rma.h"
#include "host/data_plane/shmem_host_so.h"
#include "host/init/shmem_host_init.h"
#include "host/mem/shmem_host_heap.h"
#include "host/shmem_host_def.h"
#include "host/team/shmem_host_team.h"
#include "host/utils/shmem_log.h"

#ifdef SHMSIM_KERNEL_LANGUAGE
#include "device/gm2gm/engine/shmem_device_mte.h"
#include "device/gm2gm/engine/shmem_device_rdma.h"
#include "device/gm2gm/engine/shmem_device_sdma.h"
#include "device/gm2gm/engine/shmem_device_udma.h"
#include "device/gm2gm/shmem_device_amo.h"
#include "device/gm2gm/shmem_device_cc.h"
#include "device/gm2gm/shmem_device_mo.h"
#include "device/gm2gm/shmem_device_p2p_sync.h"
#include "device/gm2gm/shmem_device_rma.h"
#include "device/gm2gm/shmem_device_so.h"
#include "device/shmem_def.h"
#include "device/team/shmem_device_team.h"
#include "device/ub2gm/engine/shmem_device_mte.h"
#include "device/ub2gm/shmem_device_rma.h"
#include "shmemi_device_common.h"
#ifdef USE_SIMT
#include "device_simt/gm2gm/shmem_device_simt_rma.h"
#include "device_simt/team/shmem_device_simt_team.h"
#include "device_simt/ub2gm/shmem_device_simt_rma.h"
#endif
#endif
