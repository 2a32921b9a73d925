#pragma once

#error "shmsim does not simulate HCCL; use SHMEM for communication"
